#pragma once

#include "loaders/task.h"

/* The handlers of the requests that play a clip. */
task_handler playback_open, playback_use_bus, playback_attach, playback_frame, playback_pixels,
	playback_idle;
