#pragma once

#include "base/pool.h"
#include "warp/paint.h"
#include "warp/warp.h"

/*
 * The grid mapper: a formula is evaluated only at the corners of 8x8 cells, and interpolated in
 * between. A cell's corner is the centre of its top left pixel.
 */
struct grid {
	struct size canvas; /* it may be made smaller before an update */
	ptrdiff_t stride;   /* corners in a row of each plane */
	uint32_t *u, *v;
	int16_t *half_light;
	uint8_t *lods;
	struct corner_color *colors;
	bool has_cuts;
	uint8_t *gentle; /* if so, bits for whether u and v slope so little that a long step is a cut */
};

/* The grid lives in `memory`, which holds grid_bytes. */
size_t grid_bytes(struct size canvas);
void grid_init(struct grid *grid, struct size canvas, void *memory);

struct grid_update {
	struct warp warp;
	uint32_t u_offset, v_offset; /* added to every corner, in 2^-32 of a period */
	struct rect viewport;
	/*
	 * Somewhere u or v may jump by whole periods, as an angle does where it has gone right round.
	 */
	bool has_cuts;
	const struct paint *paint; /* optional: only what it needs is worked out */
	/*
	 * Corners get a colour, for grid_draw_colors: the one that they have in the paint or, if there
	 * is none, the formula's u, v and light as red, green and blue from 0 to 1.
	 */
	bool colors_at_corners;
};

/* Sets the scale and offsets so that a mirrored texture of the canvas's size just covers it. */
void grid_update_cover(struct grid_update *update, const struct texture *texture);

void grid_update(struct grid *grid, const struct grid_update *update, struct pool *pool);

/* After an update that covers a texture: the texels that drawing the viewport may read. */
struct rect grid_reach(const struct grid *grid, struct rect viewport);

struct span_source grid_spans(const struct grid *grid);

/* Interpolates the corners' colours: for pictures so smooth that no pixel needs a texel. */
void grid_draw_colors(const struct grid *grid, const struct tile *tile);
