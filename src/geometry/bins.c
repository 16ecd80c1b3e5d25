#include "geometry/bins.h"

#define MAX_BANDS (CANVAS_MAX_SIDE / BAND_ROWS)

static void measure(struct bin *bin)
{
	int left = CANVAS_MAX_SIDE, right = 0;
	for (const struct bin_entry *entry = bin->first; entry < bin->end; entry++) {
		left = min_int(left, entry->left);
		right = max_int(right, entry->right);
	}
	bin->left = left;
	bin->right = right;
}

void bins_fill(struct bins *bins, const struct bin_item *items, size_t count)
{
	bins->bounds = (struct rect){0};
	bins->bands.count = 0;
	if (count == 0)
		return;

	/* How many more entries each band has than the one above. */
	int gains[MAX_BANDS + 1] = {0}, top = CANVAS_MAX_SIDE, bottom = 0;
	for (size_t i = 0; i < count; i++) {
		top = min_int(top, items[i].top);
		bottom = max_int(bottom, items[i].bottom);
		gains[items[i].top / BAND_ROWS]++;
		gains[(items[i].bottom + BAND_ROWS - 1u) / BAND_ROWS]--;
	}
	int first = top / BAND_ROWS, end = divide_up(bottom, BAND_ROWS);
	uint64_t total = 0;
	for (int band = first, size = 0; band < end; band++)
		total += size += gains[band];
	if (total > INT32_MAX || !ARRAY_RESERVE(bins->entries, (size_t)total) ||
	    !ARRAY_RESERVE(bins->bands, (size_t)(end - first)))
		return;

	struct bin_entry *next[MAX_BANDS], *start = bins->entries.items;
	for (int band = first, size = 0; band < end; band++, start += size) {
		size += gains[band];
		next[band] = start;
		bins->bands.items[band - first] = (struct bin){start, start + size};
	}
	for (size_t i = 0; i < count; i++) {
		const struct bin_entry entry = {items[i].value, items[i].left, items[i].right};
		size_t band = items[i].top / BAND_ROWS, last = (items[i].bottom - 1u) / BAND_ROWS;
		do
			*next[band]++ = entry;
		while (band++ < last);
	}
	bins->bands.count = end - first;
	int left = CANVAS_MAX_SIDE, right = 0;
	for (struct bin *bin = bins->bands.items; bin < bins->bands.items + bins->bands.count; bin++) {
		measure(bin);
		left = min_int(left, bin->left);
		right = max_int(right, bin->right);
	}
	bins->bounds = (struct rect){left, top, right - left, bottom - top};
}

void bins_finish(struct bins *bins)
{
	free(bins->entries.items);
	free(bins->bands.items);
}
