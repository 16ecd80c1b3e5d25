#pragma once

#include "warp/paint.h"
#include "warp/warp.h"

/*
 * A position and a light for every pixel, computed once; a frame only adds offsets. The formula
 * is taken to be symmetric about both axes, so the tables hold just the lower right quarter.
 */
struct movelist {
	struct size size; /* of the tables */
	uint32_t *positions;
	int16_t *light;
	uint8_t *lods;
	int *lit_widths; /* of each row: from there on its light is 0 */
	int brightest;
	int turns, twist;
};

struct movelist_plan {
	struct warp warp;
	struct size canvas;
	int wander; /* how many pixels from the canvas's centre the movelist's may lie */
	/*
	 * If u goes round the centre, how many periods it grows by in a whole turn from the x axis;
	 * if 0, u is reflected in the axes as v is.
	 */
	int turns;
	int twist;       /* periods that u grows by in each period of v */
	int light_noise; /* how far each pixel's light strays, against banding */
};

bool movelist_init(struct movelist *movelist, const struct movelist_plan *plan,
                   struct error *error);
void movelist_finish(struct movelist *movelist);

/* Where a movelist stands in one frame. */
struct movelist_pose {
	const struct movelist *movelist;
	int x, y;                    /* of the first pixel right of and below its centre */
	uint32_t u_offset, v_offset; /* in 2^-32 of a period */
	/* On a canvas smaller than the plan's, how many entries apart its pixels lie; else 0. */
	float spacing;
};

struct span_source movelist_spans(const struct movelist_pose *pose);
