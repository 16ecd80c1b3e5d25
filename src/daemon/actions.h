#pragma once

#include "player/player.h"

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
/* What the key does in a menu, in place of that. */
enum menu_key menu_key_for(int key_code);

/* From 0 to 1 across the panel, from its own top left. */
struct touch_point {
	double x, y;
};

struct stroke {
	struct touch_point from, to;
	int64_t duration_ns;
};

/* `rotation` is how the picture is turned on the panel. */
struct touch_point touch_on_picture(struct touch_point point, enum rotation rotation);
enum action action_for_stroke(struct stroke stroke, enum rotation rotation);
bool stroke_is_swipe(struct stroke stroke);
