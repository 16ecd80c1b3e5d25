#pragma once

#include "base/cpu.h"

#define CELL_SIDE 8

/* Texture coordinates at a grid's corners, in 2^-24 of a period. Differences must fit 31 bits. */
struct corner_row {
	const uint32_t *u, *v;
};

/* A colour at a corner: blue, green, red and alpha, in steps fine enough to dither between. */
#define CORNER_COLOR_BITS 7
#define CORNER_COLOR_FULL (255 << CORNER_COLOR_BITS)

struct corner_color {
	int16_t channels[4];
};

/* How a movelist's positions turn into one frame's. */
struct movelist_shift {
	uint32_t flip;   /* bits to invert, which negates a half of the position */
	uint32_t offset; /* then added to each half */
	int16_t twist;   /* then u grows by this many times v */
};

/*
 * The cell kernels interpolate a run of cells from the `cells` + 1 corners above and below it.
 * kernels_c.c defines the results.
 */
struct warp_kernels {
	/* These fill all eight rows. Corners hold half of their light, so that differences fit. */
	void (*cell_positions)(uint32_t *out, ptrdiff_t stride, struct corner_row above,
	                       struct corner_row below, int cells);
	void (*cell_light)(int16_t *out, ptrdiff_t stride, const int16_t *above, const int16_t *below,
	                   int cells);
	/* This fills one row, since it writes finished pixels, and those must go out in order. */
	void (*cell_colors)(uint32_t *out, const struct corner_color *above,
	                    const struct corner_color *below, int row, const uint8_t *dither,
	                    int cells);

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

/*
 * One coordinate over a cell, in 2^-32 of a period, where whole periods drop out. At column i of
 * row j it is start + i across + j (down + i turn). The slopes come from the unwrapped corners.
 */
struct cell_plane {
	uint32_t start, across, down, turn;
};

static inline struct cell_plane cell_plane_of(const uint32_t *above, const uint32_t *below)
{
	uint32_t top = above[1] - above[0], bottom = below[1] - below[0];
	return (struct cell_plane){(above[0] << 8) + 0x8000, top << 5, (below[0] - above[0]) << 5,
	                           (bottom - top) << 2};
}
