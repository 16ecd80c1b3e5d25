#pragma once

#include "scenes/transition.h"
#include "warp/grid.h"

/* A transition's picture, drawn off screen first so that the grid mapper can bend it. */
struct bent {
	struct texture texture;
	struct grid grid;
	struct rect reach; /* all of the texture that is read, and so drawn */
};

/* What a bent picture's memory holds, which the next frame may be able to keep. */
struct bent_contents {
	const struct bent *place; /* NULL for nothing */
	struct rect reach;
	float share;
};

/* What bent_take needs for a picture of that size. */
size_t bent_bytes(struct size size);

/* Works out the transition's warp, and so its reach. NULL if it does not fit in `memory`. */
struct bent *bent_take(struct scratch *memory, const struct transition *transition,
                       struct rect viewport, struct pool *pool);
/* Draws the straight picture, once the transition's sides have been prepared for that reach. */
void bent_fill(struct bent *bent, const struct transition *transition, struct pool *pool);

void bent_draw(const struct bent *bent, bool lit, const struct tile *tile);
