#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include "base/error.h"

#define NANOSECONDS ((AVRational){1, 1000000000})

/* libavformat on one open file, and on nothing else. It must not move. Zero is closed. */
struct demuxer {
	AVFormatContext *format;
	AVStream *stream; /* the only one that is read */

	AVIOContext *io;
	int fd;
	int64_t offset, size;
	int read_error; /* an errno value, once the file could not be read */
};

/* The file stays the caller's, and several demuxers may share it. */
bool demuxer_open_video(struct demuxer *demuxer, int fd, struct error *error);
/* The name's extension counts where a large cover picture hides what follows. */
bool demuxer_open_music(struct demuxer *demuxer, int fd, const char *name, struct error *error);
bool demuxer_open_subtitles(struct demuxer *demuxer, int fd, const char *format,
                            struct error *error);
void demuxer_close(struct demuxer *demuxer);

/* Or QuickTime. Its index lets one stream be read without the others. */
bool demuxer_is_mp4(const struct demuxer *demuxer);
bool demuxer_has_subtitles(const struct demuxer *demuxer);

void demuxer_choose(struct demuxer *demuxer, AVStream *stream);
/* Returns false at the end, or at damage that cannot be passed. */
bool demuxer_read(struct demuxer *demuxer, AVPacket *packet);
/* To a time of the stream or, usually, before it. */
void demuxer_seek(struct demuxer *demuxer, int64_t ticks);
void demuxer_rewind(struct demuxer *demuxer);

/* Says "what: why", given one of libav's codes. */
bool error_from_av(struct error *error, int code, const char *what);
