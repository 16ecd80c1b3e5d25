#pragma once

#include "pixel/target.h"

/* What a visitor can ask for, short of a slide's own key. Commands can too. */
enum action {
	ACTION_NONE,
	ACTION_NEXT,
	ACTION_PREVIOUS,
	ACTION_PAUSE,
	ACTION_RESUME,
	ACTION_TOGGLE_PAUSE,
};

/* For keyboards, presenters and TV remotes. The code is one of linux/input-event-codes.h. */
enum action action_for_key(int key_code);

/* From 0 to 1 across the panel, from its own top left. */
struct touch_point {
	double x, y;
};

struct stroke {
	struct touch_point from, to;
	int64_t duration_ns;
};

/* `rotation` is how the picture is turned on the panel. */
enum action action_for_stroke(struct stroke stroke, enum rotation rotation);
