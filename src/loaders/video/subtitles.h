#pragma once

#include "loaders/task.h"

/* The handler of VIDEO_SUBTITLES, whose path is the video's. A bad file is only a warning. */
task_handler subtitles_read;
