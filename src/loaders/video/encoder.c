/* Writes H.264 in MP4, of the plain kind that phones and browsers play. */

#include "loaders/video/encoder.h"

#include <errno.h>
#include <fcntl.h>
#include <libswscale/swscale.h>
#include <math.h>
#include <stdio.h>

#include "loaders/video/demuxer.h"
#include "media/video.h"

#define BUFFER_BYTES (1 << 16)

static struct {
	struct encoder_parameters given;
	FILE *file;
	AVFormatContext *format;
	AVCodecContext *codec;
	struct SwsContext *scaler;
	AVFrame *frame;
	AVPacket *packet;
} movie;

static bool check(int code, struct error *error)
{
	return code >= 0 || error_set(error, "%s", av_err2str(code));
}

/* 29.97 and its like stand for multiples of 1000/1001. */
static AVRational frame_rate(float fps)
{
	float whole = roundf(fps * 1.001f);
	if (fps != roundf(fps) && fabsf(fps * 1.001f - whole) < 0.001f * whole / 24)
		return (AVRational){(int)whole * 1000, 1001};
	return av_d2q(fps, 100000);
}

static bool open_codec(struct error *error)
{
	const AVCodec *x264 = avcodec_find_encoder_by_name("libx264");
	if (!x264)
		return error_set(error, "this FFmpeg has no libx264");
	AVCodecContext *codec = movie.codec = avcodec_alloc_context3(x264);
	if (!codec)
		return error_no_memory(error);
	/* 4:2:0 has no odd sizes. */
	codec->width = (int)align_up((size_t)movie.given.size.width, 2);
	codec->height = (int)align_up((size_t)movie.given.size.height, 2);
	codec->pix_fmt = AV_PIX_FMT_YUV420P;
	codec->colorspace = AVCOL_SPC_BT709;
	codec->color_primaries = AVCOL_PRI_BT709;
	codec->color_trc = AVCOL_TRC_BT709;
	codec->color_range = AVCOL_RANGE_MPEG;
	codec->framerate = frame_rate(movie.given.fps);
	codec->time_base = av_inv_q(codec->framerate);
	codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
	AVDictionary *options = NULL;
	av_dict_parse_string(&options, "preset=veryfast,crf=18", "=", ",", 0);
	int code = avcodec_open2(codec, x264, &options);
	av_dict_free(&options);
	return check(code, error);
}

static bool open_scaler(struct error *error)
{
	movie.frame = av_frame_alloc();
	movie.packet = av_packet_alloc();
	movie.scaler = sws_getContext(
		movie.given.size.width, movie.given.size.height, AV_PIX_FMT_0RGB32, movie.codec->width,
		movie.codec->height, AV_PIX_FMT_YUV420P, SWS_BILINEAR | SWS_ACCURATE_RND, NULL, NULL, NULL);
	if (!movie.frame || !movie.packet || !movie.scaler)
		return error_no_memory(error);
	const int *bt709 = sws_getCoefficients(SWS_CS_ITU709);
	sws_setColorspaceDetails(movie.scaler, bt709, true, bt709, false, 0, 1 << 16, 1 << 16);
	movie.frame->format = AV_PIX_FMT_YUV420P;
	movie.frame->width = movie.codec->width;
	movie.frame->height = movie.codec->height;
	movie.frame->pts = 0;
	return check(av_frame_get_buffer(movie.frame, 0), error);
}

#if LIBAVFORMAT_VERSION_MAJOR < 61
static int write_bytes(void *file, uint8_t *bytes, int size)
#else
static int write_bytes(void *file, const uint8_t *bytes, int size)
#endif
{
	return fwrite(bytes, (size_t)size, 1, file) == 1 ? size : AVERROR(errno);
}

static int64_t seek(void *file, int64_t offset, int whence)
{
	return fseeko(file, offset, whence) == 0 ? ftello(file) : AVERROR(errno);
}

/* A loader cannot open a file for writing, so the muxer writes through the lent descriptor. */
static bool open_output(int lent_fd, struct error *error)
{
	if (!(movie.file = fdopen(fcntl(lent_fd, F_DUPFD_CLOEXEC, 0), "w")))
		return check(AVERROR(errno), error);
	setvbuf(movie.file, NULL, _IONBF, 0);
	/* To put the index first, it reads the file again by this name. */
	char name[32];
	snprintf(name, sizeof(name), "/proc/self/fd/%d", fileno(movie.file));
	if (!check(avformat_alloc_output_context2(&movie.format, NULL, "mp4", name), error))
		return false;
	uint8_t *buffer = av_malloc(BUFFER_BYTES);
	if (buffer)
		movie.format->pb =
			avio_alloc_context(buffer, BUFFER_BYTES, true, movie.file, NULL, write_bytes, seek);
	return movie.format->pb || error_no_memory(error);
}

static bool write_header(struct error *error)
{
	AVStream *stream = avformat_new_stream(movie.format, NULL);
	if (!stream)
		return error_no_memory(error);
	stream->time_base = movie.codec->time_base;
	stream->avg_frame_rate = movie.codec->framerate;
	AVDictionary *options = NULL;
	av_dict_set(&options, "movflags", "faststart", 0);
	bool opened = check(avcodec_parameters_from_context(stream->codecpar, movie.codec), error) &&
	              check(avformat_write_header(movie.format, &options), error);
	av_dict_free(&options);
	return opened;
}

bool encoder_start(struct task *task, struct error *error)
{
	movie.given = *(const struct encoder_parameters *)task->parameters;
	return open_codec(error) && open_scaler(error) && open_output(task->input_fd, error) &&
	       write_header(error);
}

/* NULL flushes the encoder. */
static bool encode(const AVFrame *frame, struct error *error)
{
	int code = avcodec_send_frame(movie.codec, frame);
	while (code >= 0 && (code = avcodec_receive_packet(movie.codec, movie.packet)) >= 0) {
		movie.packet->duration = 1;
		av_packet_rescale_ts(movie.packet, movie.codec->time_base,
		                     movie.format->streams[0]->time_base);
		code = av_interleaved_write_frame(movie.format, movie.packet);
	}
	return code == AVERROR(EAGAIN) || code == AVERROR_EOF || check(code, error);
}

bool encoder_frame(struct task *task, struct error *error)
{
	AVFrame *frame = movie.frame;
	if (!check(av_frame_make_writable(frame), error))
		return false;
	sws_scale(movie.scaler, (const uint8_t *[4]){task->input.bytes},
	          (int[4]){movie.given.stride * (int)sizeof(uint32_t)}, 0, movie.given.size.height,
	          frame->data, frame->linesize);
	bool done = encode(frame, error);
	frame->pts++;
	return done;
}

bool encoder_end(struct task *task UNUSED, struct error *error)
{
	return encode(NULL, error) && check(av_write_trailer(movie.format), error) &&
	       (fclose(movie.file) == 0 || check(AVERROR(errno), error));
}
