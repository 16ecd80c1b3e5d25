#pragma once

#include "loaders/job.h"

/* The handlers of VIDEO_TRY_DECODER and VIDEO_FIND_SOUND. */
job_handler check_decoder, check_sound_device;
