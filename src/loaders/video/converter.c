#include "loaders/video/converter.h"

#include <libavutil/pixdesc.h>
#include <math.h>

#include "loaders/video/deinterlace.h"

static bool is_rgb(const AVPixFmtDescriptor *layout)
{
	return layout->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

static bool has_alpha(const AVPixFmtDescriptor *layout)
{
	return layout->flags & AV_PIX_FMT_FLAG_ALPHA;
}

static bool is_grey(const AVPixFmtDescriptor *layout)
{
	return layout->nb_components <= 2 && !is_rgb(layout);
}

/* The same planes without a say in their range, which swscale would otherwise convert. */
static enum AVPixelFormat plain_format(enum AVPixelFormat format)
{
	switch (format) {
	case AV_PIX_FMT_YUVJ411P:
		return AV_PIX_FMT_YUV411P;
	case AV_PIX_FMT_YUVJ420P:
		return AV_PIX_FMT_YUV420P;
	case AV_PIX_FMT_YUVJ422P:
		return AV_PIX_FMT_YUV422P;
	case AV_PIX_FMT_YUVJ440P:
		return AV_PIX_FMT_YUV440P;
	case AV_PIX_FMT_YUVJ444P:
		return AV_PIX_FMT_YUV444P;
	default:
		return format;
	}
}

/* swscale takes grey for full range, and leaves its levels alone only on the way to the same. */
static enum AVPixelFormat planar_format(const struct yuv_format *format, bool from_grey)
{
	static const enum AVPixelFormat formats[2][2][2] = {
		{{AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV440P}, {AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV420P}},
		{{AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUVJ440P}, {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ420P}},
	};
	if (format->has_alpha && format->across.shift)
		return format->down.shift ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUVA422P;
	if (format->has_alpha)
		return AV_PIX_FMT_YUVA444P;
	return formats[from_grey][format->across.shift][format->down.shift];
}

static enum yuv_encoding encoding_of(enum AVColorSpace space, struct size size)
{
	switch (space) {
	case AVCOL_SPC_BT709:
	case AVCOL_SPC_SMPTE240M:
		return YUV_BT709;
	case AVCOL_SPC_BT470BG:
	case AVCOL_SPC_SMPTE170M:
	case AVCOL_SPC_FCC:
		return YUV_BT601;
	case AVCOL_SPC_BT2020_NCL:
	case AVCOL_SPC_BT2020_CL:
		return YUV_BT2020;
	default: /* as other players guess */
		return size.width >= 1280 || size.height > 576 ? YUV_BT709 : YUV_BT601;
	}
}

/* A hardware decoder's frames may leave out what the stream says. */
static struct color_signal color_signal_of(const AVFrame *frame, const AVCodecParameters *stream)
{
	enum AVColorRange range = frame->color_range ? frame->color_range : stream->color_range;
	struct color_signal signal = {
		encoding_of(frame->colorspace != AVCOL_SPC_UNSPECIFIED ? frame->colorspace
	                                                           : stream->color_space,
	                (struct size){frame->width, frame->height}),
		range == AVCOL_RANGE_JPEG || plain_format(frame->format) != frame->format,
		frame->color_trc != AVCOL_TRC_UNSPECIFIED ? frame->color_trc : stream->color_trc,
	};
	const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
	if (is_rgb(layout) || (is_grey(layout) && has_alpha(layout))) {
		/* As swscale makes it. */
		signal.encoding = YUV_BT601;
		signal.full_range = false;
	}
	return signal;
}

static struct yuv_format format_of(const AVFrame *frame)
{
	const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
	struct yuv_format format = {{frame->width, frame->height},
	                            {layout->log2_chroma_w > 0},
	                            {layout->log2_chroma_h > 0},
	                            has_alpha(layout)};
	enum AVChromaLocation location = frame->chroma_location;
	format.across.siting = format.across.shift && location == AVCHROMA_LOC_CENTER;
	format.down.siting = format.down.shift && location != AVCHROMA_LOC_TOPLEFT;
	return format;
}

/* The middle of a frame, given how much of its width and height shows. */
static struct rect middle(struct size size, double across, double down)
{
	int width = max_int((int)lround(size.width * across), 1);
	int height = max_int((int)lround(size.height * down), 1);
	return (struct rect){(size.width - width) / 2, (size.height - height) / 2, width, height};
}

/* Given the upright format. A frame too large for a projection is shrunk to what shows of it. */
static void lay_out(struct video_info *info, double pixel_aspect,
                    const struct video_parameters *wanted)
{
	struct size size = info->format.size, box = wanted->box;
	double width = size.width * pixel_aspect, across = 1, down = 1;
	info->shown = wanted->fit == PICTURE_CONTAIN ? size_contained(width, size.height, box) : box;
	if (wanted->fit == PICTURE_COVER) {
		double factor = fmax(box.width / width, (double)box.height / size.height);
		across = fmin(box.width / (width * factor), 1);
		down = fmin(box.height / (size.height * factor), 1);
	}
	info->window = info->dmabuf_window = middle(size, across, down);
	if (info->window.width <= YUV_MAX_SHRINK * info->shown.width &&
	    info->window.height <= YUV_MAX_SHRINK * info->shown.height)
		return;
	info->format = (struct yuv_format){{(int)fmin(size.width, round(info->shown.width / across)),
	                                    (int)fmin(size.height, round(info->shown.height / down))},
	                                   .has_alpha = info->format.has_alpha};
	info->window = middle(info->format.size, across, down);
}

static double pixel_aspect_of(const struct reader *reader, struct orientation orientation)
{
	const struct demuxer *demuxer = &reader->demuxer;
	AVRational ratio =
		av_guess_sample_aspect_ratio(demuxer->format, demuxer->stream, reader->frame);
	if (ratio.num <= 0)
		return 1;
	return av_q2d(orientation.transposes ? av_inv_q(ratio) : ratio);
}

static bool init_tone_map(struct converter *converter, struct color_signal signal,
                          const AVFrame *first, struct error *error)
{
	struct yuv_format *format = &converter->info.format;
	if (!format->across.shift || !format->down.shift)
		format->across = format->down = (struct yuv_sampling){1, 1};
	format->has_alpha = false;
	converter->info.encoding = YUV_BT709;
	converter->info.full_range = false;
	if (!(converter->tone_map = tone_map_create(signal, first, error)))
		return false;
	AVFrame *deep = converter->deep = av_frame_alloc();
	if (!deep)
		return error_no_memory(error);
	struct size size = orientation_undo_format(converter->orientation, *format).size;
	deep->format = TONE_MAP_INPUT;
	deep->width = size.width;
	deep->height = size.height;
	return av_frame_get_buffer(deep, 0) >= 0 || error_no_memory(error);
}

bool converter_init(struct converter *converter, const struct reader *reader,
                    const struct video_parameters *wanted, struct error *error)
{
	const AVFrame *first = reader->frame;
	if (max_int(first->width, first->height) > VIDEO_MAX_SIDE)
		return error_set(error, "has %dx%d pixels; the limit is %d a side", first->width,
		                 first->height, VIDEO_MAX_SIDE);
	struct color_signal signal = color_signal_of(first, reader->demuxer.stream->codecpar);
	struct orientation orientation = orientation_of(reader->demuxer.stream);
	*converter = (struct converter){
		.info = {orientation_apply_format(orientation, format_of(first)), signal.encoding,
	             signal.full_range},
		.orientation = orientation,
		.deinterlace = wanted->deinterlace,
		.container_is_interlaced =
			reader->demuxer.stream->codecpar->field_order > AV_FIELD_PROGRESSIVE,
	};
	lay_out(&converter->info, pixel_aspect_of(reader, orientation), wanted);
	if (color_signal_is_hdr(signal) && !init_tone_map(converter, signal, first, error))
		return false;
	converter->coded_format = orientation_undo_format(orientation, converter->info.format);
	if (orientation_is_upright(orientation))
		return true;
	void *memory = av_malloc(yuv_frame_bytes(&converter->coded_format));
	if (!memory)
		return error_no_memory(error);
	converter->coded = yuv_frame_in_memory(&converter->coded_format, memory);
	return true;
}

static bool is_interlaced(const struct converter *converter, const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED /* FFmpeg 6.1 */
	bool flagged = frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
	bool flagged = frame->interlaced_frame;
#endif
	return converter->deinterlace < 0 ? converter->container_is_interlaced || flagged
	                                  : converter->deinterlace;
}

bool converter_can_pass(const struct converter *converter, const AVFrame *frame)
{
	return orientation_is_upright(converter->orientation) && !converter->tone_map &&
	       !is_interlaced(converter, frame);
}

static struct yuv_frame planes_of(const AVFrame *frame)
{
	return (struct yuv_frame){
		{frame->data[0], frame->data[1], frame->data[2], frame->data[3]},
		{frame->linesize[0], frame->linesize[1], frame->linesize[2], frame->linesize[3]}};
}

static bool is_as_wanted(const struct converter *converter, const AVFrame *frame,
                         enum AVPixelFormat format)
{
	return plain_format(frame->format) == format &&
	       size_equal((struct size){frame->width, frame->height}, converter->coded_format.size);
}

/* Scaling would blend the fields, so to de-interlace it reads only the first. */
static bool scale(struct converter *converter, const AVFrame *frame, enum AVPixelFormat format,
                  const struct yuv_frame *out, struct error *error)
{
	struct size size = converter->coded_format.size;
	int step = is_interlaced(converter, frame) && frame->height != size.height && frame->height >= 4
	               ? 2
	               : 1;
	int height = frame->height / step, pitches_bytes[4];
	for (int i = 0; i < 4; i++)
		pitches_bytes[i] = frame->linesize[i] * step;
	converter->scaler =
		sws_getCachedContext(converter->scaler, frame->width, height, plain_format(frame->format),
	                         size.width, size.height, format, SWS_BILINEAR, NULL, NULL, NULL);
	if (!converter->scaler)
		return error_set(error, "has frames that cannot be converted: %dx%d, %s", frame->width,
		                 frame->height, av_get_pix_fmt_name(frame->format));
	sws_scale(converter->scaler, (const uint8_t *const *)frame->data, pitches_bytes, 0, height,
	          out->planes, out->pitches_bytes);
	return true;
}

static bool map_tones(struct converter *converter, const AVFrame *frame,
                      const struct yuv_frame *out, struct error *error)
{
	if (!is_as_wanted(converter, frame, TONE_MAP_INPUT)) {
		struct yuv_frame deep = planes_of(converter->deep);
		if (!scale(converter, frame, TONE_MAP_INPUT, &deep, error))
			return false;
		frame = converter->deep;
	}
	tone_map_apply(converter->tone_map, frame, out);
	return true;
}

bool converter_convert(struct converter *converter, const AVFrame *frame, const AVFrame *next,
                       const struct yuv_frame *out, struct error *error)
{
	const struct yuv_format *format = &converter->coded_format;
	enum AVPixelFormat planar = planar_format(format, is_grey(av_pix_fmt_desc_get(frame->format)));
	bool reorients = !orientation_is_upright(converter->orientation);
	bool is_ready = is_as_wanted(converter, frame, planar);
	bool is_combed = is_interlaced(converter, frame) && frame->height == format->size.height;
	struct yuv_frame coded = reorients ? converter->coded : *out, given = planes_of(frame);

	if (converter->tone_map) {
		if (!map_tones(converter, frame, &coded, error))
			return false;
	} else if (is_ready && is_combed && converter->deinterlace < 0 && next &&
	           is_as_wanted(converter, next, planar)) {
		struct yuv_frame following = planes_of(next);
		deinterlace_moving(format, &given, &following, &coded);
		is_combed = false;
	} else if (is_ready && !is_combed && reorients) {
		coded = given;
	} else if (!scale(converter, frame, planar, &coded, error)) {
		return false;
	}
	if (is_combed)
		deinterlace_all(format, &coded);
	if (reorients)
		orientation_apply(converter->orientation, format, &coded, out);
	return true;
}
