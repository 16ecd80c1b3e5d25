#pragma once

#include "base/util.h"

/* The most pixels along one side of a canvas. */
#define CANVAS_MAX_SIDE 16384

struct size {
	int width, height;
};

struct rect {
	int x, y, width, height;
};

/* Distances inward from the sides of a rectangle. */
struct insets {
	int top, right, bottom, left;
};

static inline struct rect rect_of_size(struct size size)
{
	return (struct rect){0, 0, size.width, size.height};
}

static inline struct size rect_size(struct rect rect)
{
	return (struct size){rect.width, rect.height};
}

static inline bool size_equal(struct size a, struct size b)
{
	return a.width == b.width && a.height == b.height;
}

static inline int size_shorter_side(struct size size)
{
	return min_int(size.width, size.height);
}

static inline int rect_right(struct rect rect)
{
	return rect.x + rect.width;
}

static inline int rect_bottom(struct rect rect)
{
	return rect.y + rect.height;
}

static inline bool rect_empty(struct rect rect)
{
	return rect.width <= 0 || rect.height <= 0;
}

static inline bool rect_equal(struct rect a, struct rect b)
{
	return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static inline struct rect rect_moved(struct rect rect, int dx, int dy)
{
	return (struct rect){rect.x + dx, rect.y + dy, rect.width, rect.height};
}

/* At least one pixel of the rectangle is left. */
static inline struct rect rect_inset(struct rect rect, struct insets insets)
{
	int left = min_int(insets.left, rect.width - 1), top = min_int(insets.top, rect.height - 1);
	return (struct rect){rect.x + left, rect.y + top, max_int(rect.width - left - insets.right, 1),
	                     max_int(rect.height - top - insets.bottom, 1)};
}

/* All zero if the two do not meet. */
static inline struct rect rect_intersection(struct rect a, struct rect b)
{
	int x = max_int(a.x, b.x);
	int y = max_int(a.y, b.y);
	struct rect both = {x, y, min_int(rect_right(a), rect_right(b)) - x,
	                    min_int(rect_bottom(a), rect_bottom(b)) - y};
	return rect_empty(both) ? (struct rect){0} : both;
}

/* The smallest rectangle that holds both. */
static inline struct rect rect_union(struct rect a, struct rect b)
{
	if (rect_empty(a) || rect_empty(b))
		return rect_empty(a) ? b : a;
	int x = min_int(a.x, b.x);
	int y = min_int(a.y, b.y);
	return (struct rect){x, y, max_int(rect_right(a), rect_right(b)) - x,
	                     max_int(rect_bottom(a), rect_bottom(b)) - y};
}

/* The four parts of `outer` that lie around `inner`, which it holds. Some may be empty. */
static inline void rect_surround(struct rect outer, struct rect inner, struct rect parts[4])
{
	if (rect_empty(inner))
		inner = (struct rect){outer.x, outer.y, 0, 0};
	parts[0] = (struct rect){outer.x, outer.y, outer.width, inner.y - outer.y};
	parts[1] = (struct rect){outer.x, inner.y, inner.x - outer.x, inner.height};
	parts[2] = (struct rect){rect_right(inner), inner.y, rect_right(outer) - rect_right(inner),
	                         inner.height};
	parts[3] = (struct rect){outer.x, rect_bottom(inner), outer.width,
	                         rect_bottom(outer) - rect_bottom(inner)};
}

static inline bool rect_contains(struct rect outer, struct rect inner)
{
	return rect_empty(inner) || rect_equal(rect_intersection(outer, inner), inner);
}
