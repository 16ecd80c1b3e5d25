/*
 * Preloaded into the video loader, this makes libavcodec's own H.264 decoder pass for a Raspberry
 * Pi's. A frame's "dmabuf" is a memfd with its luma, which is wiped when the decoder gets it back.
 * FAKE_DECODER_FAULT names what is to go wrong.
 */

#include <dlfcn.h>
#include <libavcodec/avcodec.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_drm.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/util.h"

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define FRAMES_BEFORE_FAULT 12

struct buffer {
	AVDRMFrameDescriptor descriptor;
	AVFrame *pixels;
};

static bool fault_is(const char *name)
{
	const char *fault = getenv("FAKE_DECODER_FAULT");
	return fault && strcmp(fault, name) == 0;
}

static bool is_hardware(const AVCodecContext *context)
{
	return context->extra_hw_frames > 0;
}

const AVCodec *avcodec_find_decoder_by_name(const char *name)
{
	return REAL(avcodec_find_decoder_by_name)(strcmp(name, "h264_v4l2m2m") == 0 ? "h264" : name);
}

int avcodec_open2(AVCodecContext *avctx, const AVCodec *codec, AVDictionary **options)
{
	return is_hardware(avctx) && fault_is("absent") ? AVERROR(ENODEV)
	                                                : REAL(avcodec_open2)(avctx, codec, options);
}

static void release(void *opaque UNUSED, uint8_t *data)
{
	struct buffer *buffer = (struct buffer *)data;
	if (ftruncate(buffer->descriptor.objects[0].fd, 0) != 0)
		abort();
	close(buffer->descriptor.objects[0].fd);
	av_frame_free(&buffer->pixels);
	free(buffer);
}

static void wrap(AVFrame *frame)
{
	struct buffer *buffer = malloc(sizeof(*buffer));
	int fd = memfd_create("fake-dmabuf", MFD_CLOEXEC);
	size_t size = (size_t)frame->linesize[0] * (size_t)frame->height;
	if (!buffer || write(fd, frame->data[0], size) != (ssize_t)size)
		abort();
	*buffer = (struct buffer){{1,
	                           {{fd, size, 0x0700000000006004}},
	                           1,
	                           {{MKTAG('R', '8', ' ', ' '), 1, {{0, 0, frame->linesize[0]}}}}},
	                          av_frame_clone(frame)};
	av_frame_unref(frame);
	av_frame_copy_props(frame, buffer->pixels);
	frame->format = AV_PIX_FMT_DRM_PRIME;
	frame->width = buffer->pixels->width;
	frame->height = buffer->pixels->height;
	frame->data[0] = (uint8_t *)buffer;
	frame->buf[0] = av_buffer_create(frame->data[0], sizeof(*buffer), release, NULL, 0);
}

static int frame_count;

int avcodec_receive_frame(AVCodecContext *avctx, AVFrame *frame)
{
	bool is_time = is_hardware(avctx) && frame_count >= FRAMES_BEFORE_FAULT;
	if (is_time && fault_is("errs"))
		return AVERROR(EIO);
	while (is_time && fault_is("hangs"))
		pause();
	int code = REAL(avcodec_receive_frame)(avctx, frame);
	if (code >= 0 && is_hardware(avctx)) {
		wrap(frame);
		frame_count++;
	}
	return code;
}

int av_hwframe_transfer_data(AVFrame *dst, const AVFrame *src, int flags UNUSED)
{
	if (fault_is("unreadable") ||
	    (fault_is("turns-unreadable") && frame_count >= FRAMES_BEFORE_FAULT))
		return AVERROR(ENOSYS);
	return av_frame_ref(dst, ((const struct buffer *)src->data[0])->pixels);
}
