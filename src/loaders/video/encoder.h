#pragma once

#include "loaders/task.h"

/* The handlers of VIDEO_ENCODE_START, VIDEO_ENCODE_FRAME and VIDEO_ENCODE_END. */
task_handler encoder_start, encoder_frame, encoder_end;
