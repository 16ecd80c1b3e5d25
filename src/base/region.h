#pragma once

#include "base/rect.h"

#define REGION_MAX_RECTS 8

/* Damage: a few disjoint rectangles that cover at least all that was added. Zero is empty. */
struct region {
	int count;
	struct rect rects[REGION_MAX_RECTS];
};

void region_add(struct region *region, struct rect rect);
void region_add_region(struct region *region, const struct region *other);
