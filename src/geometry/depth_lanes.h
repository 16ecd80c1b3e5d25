#pragma once

/* The rasteriser: two ways to the same pixels, those of the fill rule in scan.h. */

#include "geometry/fill.h"
#include "geometry/lanes.h"

/*
 * Testing all of a triangle's box takes no division and no branch for each row, so it is the
 * quicker way until the corners of the box waste too many vectors.
 */
#define WIDEST_BOX (6 * LANES)
/* Of the whole triangle, however little of it the buffer holds. */
#define WIDEST_SLIVER 256

static ALWAYS_INLINE void keep_nearer(int32_t *depths, uint32_t *ids, ints depth, ints id,
                                      ints inside)
{
	ints held = i_load(depths);
	ints nearer = i_and(i_greater(depth, held), inside);
	i_store(depths, i_choose(nearer, depth, held));
	i_store(ids, i_choose(nearer, id, i_load(ids)));
}

/* Copies of a kernel's arguments, which stores cannot then be feared to change. */
struct span_job {
	struct depth_buffer buffer;
	struct depth_triangle triangle;
	ints ramp, step, id;
};

static ALWAYS_INLINE void fill_span(void *context, int y, int left, int right)
{
	const struct span_job *job = context;
	ptrdiff_t at = depth_buffer_offset(&job->buffer, left, y);
	ints depth = i_add(i_all(depth_triangle_at(&job->triangle, left, y)), job->ramp);
	for (int count = right - left; count > 0; count -= LANES, at += LANES) {
		keep_nearer(job->buffer.depths + at, job->buffer.ids + at, depth, job->id,
		            i_greater(i_all(count), i_lane_numbers()));
		depth = i_add(depth, job->step);
	}
}

static __attribute__((noinline)) void fill_spans(const struct depth_buffer *buffer,
                                                 const struct depth_triangle *triangle)
{
	struct span_job job = {*buffer, *triangle, i_ramp(0, triangle->depth_dx),
	                       i_all(LANES * triangle->depth_dx), i_all(triangle->id)};
	scan_triangle(triangle->corners, buffer->area, fill_span, &job);
}

/* Something that changes evenly from pixel to pixel, at one vector of them. */
struct slope {
	ints value, across, down;
};

static ALWAYS_INLINE struct slope slope_of(uint32_t value, uint32_t dx, uint32_t dy)
{
	return (struct slope){i_ramp(value, dx), i_all(LANES * dx), i_all(dy)};
}

/*
 * Negative at the pixels that an edge shuts out. Pixels are whole steps apart, so the fraction of
 * the area can be dropped, and for a triangle no wider than WIDEST_SLIVER the rest fits a lane.
 */
static ALWAYS_INLINE struct slope edge_slope(struct screen_point from, struct screen_point to,
                                             struct screen_point first_centre)
{
	int32_t dx = to.x - from.x, dy = to.y - from.y;
	bool top_or_left = dy < (dx > 0);
	int64_t area = signed_area(from, to, first_centre) - !top_or_left;
	return slope_of((uint32_t)(area >> SUBPIXEL_BITS), -dy, dx);
}

/* Vectors keep to the buffer's columns, so that one triangle's stores feed the next one's loads. */
static ALWAYS_INLINE void fill_box(const struct depth_buffer *buffer,
                                   const struct depth_triangle *triangle, struct rect box)
{
	int left = box.x - ((box.x - buffer->area.x) & (LANES - 1));
	struct screen_point first_centre = {pixel_centre(left), pixel_centre(box.y)};
	const struct screen_point *corners = triangle->corners;
	struct slope a = edge_slope(corners[0], corners[1], first_centre);
	struct slope b = edge_slope(corners[1], corners[2], first_centre);
	struct slope c = edge_slope(corners[2], corners[0], first_centre);
	struct slope z =
		slope_of(depth_triangle_at(triangle, left, box.y), triangle->depth_dx, triangle->depth_dy);
	ints id = i_all(triangle->id);

	ptrdiff_t top = depth_buffer_offset(buffer, left, box.y);
	for (int x = left; x < rect_right(box); x += LANES, top += LANES) {
		ints at_a = a.value, at_b = b.value, at_c = c.value, depth = z.value;
		ptrdiff_t at = top;
		for (int rows = box.height; rows > 0; rows--, at += buffer->stride) {
			keep_nearer(buffer->depths + at, buffer->ids + at, depth, id,
			            i_greater(i_or(i_or(at_a, at_b), at_c), i_all(-1)));
			at_a = i_add(at_a, a.down);
			at_b = i_add(at_b, b.down);
			at_c = i_add(at_c, c.down);
			depth = i_add(depth, z.down);
		}
		a.value = i_add(a.value, a.across);
		b.value = i_add(b.value, b.across);
		c.value = i_add(c.value, c.across);
		z.value = i_add(z.value, z.across);
	}
}

static void fill_depth(const struct depth_buffer *given, const struct depth_triangle *triangles,
                       int count)
{
	const struct depth_buffer buffer = *given;
	for (const struct depth_triangle *triangle = triangles; triangle < triangles + count;
	     triangle++) {
		const struct screen_point *corners = triangle->corners;
		struct rect box = pixels_around(corners[0], corners[1], corners[2]);
		struct rect part = rect_intersection(box, buffer.area);
		if (triangle->right > 0)
			part = rect_intersection(part,
			                         (struct rect){triangle->left, part.y,
			                                       triangle->right - triangle->left, part.height});
		if (part.width > WIDEST_BOX || box.width > WIDEST_SLIVER)
			fill_spans(given, triangle);
		else
			fill_box(&buffer, triangle, part);
	}
}

static int find_changes(int *changes, const uint32_t *ids, int count)
{
	int found = 0;
	for (int start = 1; start < count; start += CHANGE_BITS) {
		uint32_t bits = i_changes(ids + start);
		if (count - start < CHANGE_BITS)
			bits &= (1u << (count - start)) - 1;
		for (; bits; bits &= bits - 1)
			changes[found++] = start + __builtin_ctz(bits);
	}
	return found;
}

static void find_farthest(int32_t *depths, const struct depth_buffer *given)
{
	const struct depth_buffer buffer = *given;
	for (int x = 0; x < buffer.area.width; x += LANES) {
		const int32_t *at = buffer.depths + x;
		ints least = i_load(at);
		for (int y = 1; y < buffer.area.height; y++)
			least = i_min(least, i_load(at += buffer.stride));
		i_store(depths + x, least);
	}
}

static int find_contrasts(int *places, const uint32_t *ids, const uint32_t *pixels, ptrdiff_t step,
                          int start, int end)
{
	const ints none = i_all(0), from_32_levels = i_all(0xe0e0e0e0);
	int found = 0;
	for (int at = start; at < end; at += LANES) {
		ints distances = i_byte_distances(i_load(pixels + at), i_load(pixels + at + step));
		ints alike = i_or(i_equal(i_and(distances, from_32_levels), none),
		                  i_equal(i_load(ids + at), i_load(ids + at + step)));
		for (uint32_t bits = i_lane_bits(alike) ^ ALL_LANES; bits; bits &= bits - 1) {
			places[found] = at + __builtin_ctz(bits);
			found += places[found] < end;
		}
	}
	return found;
}
