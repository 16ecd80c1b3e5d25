#pragma once

#include "daemon/actions.h"
#include "daemon/loop.h"

/* `connector` is the output that udev's WL_OUTPUT ties the device to, or NULL. */
struct input_listener {
	void (*key)(void *context, const char *connector, int key_code, bool is_down);
	/* With the stroke so far. */
	void (*touch)(void *context, const char *connector, enum touch_phase phase,
	              struct stroke stroke);
	void *context;
};

/*
 * The machine's keys, buttons and touch screens, as they come and go. While it exists, nothing
 * else hears them, unless the daemon was started from the console.
 */
struct input;

struct input *input_create(sd_event *loop, const struct input_listener *listener,
                           struct error *error);
void input_destroy(struct input *input);
