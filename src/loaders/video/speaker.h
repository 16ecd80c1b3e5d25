#pragma once

#include "loaders/video/timing.h"
#include "media/video.h"

/*
 * Plays a clip's sound on ALSA's default device, following the picture's clock, until the process
 * ends. It holds the device only while that clock runs.
 */
struct speaker;

/* As sound_track_open. */
struct speaker *speaker_create(int fd, const struct timing *video, int volume, struct error *error);
bool speaker_start(struct speaker *speaker, struct video_clock *clock, struct error *error);

/* Returns true, once, if the device has failed. */
bool speaker_take_trouble(struct speaker *speaker, struct error *error);
