#pragma once

#include "loaders/video/sound_track.h"

/*
 * Memory that all video loaders share, since a device may take only one stream. While the loader
 * that plays music has the device, the others put their sound here, and it mixes that in. A
 * position is the monotonic time at which a sample is heard, counted in samples. Any of these
 * processes may die at any moment, so all that they hold runs out by itself.
 */
struct sound_bus;

/* For as long as the process lives. NULL on failure. */
struct sound_bus *sound_bus_map(int fd, struct error *error);

/* For the mixer, several times a second: the device is its own, and it has mixed up to there. */
void sound_bus_announce(struct sound_bus *bus, const char *device, int64_t position);

struct sample_sum {
	int32_t left, right;
};

/* Adds up what the voices have for that stretch. Returns whether there are any. */
bool sound_bus_read(struct sound_bus *bus, int64_t position, struct sample_sum *sums, int count);

/* Whether a mixer has that device, and if so how far it has come. */
bool sound_bus_is_mixed(const struct sound_bus *bus, const char *device, int64_t *position);

/* One video's place on the bus. Zero, but for the bus, holds none. */
struct sound_voice {
	struct sound_bus *bus;
	int channel;
	uint32_t end; /* as last published; 0 while it has no channel */
};

static inline bool sound_voice_is_held(const struct sound_voice *voice)
{
	return voice->end != 0;
}

/* `position` follows on from the last, if it is held. Returns false if it has no channel. */
bool sound_voice_write(struct sound_voice *voice, int64_t position, const struct sample *samples,
                       int count);
void sound_voice_release(struct sound_voice *voice);
