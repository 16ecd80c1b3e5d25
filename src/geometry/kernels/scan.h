#pragma once

/*
 * The fill rule. A pixel belongs to a triangle if its centre lies inside, or on a top or left
 * edge; so triangles that share an edge leave no gap and draw nothing twice.
 */

#include "base/rect.h"

#define SUBPIXEL_BITS 8
#define SUBPIXELS (1 << SUBPIXEL_BITS)
/* Points lie at most this many pixels outside the canvas; farther ones are clipped first. */
#define GUARD_PIXELS 2048

/* In subpixels from the canvas's top left. */
struct screen_point {
	int32_t x, y;
};

struct screen_vertex {
	struct screen_point at;
	float q;     /* 1 / w */
	float depth; /* greater is nearer, and it is linear on screen */
};

/* The range of depths. Room is left on both sides for rounding and for offsets. */
#define DEPTH_FARTHEST 0x1p27f
#define DEPTH_RANGE 0x1p30f
/* How far from its true depth a face or an edge may seem, by rounding alone. */
#define DEPTH_SLACK (DEPTH_RANGE * 0x1p-15f)

/* The first column or row whose centre is at or after a coordinate. */
static inline int first_pixel(int32_t subpixels)
{
	return (subpixels + SUBPIXELS / 2 - 1) >> SUBPIXEL_BITS;
}

static inline int32_t pixel_centre(int pixel)
{
	return pixel * SUBPIXELS + SUBPIXELS / 2;
}

/* Twice the area in square subpixels; negative if the viewer sees the corners counter-clockwise. */
static inline int64_t signed_area(struct screen_point a, struct screen_point b,
                                  struct screen_point c)
{
	return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

/* The pixels whose centres lie in the triangle's bounding box. It may be empty. */
static inline struct rect pixels_around(struct screen_point a, struct screen_point b,
                                        struct screen_point c)
{
	int left = first_pixel(min_int(min_int(a.x, b.x), c.x));
	int top = first_pixel(min_int(min_int(a.y, b.y), c.y));
	return (struct rect){left, top, first_pixel(max_int(max_int(a.x, b.x), c.x)) - left,
	                     first_pixel(max_int(max_int(a.y, b.y), c.y)) - top};
}

/*
 * An edge on its way down the rows. It misses a pixel's centre by 0 or by more than 2^-31 pixel,
 * and SCAN_MAX_ROWS steps err by less than 2^-33. So a bias of 2^-32 makes every decision exact,
 * whichever row the walk began on.
 */
struct scan_edge {
	int64_t x_q40, step_q40;
};

#define SCAN_MAX_ROWS 64

/* The two points are not level. */
static inline struct scan_edge scan_edge_at(struct screen_point top, struct screen_point bottom,
                                            int row)
{
	double slope = (double)(bottom.x - top.x) / (bottom.y - top.y);
	double subpixels = (top.x - SUBPIXELS / 2.0) + slope * (pixel_centre(row) - top.y);
	int64_t round_up = (INT64_C(1) << 40) - (1 << 8);
	return (struct scan_edge){(int64_t)(subpixels * (0x1p40 / SUBPIXELS)) + round_up,
	                          (int64_t)(slope * 0x1p40)};
}

/* The first pixel at or to the right of the edge. */
static inline int scan_edge_pixel(struct scan_edge edge)
{
	return (int)(edge.x_q40 >> 40);
}

struct sorted_corners {
	struct screen_point top, middle, bottom;
};

static inline void order_by_height(struct screen_point *upper, struct screen_point *lower)
{
	struct screen_point a = *upper, b = *lower;
	int32_t exchange = (a.x ^ b.x) & -(int32_t)(b.y < a.y);
	*upper = (struct screen_point){a.x ^ exchange, min_int(a.y, b.y)};
	*lower = (struct screen_point){b.x ^ exchange, max_int(a.y, b.y)};
}

static inline struct sorted_corners sort_corners(const struct screen_point corners[3])
{
	struct sorted_corners sorted = {corners[0], corners[1], corners[2]};
	order_by_height(&sorted.top, &sorted.middle);
	order_by_height(&sorted.middle, &sorted.bottom);
	order_by_height(&sorted.top, &sorted.middle);
	return sorted;
}

/* Receives the pixels from `left` up to `right`, of which there may be none. */
typedef void span_handler(void *context, int y, int left, int right);

/* Hands over the triangle's rows inside `area`, which is at most SCAN_MAX_ROWS high. */
static ALWAYS_INLINE void scan_triangle(const struct screen_point corners[3], struct rect area,
                                        span_handler *handle, void *context)
{
	struct sorted_corners at = sort_corners(corners);
	int y = max_int(first_pixel(at.top.y), area.y);
	int end = min_int(first_pixel(at.bottom.y), rect_bottom(area));
	if (y >= end)
		return;
	int bend = first_pixel(at.middle.y);
	struct scan_edge whole = scan_edge_at(at.top, at.bottom, y);
	struct scan_edge bent =
		y < bend ? scan_edge_at(at.top, at.middle, y) : scan_edge_at(at.middle, at.bottom, y);
	for (;;) {
		int a = scan_edge_pixel(whole), b = scan_edge_pixel(bent);
		handle(context, y, max_int(min_int(a, b), area.x),
		       min_int(max_int(a, b), rect_right(area)));
		if (++y == end)
			return;
		whole.x_q40 += whole.step_q40;
		bent.x_q40 += bent.step_q40;
		if (y == bend)
			bent = scan_edge_at(at.middle, at.bottom, y);
	}
}
