#pragma once

#include "base/error.h"

/* How frames are made so that they come evenly. */
struct quality {
	int percent;  /* of their size at which effects and 3D scenes are drawn */
	int interval; /* refresh periods from one frame to the next */
};

/* What brought a frame that was drawn smaller to its full size. */
enum enlarger {
	ENLARGER_NONE,
	ENLARGER_PLANE,
	ENLARGER_SOFTWARE,
};

/* What a frame that is part of a motion took. */
struct frame_cost {
	int64_t time_ns; /* 0 if nothing moves, or nothing was drawn */
	bool reducible;  /* a lower percentage would draw fewer pixels */
	enum enlarger enlarger;
};

struct governor_setup {
	int64_t period_ns;
	int shorter_side;  /* of the picture, in pixels */
	int fixed_percent; /* 0 to let the governor choose */
};

/*
 * Finds the best quality that each slide and each transition can keep up, and remembers it. It
 * reads no clock: all that it knows of time is in the costs that it is told.
 */
struct governor;

struct governor *governor_create(struct error *error);
void governor_destroy(struct governor *governor);

/* With a setup other than the last, it forgets all that it has learnt. */
void governor_set_up(struct governor *governor, const struct governor_setup *setup);

/* Before each frame. `in_transition` tells a slide's entrance apart from the rest of it. */
struct quality governor_choose(struct governor *governor, const char *slide, bool in_transition);
/* After it. Returns the quality for the next frame, if that is of the same slide. */
struct quality governor_note(struct governor *governor, struct frame_cost cost);
