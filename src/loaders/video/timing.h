#pragma once

#include "loaders/video/demuxer.h"

/* How a video stream's ticks become the clip's time, which is 0 at its first frame. */
struct timing {
	AVRational tick_s, fps;
	int64_t origin_ticks;
	int64_t length_ns; /* to the end of the last frame, however long the sound is */
	bool is_counted; /* frames carry no times, as in a camera's raw H.264, so there is no seeking */
};

/* It leaves the origin at 0, and the length unknown. */
struct timing timing_of(const struct demuxer *demuxer);
/* Given the origin, finds the length, and refuses a file that is cut short. It reads to the end. */
bool timing_measure(struct timing *timing, struct demuxer *demuxer, struct error *error);

int64_t timing_to_ns(const struct timing *timing, int64_t ticks);
int64_t timing_to_ticks(const struct timing *timing, int64_t time_ns);
/* Of a frame, at the usual rate. */
int64_t timing_frame_ticks(const struct timing *timing);
/* An estimate for the whole stream, which errs on the high side. */
int timing_frame_count(const struct timing *timing, const AVStream *stream);
