#include "loaders/video/demuxer.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <sys/stat.h>
#include <unistd.h>

/* None of these names other files, as playlists do; QuickTime's references are off by default. */
#define VIDEO_FORMATS \
	"asf,avi,dv,flv,h264,hevc,ivf,live_flv,m4v,matroska,mov,mpeg,mpegts,mpegvideo,mxf,nut,ogg,rm,wtv,yuv4mpegpipe"
#define MUSIC_FORMATS "aac,ac3,aiff,ape,asf,caf,flac,matroska,mov,mp3,ogg,w64,wav,wv"
#define BUFFER_BYTES 65536

bool error_from_av(struct error *error, int code, const char *what)
{
	if (code == AVERROR(ENOMEM))
		return error_set(error, "is too large for this machine's memory");
	return error_set(error, "%s: %s", what, av_err2str(code));
}

static int read_bytes(void *context, uint8_t *bytes, int count)
{
	struct demuxer *demuxer = context;
	ssize_t got = TEMP_FAILURE_RETRY(pread(demuxer->fd, bytes, (size_t)count, demuxer->offset));
	if (got < 0) {
		demuxer->read_error = errno;
		return AVERROR(errno);
	}
	demuxer->offset += got;
	return got > 0 ? (int)got : AVERROR_EOF;
}

static int64_t seek_bytes(void *context, int64_t offset, int whence)
{
	struct demuxer *demuxer = context;
	if (whence & AVSEEK_SIZE)
		return demuxer->size;
	/* libavformat works out relative positions itself. */
	if (whence != SEEK_SET || offset < 0 || offset > INT64_MAX - BUFFER_BYTES)
		return AVERROR(EINVAL);
	return demuxer->offset = offset;
}

static int refuse_to_open(AVFormatContext *format UNUSED, AVIOContext **io UNUSED,
                          const char *url UNUSED, int flags UNUSED, AVDictionary **options UNUSED)
{
	return AVERROR(EPERM);
}

static bool open_bytes(struct demuxer *demuxer, int fd, struct error *error)
{
	struct stat status;
	if (fstat(fd, &status) != 0)
		return error_set_errno(error, errno, "cannot be read");
	*demuxer = (struct demuxer){.fd = fd, .size = status.st_size};
	if (demuxer->size == 0)
		return error_set(error, "is empty");
	uint8_t *buffer = av_malloc(BUFFER_BYTES);
	if (buffer)
		demuxer->io =
			avio_alloc_context(buffer, BUFFER_BYTES, 0, demuxer, read_bytes, NULL, seek_bytes);
	if (demuxer->io)
		return true;
	av_free(buffer);
	return error_no_memory(error);
}

static bool open_format(struct demuxer *demuxer, const AVInputFormat *kind, struct error *error)
{
	if (!(demuxer->format = avformat_alloc_context()))
		return error_no_memory(error);
	demuxer->format->pb = demuxer->io;
	demuxer->format->io_open = refuse_to_open;
	int code = avformat_open_input(&demuxer->format, "", kind, NULL);
	return code >= 0 || error_from_av(error, code, "is damaged or incomplete");
}

static bool open_one_of(struct demuxer *demuxer, int fd, const char *name, const char *formats,
                        const char *description, struct error *error)
{
	if (!open_bytes(demuxer, fd, error))
		return false;
	const AVInputFormat *kind = NULL;
	if (av_probe_input_buffer(demuxer->io, &kind, name, NULL, 0, 0) < 0 ||
	    av_match_list(kind->name, formats, ',') <= 0)
		return error_set(error, "is not %s", description);
	if (!open_format(demuxer, kind, error))
		return false;
	int code = avformat_find_stream_info(demuxer->format, NULL);
	return code >= 0 || error_from_av(error, code, "is damaged or incomplete");
}

bool demuxer_open_video(struct demuxer *demuxer, int fd, struct error *error)
{
	return open_one_of(demuxer, fd, "", VIDEO_FORMATS,
	                   "an MP4, MOV, MKV, WebM, AVI, MPEG or other known video", error);
}

bool demuxer_open_music(struct demuxer *demuxer, int fd, const char *name, struct error *error)
{
	return open_one_of(demuxer, fd, name, MUSIC_FORMATS,
	                   "an MP3, M4A, FLAC, Ogg, WAV or other known sound file", error);
}

bool demuxer_open_subtitles(struct demuxer *demuxer, int fd, const char *format,
                            struct error *error)
{
	if (!open_bytes(demuxer, fd, error) ||
	    !open_format(demuxer, av_find_input_format(format), error))
		return false;
	demuxer_choose(demuxer, demuxer->format->streams[0]);
	return true;
}

void demuxer_close(struct demuxer *demuxer)
{
	avformat_close_input(&demuxer->format);
	if (demuxer->io)
		av_free(demuxer->io->buffer);
	avio_context_free(&demuxer->io);
	*demuxer = (struct demuxer){0};
}

bool demuxer_is_mp4(const struct demuxer *demuxer)
{
	return av_match_name("mp4", demuxer->format->iformat->name);
}

bool demuxer_has_subtitles(const struct demuxer *demuxer)
{
	return av_find_best_stream(demuxer->format, AVMEDIA_TYPE_SUBTITLE, -1, -1, NULL, 0) >= 0;
}

void demuxer_choose(struct demuxer *demuxer, AVStream *stream)
{
	demuxer->stream = stream;
	for (unsigned i = 0; i < demuxer->format->nb_streams; i++) {
		AVStream *each = demuxer->format->streams[i];
		each->discard = each == stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
	}
}

bool demuxer_read(struct demuxer *demuxer, AVPacket *packet)
{
	do {
		av_packet_unref(packet);
		if (av_read_frame(demuxer->format, packet) < 0)
			return false;
	} while (packet->stream_index != demuxer->stream->index);
	return true;
}

void demuxer_seek(struct demuxer *demuxer, int64_t ticks)
{
	if (av_seek_frame(demuxer->format, demuxer->stream->index, ticks, AVSEEK_FLAG_BACKWARD) < 0)
		demuxer_rewind(demuxer);
}

void demuxer_rewind(struct demuxer *demuxer)
{
	/* MPEG's own containers have no index, and a search by time may miss their first frames. */
	const AVStream *stream = demuxer->stream;
	const AVIndexEntry *first = avformat_index_get_entry(demuxer->stream, 0);
	if (demuxer->format->iformat->flags & AVFMT_TS_DISCONT ||
	    (!first && stream->start_time == AV_NOPTS_VALUE))
		av_seek_frame(demuxer->format, stream->index, 0, AVSEEK_FLAG_BYTE);
	else
		av_seek_frame(demuxer->format, stream->index, first ? first->timestamp : 0,
		              AVSEEK_FLAG_BACKWARD);
}
