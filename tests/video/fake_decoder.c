/*
 * Preloaded into the video loader, this makes libavcodec's own H.264 and HEVC decoders pass for a
 * Raspberry Pi's, as Raspberry Pi OS's FFmpeg drives them. A frame's "dmabuf" is a memfd with its
 * luma, which is wiped when the decoder gets it back. FAKE_DECODER_FAULT names what is to go wrong.
 */

#include <dlfcn.h>
#include <libavcodec/avcodec.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_drm.h>
#include <libavutil/opt.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/util.h"
#include "video/fake_decoder.h"

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define FRAMES_BEFORE_FAULT 12

struct buffer {
	AVDRMFrameDescriptor descriptor;
	AVFrame *pixels;
};

static struct fake_report report = {.capture_buffers = 20, .input_buffers = 16};
static int frame_count, held_count;
static enum AVPixelFormat (*callers_get_format)(AVCodecContext *, const enum AVPixelFormat *);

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

const AVCodecHWConfig *avcodec_get_hw_config(const AVCodec *codec, int index)
{
	static const AVCodecHWConfig drm = {AV_PIX_FMT_DRM_PRIME, 0, AV_HWDEVICE_TYPE_DRM};
	return codec->id == AV_CODEC_ID_HEVC && index == 0 ? &drm : NULL;
}

/* Without a path it opens nothing, so it succeeds on any machine. */
int av_hwdevice_ctx_create(AVBufferRef **device_ctx UNUSED, enum AVHWDeviceType type UNUSED,
                           const char *device, AVDictionary *opts UNUSED, int flags UNUSED)
{
	return device ? AVERROR(ENOENT) : 0;
}

/* When an accelerator does not start, the caller is asked again, without it. */
static enum AVPixelFormat get_format(AVCodecContext *context,
                                     const enum AVPixelFormat *formats UNUSED)
{
	static const enum AVPixelFormat offered[] = {AV_PIX_FMT_DRM_PRIME, AV_PIX_FMT_YUV420P,
	                                             AV_PIX_FMT_NONE};
	if (callers_get_format(context, offered) != AV_PIX_FMT_DRM_PRIME)
		abort();
	return fault_is("no-accelerator") ? callers_get_format(context, offered + 1) : offered[1];
}

int av_opt_set_int(void *obj, const char *name, int64_t val, int search_flags)
{
	if (strcmp(name, "num_capture_buffers") == 0)
		report.capture_buffers = (int)val;
	else if (strcmp(name, "num_output_buffers") == 0)
		report.input_buffers = (int)val;
	return REAL(av_opt_set_int)(obj, name, val, search_flags);
}

int avcodec_open2(AVCodecContext *avctx, const AVCodec *codec, AVDictionary **options)
{
	if (is_hardware(avctx)) {
		report.opens++;
		if (fault_is("absent"))
			return AVERROR(EINVAL);
		if (fault_is("full-at-first") && report.opens == 1)
			return AVERROR(ENOMEM);
		/* The H.264 decoder ignores `extra_hw_frames`. */
		if (codec->id == AV_CODEC_ID_HEVC)
			report.capture_buffers = avctx->extra_hw_frames + 1;
		callers_get_format = avctx->get_format;
		avctx->get_format = get_format;
	}
	return REAL(avcodec_open2)(avctx, codec, options);
}

static void release(void *opaque UNUSED, uint8_t *data)
{
	struct buffer *buffer = (struct buffer *)data;
	if (ftruncate(buffer->descriptor.objects[0].fd, 0) != 0)
		abort();
	close(buffer->descriptor.objects[0].fd);
	av_frame_free(&buffer->pixels);
	free(buffer);
	held_count--;
}

static void wrap(AVFrame *frame)
{
	struct buffer *buffer = malloc(sizeof(*buffer));
	int fd = memfd_create("fake-dmabuf", MFD_CLOEXEC);
	size_t size = (size_t)frame->linesize[0] * (size_t)frame->height;
	if (!buffer || write(fd, frame->data[0], size) != (ssize_t)size ||
	    write(fd, &report, sizeof(report)) != sizeof(report))
		abort();
	held_count++;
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

/* A silent decoder's input queue fills, and each call waits a while and then says to try again. */
int avcodec_send_packet(AVCodecContext *avctx, const AVPacket *avpkt)
{
	return is_hardware(avctx) && fault_is("silent") ? AVERROR(EAGAIN)
	                                                : REAL(avcodec_send_packet)(avctx, avpkt);
}

int avcodec_receive_frame(AVCodecContext *avctx, AVFrame *frame)
{
	bool is_time = is_hardware(avctx) && frame_count >= FRAMES_BEFORE_FAULT;
	if (is_hardware(avctx) && fault_is("silent")) {
		usleep(100000);
		return AVERROR(EAGAIN);
	}
	if (is_time && fault_is("errs"))
		return AVERROR(EIO);
	while ((is_time && fault_is("hangs")) ||
	       (is_hardware(avctx) && held_count >= report.capture_buffers))
		pause();
	int code = REAL(avcodec_receive_frame)(avctx, frame);
	/* One that goes on taking packets seems, after the last, to have reached the end. */
	while (code >= 0 && is_time && fault_is("swallows"))
		code = REAL(avcodec_receive_frame)(avctx, frame);
	if (code >= 0 && is_hardware(avctx) && !fault_is("no-accelerator")) {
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
