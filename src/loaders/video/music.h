#pragma once

#include "loaders/task.h"

/* The requests of a loader that plays music, one track after another. */
task_handler music_open, music_attach, music_feed;
