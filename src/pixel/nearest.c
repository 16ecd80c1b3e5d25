#include "pixel/nearest.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "pixel/color.h"

#define CELL_SIDE (256 / NEAREST_SIDE)

/* Along one channel: each colour's squared distance to the near and far ends of each slab. */
struct slab_distances {
	uint16_t near[NEAREST_SIDE][NEAREST_MAX_COLORS], far[NEAREST_SIDE][NEAREST_MAX_COLORS];
};

static void measure_slabs(struct slab_distances *slabs, const uint32_t *colors, int count,
                          int channel)
{
	for (int slab = 0; slab < NEAREST_SIDE; slab++) {
		int low = slab * CELL_SIDE, high = low + CELL_SIDE - 1;
		for (int i = 0; i < count; i++) {
			int value = color_channel(colors[i], channel);
			int near = value - clamp_int(value, low, high);
			int far = max_int(abs(value - low), abs(value - high));
			slabs->near[slab][i] = (uint16_t)(near * near);
			slabs->far[slab][i] = (uint16_t)(far * far);
		}
	}
}

void nearest_finder_init(struct nearest_finder *finder, const uint32_t *colors, int count)
{
	memcpy(finder->colors, colors, count * sizeof(*colors));
	struct slab_distances slabs[3];
	for (int channel = 0; channel < 3; channel++)
		measure_slabs(&slabs[channel], colors, count, channel);

	uint32_t used = 0;
	for (int cell = 0; cell < NEAREST_CELLS; cell++) {
		int b = cell % NEAREST_SIDE, g = cell / NEAREST_SIDE % NEAREST_SIDE;
		int r = cell / (NEAREST_SIDE * NEAREST_SIDE);

		/* Some colour is within `reach` of all of the cell, so none beyond it can win. */
		int reach = INT_MAX;
		for (int i = 0; i < count; i++)
			reach = min_int(reach, slabs[0].far[b][i] + slabs[1].far[g][i] + slabs[2].far[r][i]);
		finder->list_starts[cell] = used;
		for (int i = 0; i < count; i++) {
			finder->lists[used] = (uint8_t)i;
			used += slabs[0].near[b][i] + slabs[1].near[g][i] + slabs[2].near[r][i] <= reach;
		}
	}
	finder->list_starts[NEAREST_CELLS] = used;
}

uint8_t nearest_find(const struct nearest_finder *finder, uint32_t color)
{
	int red = color_red(color), green = color_green(color), blue = color_blue(color);
	int cell =
		(red / CELL_SIDE * NEAREST_SIDE + green / CELL_SIDE) * NEAREST_SIDE + blue / CELL_SIDE;
	int best = INT_MAX; /* the distance, above the index's 8 bits */
	for (uint32_t i = finder->list_starts[cell]; i < finder->list_starts[cell + 1]; i++) {
		int index = finder->lists[i];
		int r = color_red(finder->colors[index]) - red;
		int g = color_green(finder->colors[index]) - green;
		int b = color_blue(finder->colors[index]) - blue;
		best = min_int(best, (r * r + g * g + b * b) << 8 | index);
	}
	return (uint8_t)best;
}
