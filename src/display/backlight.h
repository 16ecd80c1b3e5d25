#pragma once

#include "base/util.h"

/* The lamp behind a built-in panel. Zero is none. */
struct backlight {
	int steps; /* 0 if there is none */
	int fd;
	int found_step, step;
};

/* `folder` is /sys/class/backlight. A connector for an external monitor has none. */
struct backlight backlight_open(const char *folder, const char *connector);
/* Puts it back as it was found. */
void backlight_close(struct backlight *backlight);

/* From 0, which is full, to DIMMING_BLACK. Returns false, and closes it, if it refuses. */
bool backlight_dim(struct backlight *backlight, int dimming);
