#pragma once

#include "scenes/effects/skin.h"

#define MAX_STAMPS 24

/* Parts of a picture that feedback puts back at every step, so that it never dies out. */
struct stamps {
	const struct paint *paint;
	bool discs;  /* else the picture's own transparency shapes them */
	int opacity; /* out of 255 */
	int count;
	struct stamp {
		float x, y, half_width, half_height; /* in a formula's units */
		float u, v, half_u, half_v;          /* in pictures */
	} list[MAX_STAMPS];
};

struct stamps stamps_at(const struct skin *skin, const struct motion *motion, struct size canvas);

/* Over a tile of a canvas of that shape, but any size. */
void stamps_draw(const struct stamps *stamps, struct size canvas, const struct tile *tile);
void stamps_draw_indices(const struct stamps *stamps, struct size canvas,
                         const struct index_tile *tile);
