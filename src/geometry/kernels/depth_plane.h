#pragma once

#include <string.h>

#include "geometry/kernels/scan.h"

/* A face's depth at the canvas's first pixel and from one to the next, all modulo 2^32. */
struct depth_plane {
	uint32_t at, dx, dy;
};

static inline uint32_t depth_plane_at(struct depth_plane plane, int x, int y)
{
	return plane.at + plane.dx * (uint32_t)x + plane.dy * (uint32_t)y;
}

struct depth_slopes {
	double dx, dy;
};

/* The face's area is not zero. */
static inline struct depth_slopes depth_slopes_of(const struct screen_vertex *const corners[3])
{
	struct screen_point a = corners[0]->at, b = corners[1]->at, c = corners[2]->at;
	double start = corners[0]->depth, scale = SUBPIXELS / (double)signed_area(a, b, c);
	double first = corners[1]->depth - start, second = corners[2]->depth - start;
	return (struct depth_slopes){(first * (c.y - a.y) + second * (a.y - b.y)) * scale,
	                             (first * (a.x - c.x) + second * (b.x - a.x)) * scale};
}

/* Rounded, modulo 2^32: the sum has no bits for a fraction. ARMv7 cannot convert to 64 bits. */
static inline uint32_t depth_wrapped(double value)
{
	double sum = value + 0x1.8p52;
	uint64_t bits;
	memcpy(&bits, &sum, sizeof(bits));
	return (uint32_t)bits;
}

/* However large, thin or steep the face is. */
static inline struct depth_plane depth_plane_of(const struct screen_vertex *const corners[3])
{
	struct depth_slopes slopes = depth_slopes_of(corners);
	struct screen_point a = corners[0]->at;
	int x = a.x >> SUBPIXEL_BITS, y = a.y >> SUBPIXEL_BITS;
	double start =
		corners[0]->depth +
		(slopes.dx * (pixel_centre(x) - a.x) + slopes.dy * (pixel_centre(y) - a.y)) / SUBPIXELS;
	struct depth_plane plane = {depth_wrapped(start), depth_wrapped(slopes.dx),
	                            depth_wrapped(slopes.dy)};
	plane.at = depth_plane_at(plane, -x, -y);
	return plane;
}
