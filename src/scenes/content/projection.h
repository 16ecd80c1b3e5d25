#pragma once

#include "pixel/tile.h"

/* Part of a picture, in pixels and their fractions. */
struct window {
	double x, y, width, height;
};

/* A window stretched over part of the canvas, bilinearly. It shrinks well to about a half. */
struct projection {
	struct surface picture;
	struct rect area;
	/* Where the first pixel is read, from the centre of the picture's first; and the next. */
	int32_t x_q16, y_q16, x_step_q16, y_step_q16;
};

/* The largest window in the middle of a picture that has the shape of `shape`. */
struct window window_covering(struct size picture, struct size shape);

struct projection projection_of(const struct surface *picture, struct window window,
                                struct rect area);

/* For a picture that is only the part, from that column and row, of what the window was of. */
void projection_skip(struct projection *projection, int columns, int rows);

/* The tile lies inside the area. It takes scratch for one row of the picture. */
void projection_draw(const struct projection *projection, const struct tile *tile);
