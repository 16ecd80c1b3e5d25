#pragma once

#include "media/video.h"

/* What the video loader is asked, and answers, when it plays music. */

#define SOUND_RATE 48000
/* Of the memfd through which videos hand their sound to the loader that plays music. */
#define SOUND_BUS_BYTES (1 << 20)

struct music_parameters {
	struct sound_route route;
	int32_t plays;        /* otherwise it fades out, and then forgets what is queued */
	int32_t volume, duck; /* from 0 to 100; the second is the share left under a video's sound */
};

struct music_info {
	int64_t played, queued; /* samples since the loader started; the second includes the first */
	int32_t wants_track;    /* the last has been queued to its end */
	int32_t serves_videos;
	char trouble[400]; /* with the device; empty if there is none */
};

struct sound_bus_parameters {
	int32_t once; /* the clip is expected to give way at its end */
};
