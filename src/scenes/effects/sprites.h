#pragma once

#include "scenes/effects/effect_texture.h"

#define MAX_SPRITES 24

/* Parts of a picture that feedback puts back at every step, so that it never dies out. */
struct sprites {
	const struct paint *paint;
	bool discs;  /* else the picture's own transparency shapes them */
	int opacity; /* out of 255 */
	int count;
	struct sprite {
		float x, y, half_width, half_height; /* in a formula's units */
		float u, v, half_u, half_v;          /* in pictures */
	} list[MAX_SPRITES];
};

struct sprites sprites_at(const struct effect_texture *texture, const struct motion *motion,
                          struct size canvas);

/* Over a tile of a canvas of that shape, but any size. */
void sprites_draw(const struct sprites *sprites, struct size canvas, const struct tile *tile);
