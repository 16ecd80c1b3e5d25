#pragma once

#include "loaders/job.h"

/* The handlers of VIDEO_OPEN, VIDEO_ATTACH, VIDEO_FRAME and VIDEO_PIXELS. */
job_handler playback_open, playback_attach, playback_frame, playback_pixels;
