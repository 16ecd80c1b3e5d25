#pragma once

#include "loaders/video/sound_bus.h"

/*
 * Plays a clip's sound on an ALSA device, which it holds only while the picture moves; or through
 * the bus, while music has that device.
 */
struct sound_output;

/* As sound_track_open. */
struct sound_output *sound_output_create(int fd, const struct timing *video,
                                         const struct video_parameters *wanted,
                                         struct error *error);
void sound_output_destroy(struct sound_output *output);
/* Before any work. `once` is as in sound_bus_parameters. */
void sound_output_use_bus(struct sound_output *output, struct sound_bus *bus, bool once);

/* Does what is due by the picture's clock. Returns how long to rest before the next call. */
int64_t sound_output_work(struct sound_output *output, const struct video_clock *clock);

/* For one other thread. Returns true, once, if the device has failed. */
bool sound_output_take_trouble(struct sound_output *output, struct error *error);
