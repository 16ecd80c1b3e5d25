#pragma once

#include "pixel/tile.h"

/* The round corners of a rectangle, and a border just inside its edge. Zero is neither. */
struct outline {
	int radius, border;
	uint32_t color; /* of the border, premultiplied */
};

static inline bool outline_is_plain(struct outline outline)
{
	return outline.radius <= 0 && outline.border <= 0;
}

static inline bool outline_equal(struct outline a, struct outline b)
{
	return a.radius == b.radius && a.border == b.border && a.color == b.color;
}

/* Whether an area holds any part of the corners or the border of a rectangle of that size. */
bool outline_touches(struct outline outline, struct size size, struct rect area);

/* Draws the border over a tile of the rectangle, and clears what lies outside the corners. */
void outline_apply(struct outline outline, struct size size, const struct tile *tile);
