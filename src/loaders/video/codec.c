#include "loaders/video/codec.h"

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_drm.h>

#include "base/cpu.h"

/* Each thread holds a frame, and delays the first after a seek. */
#define MAX_THREADS 6
/* Besides the ring's, the reader holds a frame and the next. */
#define HELD_FRAMES (VIDEO_SLOTS + 2)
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

AVCodecContext *codec_open(const AVStream *stream, struct error *error)
{
	const AVCodec *codec = avcodec_find_decoder(stream->codecpar->codec_id);
	if (!codec) {
		error_set(error, "needs a decoder that is not installed: %s",
		          avcodec_get_name(stream->codecpar->codec_id));
		return NULL;
	}
	AVCodecContext *context = allocate_context(codec, stream);
	int code = AVERROR(ENOMEM);
	if (context) {
		if (codec->type == AVMEDIA_TYPE_VIDEO)
			context->thread_count = min_int(cpu_count(), MAX_THREADS);
		code = avcodec_open2(context, codec, NULL);
	}
	if (code < 0) {
		error_from_av(error, code, "cannot be decoded");
		avcodec_free_context(&context);
	}
	return context;
}

static enum AVPixelFormat prefer_dmabufs(AVCodecContext *context, const enum AVPixelFormat *formats)
{
	for (const enum AVPixelFormat *format = formats; *format != AV_PIX_FMT_NONE; format++) {
		if (*format == AV_PIX_FMT_DRM_PRIME)
			return *format;
	}
	return avcodec_default_get_format(context, formats);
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

AVCodecContext *codec_open_hardware(const AVStream *stream)
{
	const AVCodec *codec = find_hardware_codec(stream->codecpar);
	AVCodecContext *context = codec ? allocate_context(codec, stream) : NULL;
	if (!context)
		return NULL;
	context->get_format = prefer_dmabufs;
	context->extra_hw_frames = HELD_FRAMES;
	if ((codec->id == AV_CODEC_ID_HEVC &&
	     av_hwdevice_ctx_create(&context->hw_device_ctx, AV_HWDEVICE_TYPE_DRM, NULL, NULL, 0) <
	         0) ||
	    avcodec_open2(context, codec, NULL) < 0)
		avcodec_free_context(&context);
	return context;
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
