#pragma once

#include "geometry/pipeline.h"

#define OCCLUDER_COLUMNS 4

/* The farthest depth in each strip of a block's columns: what lies behind it cannot show there. */
struct occluders {
	int left, width;
	uint16_t *nearness; /* of each strip */
	int32_t *columns;   /* room for the farthest depth of each column */
};

void occluders_init(struct occluders *occluders, struct rect area, struct scratch *scratch);
void occluders_update(const struct occluders *occluders, const struct depth_buffer *buffer);

/* False if the entry misses the block, or lies behind all that has been filled in its columns. */
static ALWAYS_INLINE bool may_show(const struct occluders *occluders, const struct bin_entry *entry)
{
	int left = max_int(entry->left - occluders->left, 0);
	int right = min_int(entry->right - occluders->left, occluders->width);
	if (left >= right)
		return false;
	const uint16_t *strip = occluders->nearness + (unsigned)left / OCCLUDER_COLUMNS;
	const uint16_t *last = occluders->nearness + (unsigned)(right - 1) / OCCLUDER_COLUMNS;
	int nearness = (int)(entry->value >> ENTRY_NEARNESS_SHIFT);

	/* Most faces are narrow, and these three strips are all that they touch. */
	int farthest = min_int(min_int(*strip, *last), strip[(last - strip) / 2]);
	while (last - strip > 2 && farthest > nearness)
		farthest = min_int(*++strip, *--last);
	return min_int(farthest, strip[(last - strip) / 2]) <= nearness;
}
