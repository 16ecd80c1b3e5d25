#pragma once

#include "loaders/job.h"

/* The handler of VIDEO_SUBTITLES, whose path is the video's. A bad file is only a warning. */
job_handler subtitles_read;
