#pragma once

#include "geometry/array.h"
#include "pixel/tile.h"

/* Band n is BAND_ROWS rows of the canvas, from row n times as many. */

/* Something that touches the pixels from `left` and `top` up to `right` and `bottom`. */
struct bin_item {
	uint32_t value;
	uint16_t left, right, top, bottom;
};

struct bin_entry {
	uint32_t value;
	uint16_t left, right;
};

struct bin {
	const struct bin_entry *first, *end;
	int left, right; /* of all its entries */
};

/* Items, listed for each band that they touch. Zero is empty. */
struct bins {
	struct rect bounds;
	ARRAY_OF(struct bin) bands; /* from the one that holds the top of the bounds */
	ARRAY_OF(struct bin_entry) entries;
};

/* For a rectangle on the canvas that is not empty. */
static inline struct bin_item bin_item_for(uint32_t value, struct rect rect)
{
	return (struct bin_item){value, rect.x, rect_right(rect), rect.y, rect_bottom(rect)};
}

/* Replaces the contents, keeping the items' order. Without memory, the bins are left empty. */
void bins_fill(struct bins *bins, const struct bin_item *items, size_t count);
void bins_finish(struct bins *bins);

static inline struct bin bins_band(const struct bins *bins, int band)
{
	size_t index = (size_t)(band - bins->bounds.y / BAND_ROWS);
	return index < bins->bands.count ? bins->bands.items[index] : (struct bin){0};
}

static inline bool bin_entry_meets(const struct bin_entry *entry, struct rect area)
{
	return (entry->right > area.x) & (entry->left < rect_right(area));
}
