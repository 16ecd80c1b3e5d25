#pragma once

#include "pixel/tile.h"

/* A picture of at least 2x2, stretched smoothly over a canvas so that their edges coincide. */
struct enlargement {
	struct enlarged_axis {
		int side;         /* of the picture */
		int32_t step_q16; /* from one of the canvas's pixels to the next */
	} across, down;
};

struct enlargement enlargement_between(struct size picture, struct size canvas);

/* The picture's pixels that an area of the canvas is made from. */
struct rect enlargement_source(struct enlargement enlargement, struct rect area);
/* The canvas's pixels that a part of the picture has a share in. It may reach past the canvas. */
struct rect enlargement_reach(struct enlargement enlargement, struct rect part);

/* `source` holds the enlargement_source of the tile, which is not read. */
void enlargement_draw(struct enlargement enlargement, const struct surface *source,
                      const struct tile *tile);
