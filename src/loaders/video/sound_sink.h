#pragma once

#include <alsa/asoundlib.h>

#include "loaders/video/sound_track.h"

#define SOUND_CHUNK_SAMPLES (SOUND_RATE / 100)
#define SOUND_POLL_NS (5 * NS_PER_MS)
/* Sound that has drifted this far from the picture is put right, by a cut or a silence. */
#define SOUND_DRIFT_SAMPLES (SOUND_RATE / 50)
/* A sink with no buffer, such as a file, loses nothing by a short delay, and is let catch up. */
#define SOUND_UNBUFFERED_DRIFT_SAMPLES (SOUND_RATE / 2)

/* The ALSA device that a route leads to. It is opened when it is needed, and again if it fails. */
struct sound_sink {
	struct sound_route route;
	unsigned buffer_us;
	char wanted[SOUND_DEVICE_BYTES]; /* where the route leads; empty until that has been found */
	char name[SOUND_DEVICE_BYTES];   /* the same, or what stands in for it */

	snd_pcm_t *device;
	bool flowing; /* since the device was opened, or ran dry */
	int64_t busy_since_ns;
	int64_t rest_ns;      /* until it is worth calling again */
	struct error trouble; /* empty while there is none */
};

void sound_sink_init(struct sound_sink *sink, unsigned buffer_us);
void sound_sink_close(struct sound_sink *sink);

/* Returns false, with a rest and the trouble, if that leads to no device. */
bool sound_sink_follow(struct sound_sink *sink, const struct sound_route *route);
/* After that. Returns whether a chunk can be written, and how many samples will be heard first. */
bool sound_sink_has_room(struct sound_sink *sink, int64_t *queued);
/* Returns how many were taken. */
int sound_sink_write(struct sound_sink *sink, const struct sample *samples, int count);
