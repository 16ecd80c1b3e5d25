#pragma once

#include "geometry/pipeline.h"

/* How far the farthest thing in some of a block's columns is. What lies behind it cannot show. */
struct occluders {
	int left, right;
	ptrdiff_t stride;
	int32_t *rows; /* see OCCLUDER_ROWS */
	bool found;    /* until then, they hide nothing */
};

static inline struct occluders occluders_for(const struct depth_buffer *buffer,
                                             struct scratch *scratch)
{
	return (struct occluders){
		buffer->area.x, rect_right(buffer->area), buffer->stride,
		scratch_take(scratch, OCCLUDER_ROWS * buffer->stride * sizeof(int32_t))};
}

static inline void occluders_update(struct occluders *occluders, const struct depth_buffer *buffer)
{
	fill_kernels()->find_occluders(occluders->rows, buffer);
	occluders->found = true;
}

/* False if the entry misses the block, or lies behind all that has been filled in its columns. */
static ALWAYS_INLINE bool may_show(const struct occluders *occluders, const struct bin_entry *entry)
{
	int left = max_int(entry->left, occluders->left),
		width = min_int(entry->right, occluders->right) - left;
	if (width <= 0 || !occluders->found)
		return width > 0;
	/* Two overlapping windows cover most faces. */
	int row = min_int(31 - __builtin_clz(width), OCCLUDER_ROWS - 1), window = 1 << row;
	const int32_t *first = occluders->rows + row * occluders->stride + (left - occluders->left);
	const int32_t *last = first + (width - window);
	int nearness = (int)(entry->value >> ENTRY_NEARNESS_SHIFT), farthest = min_int(*first, *last);
	while ((first += window) < last && farthest > nearness)
		farthest = *first;
	return farthest <= nearness;
}
