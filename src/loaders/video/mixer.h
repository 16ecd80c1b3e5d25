#pragma once

#include "loaders/video/sound_bus.h"

/*
 * Plays a queue of music on an ALSA device, together with the sound that videos put on the bus.
 * One thread fills the queue, and another calls mixer_work.
 */
struct mixer;

struct mixer *mixer_create(struct sound_bus *bus, struct error *error);
void mixer_destroy(struct mixer *mixer);

void mixer_configure(struct mixer *mixer, const struct music_parameters *parameters);
/* Returns how many it had room for. */
int mixer_queue(struct mixer *mixer, const struct sample *samples, int count);
/* Leaves `wants_track` as it is. */
void mixer_describe(struct mixer *mixer, struct music_info *info);

/* Does what is due. Returns how long to rest before the next call. */
int64_t mixer_work(struct mixer *mixer);
