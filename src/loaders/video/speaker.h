#pragma once

#include "loaders/video/timing.h"
#include "media/video.h"

/* Plays a clip's sound on ALSA's default device, which it holds only while the picture moves. */
struct speaker;

/* As sound_track_open. */
struct speaker *speaker_create(int fd, const struct timing *video, int volume, struct error *error);
void speaker_destroy(struct speaker *speaker);

/* Does what is due by the picture's clock. Returns how long to rest before the next call. */
int64_t speaker_work(struct speaker *speaker, const struct video_clock *clock);

/* For one other thread. Returns true, once, if the device has failed. */
bool speaker_take_trouble(struct speaker *speaker, struct error *error);
