#include "geometry/bins.h"

#include <string.h>

#define MAX_BANDS (CANVAS_MAX_SIDE / BAND_ROWS)

static struct rect bounds_of(const struct bin_item *items, size_t count)
{
	int left = CANVAS_MAX_SIDE, right = 0, top = CANVAS_MAX_SIDE, bottom = 0;
	for (size_t i = 0; i < count; i++) {
		left = min_int(left, items[i].left);
		right = max_int(right, items[i].right);
		top = min_int(top, items[i].top);
		bottom = max_int(bottom, items[i].bottom);
	}
	return (struct rect){left, top, right - left, bottom - top};
}

static void measure(struct bin *bin)
{
	bin->left = CANVAS_MAX_SIDE;
	bin->right = 0;
	for (const struct bin_entry *entry = bin->first; entry < bin->end; entry++) {
		bin->left = min_int(bin->left, entry->left);
		bin->right = max_int(bin->right, entry->right);
		bin->slabs |= 1u << bin_slab(entry->value);
	}
}

void bins_fill(struct bins *bins, const struct bin_item *items, size_t count)
{
	bins->bounds = (struct rect){0};
	bins->bands.count = 0;
	if (count == 0)
		return;
	struct rect bounds = bounds_of(items, count);
	int first = bounds.y / BAND_ROWS, end = divide_up(rect_bottom(bounds), BAND_ROWS);

	/* How many more entries each band has than the one above. */
	int gains[MAX_BANDS + 1];
	memset(gains + first, 0, (end - first + 1) * sizeof(*gains));
	uint64_t total = 0;
	for (size_t i = 0; i < count; i++) {
		int top = items[i].top / BAND_ROWS, bottom = divide_up(items[i].bottom, BAND_ROWS);
		gains[top]++;
		gains[bottom]--;
		total += bottom - top;
	}
	if (total > INT32_MAX || !ARRAY_RESERVE(bins->entries, (size_t)total) ||
	    !ARRAY_RESERVE(bins->bands, (size_t)(end - first)))
		return;

	struct bin_entry *next[MAX_BANDS], *start = bins->entries.items;
	for (int band = first, size = 0; band < end; band++, start += size) {
		size += gains[band];
		next[band] = start;
		bins->bands.items[band - first] = (struct bin){start, start + size};
	}
	for (size_t i = 0; i < count; i++)
		for (int band = items[i].top / BAND_ROWS; band * BAND_ROWS < items[i].bottom; band++)
			*next[band]++ = (struct bin_entry){items[i].value, items[i].left, items[i].right};
	bins->bounds = bounds;
	bins->bands.count = end - first;
	for (size_t i = 0; i < bins->bands.count; i++)
		measure(&bins->bands.items[i]);
}

void bins_finish(struct bins *bins)
{
	free(bins->entries.items);
	free(bins->bands.items);
}
