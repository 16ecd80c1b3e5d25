#pragma once

#include "loaders/task.h"

/* The handlers of VIDEO_TRY_DECODER and VIDEO_FIND_SOUND. */
task_handler check_decoder, check_sound_device;
