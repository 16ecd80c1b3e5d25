#pragma once

/* Draws a node's picture shifted by fractions of a pixel, magnified, turned or partly wiped. */

#include "motion/movement.h"
#include "pixel/tile.h"

/* From a node's coordinates to its parent's. Those of a pixel's centre are whole numbers. */
struct transform {
	double xx, xy, x, yx, yy, y;
	int shrink; /* its picture is first averaged over squares of this side, against aliasing */
	struct reveal wipe;
	struct rect content; /* what the wipe crosses */
};

/* Whether the movement needs more than a node's own area and opacity can say. */
bool movement_transforms(const struct movement *movement);
/* Whether its transform depends on what the node shows, and so on all of that. */
bool movement_needs_content(const struct movement *movement);
/* Too small to see, or to draw. */
bool movement_vanishes(const struct movement *movement);

/* `content` is in the node's coordinates. */
struct transform transform_of(const struct movement *movement, struct rect area,
                              struct rect content);

/* The parent's pixels that a part of the node has a share in. */
struct rect transform_reach(const struct transform *transform, struct rect part);
/* The node's pixels that drawing a part of the parent reads. */
struct rect transform_source(const struct transform *transform, struct rect part);

/* Gives pixels of the node to read, clear where it has none. */
struct transform_input {
	struct surface (*fetch)(const void *context, struct rect area, struct scratch *scratch);
	const void *context;
};

/* Sets every pixel of a tile of the parent. A pixel does not depend on the tile. */
void transform_draw(const struct transform *transform, struct transform_input input,
                    const struct tile *tile);
