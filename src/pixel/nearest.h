#pragma once

#include <stdint.h>

#define NEAREST_MAX_COLORS 256
#define NEAREST_SIDE 16
#define NEAREST_CELLS (NEAREST_SIDE * NEAREST_SIDE * NEAREST_SIDE)

/*
 * Finds the nearest of up to 256 colours, exactly. The colour cube is cut into cells, and each
 * lists the few colours that can be nearest to a point inside it.
 */
struct nearest_finder {
	uint32_t colors[NEAREST_MAX_COLORS];
	uint32_t list_starts[NEAREST_CELLS + 1];
	uint8_t lists[NEAREST_CELLS * NEAREST_MAX_COLORS]; /* mostly never touched */
};

void nearest_finder_init(struct nearest_finder *finder, const uint32_t *colors, int count);

/* By squared RGB distance; of equally near colours, the first. */
uint8_t nearest_find(const struct nearest_finder *finder, uint32_t color);
