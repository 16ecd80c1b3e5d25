#pragma once

/*
 * The rasteriser: two ways to the same pixels, those of the fill rule in scan.h. Faces are set up
 * one to a lane, and then filled one at a time.
 */

#include "geometry/kernels/depth_plane.h"
#include "geometry/kernels/fill.h"
#include "geometry/kernels/triangle_lanes.h"

/*
 * Testing all of a triangle's box takes no division and no branch for each row, so it is the
 * quicker way until the corners of the box waste too many vectors.
 */
#define WIDEST_BOX (4 * LANES)

/* The three edges of a face, which are negative at the pixels that they shut out; and its depth. */
#define DEPTH_PLANE 3
#define BOX_PLANES 4

/* Of each face, the part of its box that the buffer holds, and its planes from the first pixel. */
struct boxes {
	_Alignas(32) uint32_t at[BOX_PLANES][LANES];
	uint32_t dx[BOX_PLANES][LANES], dy[BOX_PLANES][LANES];
	int32_t left[LANES], top[LANES], width[LANES], height[LANES], offset[LANES];
	uint32_t filled, wide, awkward; /* a bit for each lane */
};

/* Pixels are whole steps apart, so the fraction of the area can be dropped and the rest fits. */
static ALWAYS_INLINE void set_up_edge(struct boxes *boxes, int edge, const ints x[3],
                                      const ints y[3], ints centre_x, ints centre_y)
{
	const ints fraction = i_all(SUBPIXELS - 1);
	int next = (edge + 1) % 3;
	ints down = i_sub(x[next], x[edge]), across = i_sub(y[edge], y[next]);
	ints right = i_sub(centre_x, x[edge]), below = i_sub(centre_y, y[edge]);
	/* -1 unless it is a top or a left edge. */
	ints bias = i_greater(i_add(i_greater(down, i_all(0)), i_all(1)), across);
	ints part = i_add(i_mul(across, i_and(right, fraction)), i_mul(down, i_and(below, fraction)));
	ints whole = i_add(i_mul(across, i_right_signed(right, SUBPIXEL_BITS)),
	                   i_mul(down, i_right_signed(below, SUBPIXEL_BITS)));
	i_store(boxes->at[edge], i_add(whole, i_right_signed(i_add(part, bias), SUBPIXEL_BITS)));
	i_store(boxes->dx[edge], across);
	i_store(boxes->dy[edge], down);
}

static ALWAYS_INLINE ints pixel_centres(ints pixels)
{
	return i_add(i_left(pixels, SUBPIXEL_BITS), i_all(SUBPIXELS / 2));
}

static ALWAYS_INLINE void set_up_edges(struct boxes *boxes, const struct triangles *triangles,
                                       floats area, ints left, ints top)
{
	ints x[3] = {triangles->x[0]}, y[3] = {triangles->y[0]};
	for (int k = 1; k < 3; k++) {
		x[k] = i_choose_by_sign(f_bits(area), triangles->x[3 - k], triangles->x[k]);
		y[k] = i_choose_by_sign(f_bits(area), triangles->y[3 - k], triangles->y[k]);
	}
	for (int edge = 0; edge < 3; edge++)
		set_up_edge(boxes, edge, x, y, pixel_centres(left), pixel_centres(top));
}

/* What depth_plane_of does. Returns the lanes where floats are too short for it, or for edges. */
static ALWAYS_INLINE ints set_up_depth(struct boxes *boxes, const struct triangles *triangles,
                                       const struct sides *sides, const ints size[2], ints left,
                                       ints top)
{
	floats start = triangles->depth[0], scale = f_div(f_all(SUBPIXELS), sides->area);
	floats first = f_sub(triangles->depth[1], start), second = f_sub(triangles->depth[2], start);
	floats dx = f_mul(f_cross(first, sides->y[1], second, sides->y[0]), scale);
	floats dy = f_mul(f_cross(second, sides->x[0], first, sides->x[1]), scale);
	ints x = i_right_signed(triangles->x[0], SUBPIXEL_BITS);
	ints y = i_right_signed(triangles->y[0], SUBPIXEL_BITS);
	floats aside = f_mul_add(dx, f_from_ints(i_sub(pixel_centres(x), triangles->x[0])),
	                         f_mul(dy, f_from_ints(i_sub(pixel_centres(y), triangles->y[0]))));
	floats width = f_from_ints(i_add(size[0], i_all(16))),
		   height = f_from_ints(i_add(size[1], i_all(16)));
	ints awkward = i_or(f_above(f_mul(width, height), 0x1p21f),
	                    f_above(f_mul_add(f_abs(dx), width, f_mul(f_abs(dy), height)), 0x1p33f));

	ints across = f_truncate(f_at_most(dx, 0x1p30f)), down = f_truncate(f_at_most(dy, 0x1p30f));
	ints at =
		i_add(f_truncate(start), f_truncate(f_at_most(f_scale(aside, 1.0f / SUBPIXELS), 0x1p30f)));
	i_store(boxes->at[DEPTH_PLANE],
	        i_add(at, i_add(i_mul(across, i_sub(left, x)), i_mul(down, i_sub(top, y)))));
	i_store(boxes->dx[DEPTH_PLANE], across);
	i_store(boxes->dy[DEPTH_PLANE], down);
	return awkward;
}

static __attribute__((noinline)) void set_up_boxes(struct boxes *restrict boxes,
                                                   const struct depth_buffer *buffer,
                                                   const struct depth_face *faces)
{
	struct triangles triangles;
	const void *from[LANES];
	for (int corner = 0; corner < 3; corner++) {
		for (int k = 0; k < LANES; k++)
			from[k] = faces[k].corners[corner];
		gather_corner(&triangles, corner, from);
	}
	floats members[4];
	for (int k = 0; k < LANES; k++)
		from[k] = &faces[k].name;
	f_gather(members, from);

	const struct rect area = buffer->area;
	struct extents columns = extents_of(triangles.x), rows = extents_of(triangles.y);
	const ints size[] = {extents_length(columns), extents_length(rows)};
	columns = extents_within(extents_within(columns, f_bits(members[2]), f_bits(members[3])),
	                         i_all(area.x), i_all(rect_right(area)));
	rows = extents_within(rows, i_all(area.y), i_all(rect_bottom(area)));
	i_store(boxes->left, columns.start);
	i_store(boxes->top, rows.start);
	i_store(boxes->width, extents_length(columns));
	i_store(boxes->height, extents_length(rows));
	i_store(boxes->offset, i_add(i_mul(i_sub(rows.start, i_all(area.y)), i_all(buffer->stride)),
	                             i_sub(columns.start, i_all(area.x))));
	boxes->filled =
		i_lane_bits(i_greater(i_min(extents_length(columns), extents_length(rows)), i_all(0)));
	boxes->wide = i_lane_bits(i_greater(extents_length(columns), i_all(WIDEST_BOX)));

	struct sides sides = sides_of(&triangles);
	set_up_edges(boxes, &triangles, sides.area, columns.start, rows.start);
	boxes->awkward =
		i_lane_bits(set_up_depth(boxes, &triangles, &sides, size, columns.start, rows.start));
}

/* Takes the lanes that are nearer and not negative in `outside`. Those come back negative. */
static ALWAYS_INLINE ints keep_nearer(int32_t *depths, uint32_t *ids, ints depth, ints id,
                                      ints outside)
{
	ints held = i_load(depths), taken = i_and_not(i_sub(held, depth), outside);
	i_store(depths, i_choose_by_sign(taken, depth, held));
	i_store(ids, i_choose_by_sign(taken, id, i_load(ids)));
	return taken;
}

/* Copies of a kernel's arguments, which stores cannot then be feared to change. */
struct span_job {
	struct depth_buffer buffer;
	struct depth_plane plane;
	ints ramp, step, id, taken;
};

static ALWAYS_INLINE void fill_span(void *context, int y, int left, int right)
{
	struct span_job *job = context;
	ptrdiff_t at = depth_buffer_offset(&job->buffer, left, y);
	ints depth = i_add(i_all(depth_plane_at(job->plane, left, y)), job->ramp);
	int last = right - left - 1;
	for (; last >= LANES; last -= LANES, at += LANES, depth = i_add(depth, job->step))
		job->taken = i_or(job->taken, keep_nearer(job->buffer.depths + at, job->buffer.ids + at,
		                                          depth, job->id, i_all(0)));
	if (last >= 0)
		job->taken =
			i_or(job->taken, keep_nearer(job->buffer.depths + at, job->buffer.ids + at, depth,
		                                 job->id, i_sub(i_all(last), i_lane_numbers())));
}

/* These two return whether the face took a pixel. */

static __attribute__((noinline)) bool fill_spans(const struct depth_buffer *buffer,
                                                 const struct depth_face *face,
                                                 const struct depth_plane *plane, uint32_t id)
{
	struct span_job job = {*buffer,   *plane,  i_ramp(0, plane->dx), i_all(LANES * plane->dx),
	                       i_all(id), i_all(0)};
	const struct screen_point corners[] = {face->corners[0]->at, face->corners[1]->at,
	                                       face->corners[2]->at};
	scan_triangle(corners, buffer->area, fill_span, &job);
	return i_any_negative(job.taken);
}

static ALWAYS_INLINE bool fill_box(const struct depth_buffer *buffer, const struct boxes *boxes,
                                   int lane, uint32_t given_id)
{
	const ints id = i_all(given_id);
	ints down[BOX_PLANES], columns = i_lane_numbers(), taken = i_all(0);
	for (int k = 0; k < BOX_PLANES; k++)
		down[k] = i_all(boxes->dy[k][lane]);
	ptrdiff_t top = boxes->offset[lane], bottom = top + boxes->height[lane] * buffer->stride;
	const ptrdiff_t end = top + boxes->width[lane];
	do {
		ints planes[BOX_PLANES];
		for (int k = 0; k < BOX_PLANES; k++)
			planes[k] = i_add(i_all(boxes->at[k][lane]), i_mul(columns, i_all(boxes->dx[k][lane])));
		ptrdiff_t at = top;
		do {
			taken =
				i_or(taken, keep_nearer(buffer->depths + at, buffer->ids + at, planes[DEPTH_PLANE],
			                            id, i_or(i_or(planes[0], planes[1]), planes[2])));
			for (int k = 0; k < BOX_PLANES; k++)
				planes[k] = i_add(planes[k], down[k]);
		} while ((at += buffer->stride) < bottom);
		columns = i_add(columns, i_all(LANES));
	} while ((top += LANES) < end);
	return i_any_negative(taken);
}

static uint32_t fill_depth(const struct depth_buffer *given, struct facet *facets,
                           uint32_t facet_count, struct depth_face *faces, int count)
{
	const struct depth_buffer buffer = *given;
	for (int i = count; i % LANES; i++)
		faces[i] = (struct depth_face){{faces->corners[0], faces->corners[1], faces->corners[2]}};
	for (int first = 0; first < count; first += LANES) {
		struct boxes boxes;
		set_up_boxes(&boxes, given, faces + first);
		for (uint32_t bits = boxes.filled; bits; bits &= bits - 1) {
			int lane = __builtin_ctz(bits);
			const struct depth_face *face = &faces[first + lane];
			struct facet *facet = &facets[facet_count];
			uint32_t id = face->look | facet_count;
			*facet = (struct facet){face->name,
			                        {boxes.dx[DEPTH_PLANE][lane], boxes.dy[DEPTH_PLANE][lane]}};
			if (!((boxes.wide | boxes.awkward) >> lane & 1)) {
				facet_count += fill_box(&buffer, &boxes, lane, id);
				continue;
			}
			struct depth_plane plane = {boxes.at[DEPTH_PLANE][lane], facet->depth_steps[0],
			                            facet->depth_steps[1]};
			plane.at = depth_plane_at(plane, -boxes.left[lane], -boxes.top[lane]);
			if (boxes.awkward >> lane & 1) {
				plane = depth_plane_of(face->corners);
				*facet = (struct facet){face->name, {plane.dx, plane.dy}};
			}
			facet_count += fill_spans(given, face, &plane, id);
		}
	}
	return facet_count;
}
