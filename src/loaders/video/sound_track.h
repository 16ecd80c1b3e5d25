#pragma once

#include <libswresample/swresample.h>

#include "loaders/video/timing.h"
#include "media/music.h"

struct sample {
	int16_t left, right;
};

static inline int64_t samples_in(int64_t time_ns)
{
	return av_rescale(time_ns, SOUND_RATE, NANOSECONDS.den);
}

/*
 * Fills an empty frame with samples, from one that was decoded or, with NULL, from what is held
 * back. Returns false if the format has changed, and the resampler must be closed.
 */
bool sound_resample(SwrContext *resampler, AVFrame *chunk, AVFrame *decoded);

/* A clip's sound, which loops with the picture and is silent where the file has none. */
struct sound_track;

/* If the file has no sound at all, it gives NULL and leaves the error alone. */
struct sound_track *sound_track_open(int fd, const struct timing *video, struct error *error);
void sound_track_close(struct sound_track *track);

/* `position` counts samples, on through the loops. It is quickest going forward. */
void sound_track_read(struct sound_track *track, int64_t position, struct sample *out, int count);
