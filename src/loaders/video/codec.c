#include "loaders/video/codec.h"

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_drm.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>

/* Besides the ring's, the reader holds a frame and the next. */
#define HELD_FRAMES (VIDEO_SLOTS + 2)
/*
 * A Pi's H.264 decoder keeps its reference frames in the firmware's memory, so it needs only
 * something to write to. FFmpeg would take 20 and 16 buffers, and waits for ever if none is free.
 */
#define CAPTURE_BUFFERS (HELD_FRAMES + 2)
#define INPUT_BUFFERS 4
#define H264_HARDWARE_PIXELS (1920 * 1088)

static AVCodecContext *allocate_context(const AVCodec *codec, const AVStream *stream)
{
	AVCodecContext *context = avcodec_alloc_context3(codec);
	if (context && avcodec_parameters_to_context(context, stream->codecpar) < 0)
		avcodec_free_context(&context);
	if (context) {
		context->pkt_timebase = stream->time_base;
		context->max_pixels = (int64_t)VIDEO_MAX_SIDE * VIDEO_MAX_SIDE;
	}
	return context;
}

/* WebM keeps alpha beside each frame, where only libvpx looks for it. */
static const AVCodec *find_codec(const AVStream *stream)
{
	enum AVCodecID id = stream->codecpar->codec_id;
	const AVDictionaryEntry *alpha = av_dict_get(stream->metadata, "alpha_mode", NULL, 0);
	const AVCodec *codec = NULL;
	if (alpha && strcmp(alpha->value, "1") == 0 && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
		codec = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
	return codec ? codec : avcodec_find_decoder(id);
}

AVCodecContext *codec_open(const AVStream *stream, int threads, struct error *error)
{
	const AVCodec *codec = find_codec(stream);
	if (!codec) {
		error_set(error, "needs a decoder that is not installed: %s",
		          avcodec_get_name(stream->codecpar->codec_id));
		return NULL;
	}
	AVCodecContext *context = allocate_context(codec, stream);
	int code = AVERROR(ENOMEM);
	if (context) {
		context->thread_count = threads;
		code = avcodec_open2(context, codec, NULL);
	}
	if (code < 0) {
		error_from_av(error, code, "cannot be decoded");
		avcodec_free_context(&context);
	}
	return context;
}

/* An HEVC accelerator that fails would otherwise give way to software, unseen and on one thread. */
static enum AVPixelFormat choose_dmabufs(AVCodecContext *context UNUSED,
                                         const enum AVPixelFormat *formats)
{
	for (const enum AVPixelFormat *format = formats; *format != AV_PIX_FMT_NONE; format++) {
		if (*format == AV_PIX_FMT_DRM_PRIME)
			return *format;
	}
	return AV_PIX_FMT_NONE;
}

static bool takes_drm_device(const AVCodec *codec)
{
	const AVCodecHWConfig *config;
	for (int i = 0; (config = avcodec_get_hw_config(codec, i)); i++) {
		if (config->device_type == AV_HWDEVICE_TYPE_DRM)
			return true;
	}
	return false;
}

/* Raspberry Pi OS's FFmpeg has H.264 as a decoder of its own, and HEVC as an accelerator. */
static const AVCodec *find_hardware_codec(const AVCodecParameters *video)
{
	if (video->codec_id == AV_CODEC_ID_H264 &&
	    (video->format == AV_PIX_FMT_YUV420P || video->format == AV_PIX_FMT_YUVJ420P) &&
	    video->width * video->height <= H264_HARDWARE_PIXELS)
		return avcodec_find_decoder_by_name("h264_v4l2m2m");
	const AVCodec *codec = avcodec_find_decoder(video->codec_id);
	return video->codec_id == AV_CODEC_ID_HEVC && codec && takes_drm_device(codec) ? codec : NULL;
}

bool codec_decode_sound(AVCodecContext *context, struct demuxer *demuxer, AVPacket *packet,
                        AVFrame *decoded)
{
	int code;
	while ((code = avcodec_receive_frame(context, decoded)) < 0) {
		if (code == AVERROR_EOF)
			return false;
		bool more = demuxer_read(demuxer, packet);
		if (avcodec_send_packet(context, more ? packet : NULL) == AVERROR_EOF)
			return false;
	}
	return true;
}

bool codec_has_hardware(const AVStream *stream)
{
	return find_hardware_codec(stream->codecpar) != NULL;
}

static int open_hardware(AVCodecContext *context, const AVCodec *codec)
{
	context->get_format = choose_dmabufs;
	context->extra_hw_frames = HELD_FRAMES;
	if (codec->id == AV_CODEC_ID_HEVC) {
		int code =
			av_hwdevice_ctx_create(&context->hw_device_ctx, AV_HWDEVICE_TYPE_DRM, NULL, NULL, 0);
		return code < 0 ? code : avcodec_open2(context, codec, NULL);
	}
	/* Any FFmpeg but the Pi's own refuses so few capture buffers, and keeps its default. */
	av_opt_set_int(context, "num_capture_buffers", CAPTURE_BUFFERS, AV_OPT_SEARCH_CHILDREN);
	av_opt_set_int(context, "num_output_buffers", INPUT_BUFFERS, AV_OPT_SEARCH_CHILDREN);
	return avcodec_open2(context, codec, NULL);
}

AVCodecContext *codec_open_hardware(const AVStream *stream, bool *absent, struct error *error)
{
	const AVCodec *codec = find_hardware_codec(stream->codecpar);
	AVCodecContext *context = allocate_context(codec, stream);
	int code = context ? open_hardware(context, codec) : AVERROR(ENOMEM);
	/* These are FFmpeg's answers when no device suits, and when the profile or size does not. */
	*absent = code == AVERROR(EINVAL);
	if (code >= 0)
		return context;
	if (*absent)
		error_set(error, "there is no hardware decoder for it");
	else if (code == AVERROR(ENOENT))
		error_set(error, "the hardware decoder does not take its profile or size");
	else
		error_set(error, "the hardware decoder cannot be opened: %s", av_err2str(code));
	avcodec_free_context(&context);
	return NULL;
}

int codec_reference_count(const AVCodecContext *context)
{
	switch (context->codec_id) {
	case AV_CODEC_ID_H264:
		return context->refs;
	case AV_CODEC_ID_HEVC:
		return 5;
	case AV_CODEC_ID_VP9:
	case AV_CODEC_ID_AV1:
		return 8;
	default:
		return 3;
	}
}

uint64_t codec_frame_bytes(const AVStream *stream)
{
	const AVCodecParameters *video = stream->codecpar;
	return (uint64_t)max_int(
		av_image_get_buffer_size(video->format, video->width, video->height, 64), 0);
}

/* Motion vectors and the like add a third to each frame. */
uint64_t codec_software_bytes(const AVStream *stream, int references, int threads)
{
	return codec_frame_bytes(stream) * (uint64_t)(references + 2 + threads) * 4 / 3;
}

/* An input buffer is half a frame, and one more frame may be copied out. */
uint64_t codec_hardware_bytes(const AVStream *stream, int references)
{
	int frames = stream->codecpar->codec_id == AV_CODEC_ID_HEVC
	                 ? references + 1 + HELD_FRAMES
	                 : CAPTURE_BUFFERS + INPUT_BUFFERS / 2;
	return codec_frame_bytes(stream) * (uint64_t)(frames + 1);
}

AVFrame *codec_read_frame(const AVFrame *frame)
{
	if (frame->format != AV_PIX_FMT_DRM_PRIME)
		return av_frame_clone(frame);
	AVFrame *copy = av_frame_alloc();
	if (copy &&
	    (av_hwframe_transfer_data(copy, frame, 0) < 0 || av_frame_copy_props(copy, frame) < 0 ||
	     av_frame_apply_cropping(copy, AV_FRAME_CROP_UNALIGNED) < 0))
		av_frame_free(&copy);
	return copy;
}

bool codec_export_frame(const AVFrame *frame, struct dmabuf_layout *layout,
                        struct descriptors *descriptors)
{
	const AVDRMFrameDescriptor *drm = (const void *)frame->data[0];
	if (frame->format != AV_PIX_FMT_DRM_PRIME || drm->nb_layers != 1 || frame->crop_left ||
	    frame->crop_top)
		return false;
	const AVDRMLayerDescriptor *layer = drm->layers;
	*layout = (struct dmabuf_layout){
		.fourcc = layer->format,
		.size = {frame->width - (int)frame->crop_right, frame->height - (int)frame->crop_bottom},
		.plane_count = layer->nb_planes,
		.modifier = drm->objects[0].format_modifier,
	};
	for (int i = 0; i < layer->nb_planes; i++) {
		const AVDRMPlaneDescriptor *plane = &layer->planes[i];
		layout->planes[i] = (struct dmabuf_plane){(uint32_t)plane->object_index,
		                                          (uint32_t)plane->offset, (uint32_t)plane->pitch};
	}
	descriptors->count = drm->nb_objects;
	for (int i = 0; i < drm->nb_objects; i++)
		descriptors->fds[i] = drm->objects[i].fd;
	return true;
}
