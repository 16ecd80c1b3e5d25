#pragma once

#include "base/cpu.h"

#define CELL_SIDE 8

/* The most cells that cell_positions takes at once. */
#define CELL_RUN_MAX 40

/* Texture coordinates at a grid's corners, in 2^-24 of a period. Differences must fit 31 bits. */
struct corner_row {
	const uint32_t *u, *v;
};

/* How a movelist's positions turn into one frame's. */
struct movelist_shift {
	uint32_t flip;   /* bits to invert, which negates a half of the position */
	uint32_t offset; /* then added to each half */
	int16_t twist;   /* then u grows by this many times v */
};

/*
 * The cell kernels interpolate pixel row `row`, from 0 to 7, of a run of cells: down the sides and
 * then along. They read `cells` + 1 corners above and below. kernels_c.c defines the results.
 */
struct warp_kernels {
	void (*cell_positions)(uint32_t *out, struct corner_row above, struct corner_row below, int row,
	                       int cells);
	/* Corners hold half of their light, so that differences fit. */
	void (*cell_light)(int16_t *out, const int16_t *above, const int16_t *below, int row,
	                   int cells);
	void (*cell_colors)(uint32_t *out, const uint32_t *above, const uint32_t *below, int row,
	                    const uint8_t *dither, int cells);

	/* `count` is a multiple of 8. If `backward`, the last entry comes out first. */
	void (*shift_positions)(uint32_t *out, const uint32_t *table, struct movelist_shift shift,
	                        bool backward, int count);
	/* `count` is a multiple of 8. */
	void (*reverse_light)(int16_t *out, const int16_t *table, int count);
};

extern const struct warp_kernels warp_kernels_c, warp_kernels_avx2, warp_kernels_neon;

static inline const struct warp_kernels *warp_kernels(void)
{
	return KERNELS_FOR_TIER(warp_kernels, cpu_tier());
}
