#pragma once

#include "loaders/video/timing.h"

/* Finds the frame for any time of a clip, and is quickest going forward. It must not move. */
struct reader {
	struct demuxer demuxer;
	struct timing timing;
	bool hardware; /* is in use */
	int reference_count;
	bool damaged; /* the decoder has had to pass over something */

	AVFrame *frame;
	int64_t from_ns, until_ns;

	AVCodecContext *codec;
	bool codec_is_new, codec_can_flush;
	AVPacket *packet;
	bool packet_waits, wants_keyframe;
	AVFrame *next; /* which starts at `until_ns`; empty after the last */
	int64_t next_ticks, read_ticks;
	int64_t sought_ns;
	int64_t skip_before_ticks;
};

/* Finds the stream. */
bool reader_open(struct reader *reader, int fd, struct error *error);
uint64_t reader_probe_bytes(const struct reader *reader);
/* Finds the timing, and leaves the reader at the first frame with no decoder. */
bool reader_probe(struct reader *reader, struct error *error);
void reader_close(struct reader *reader);

/* Takes over the decoder, which may be NULL, in place of any other. The frame is lost. */
void reader_set_codec(struct reader *reader, AVCodecContext *codec, bool hardware);

/*
 * Goes to the frame for a time within the length, or toward it if that takes long. If `late`, it
 * leaves out what frames it can, so that one may stand in for those after it.
 */
bool reader_go_to(struct reader *reader, int64_t time_ns, bool late, struct error *error);
