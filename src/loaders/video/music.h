#pragma once

#include "loaders/job.h"

/* The requests of a loader that plays music, one track after another. */
job_handler music_open, music_attach, music_feed;
