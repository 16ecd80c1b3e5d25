#pragma once

/* The kernels that find how triangles lie on the screen, with one in each lane. */

#include "geometry/kernels/fill.h"
#include "geometry/kernels/triangle_lanes.h"

/* Shorter creases lie so close together that smoothing them would only blur. */
#define LEAST_CREASE_SUBPIXELS (3 * SUBPIXELS)

static ALWAYS_INLINE struct triangles
gather_triangles(const struct screen_vertex *vertices,
                 const struct mesh_triangle *const each[LANES])
{
	struct triangles triangles;
	for (int corner = 0; corner < 3; corner++) {
		const void *from[LANES];
		for (int k = 0; k < LANES; k++)
			from[k] = &vertices[each[k]->corners[corner]];
		gather_corner(&triangles, corner, from);
	}
	return triangles;
}

static ALWAYS_INLINE ints facings_of(const struct triangles *triangles)
{
	ints area = f_bits(sides_of(triangles).area);
	return i_choose(i_is_zero(i_left(area, 1)), i_all(FACING_EDGE_ON), i_right(area, 31));
}

static void find_facings(uint8_t *restrict facings, const struct screen_vertex *vertices,
                         const struct mesh_triangle *triangles, int count)
{
	_Static_assert(FACING_COUNTER_CLOCKWISE == 1, "it is the sign of the area");
	enum {
		RUN = 256
	};
	for (; count > 0; count -= RUN, triangles += RUN, facings += RUN) {
		uint32_t words[RUN];
		int some = min_int(count, RUN);
		for (int first = 0; first < some; first += LANES) {
			const struct mesh_triangle *each[LANES];
			for (int k = 0; k < LANES; k++)
				each[k] = &triangles[min_int(first + k, some - 1)];
			struct triangles gathered = gather_triangles(vertices, each);
			i_store(words + first, facings_of(&gathered));
		}
		for (int i = 0; i < some; i++)
			facings[i] = (uint8_t)words[i];
	}
}

static ALWAYS_INLINE ints i_distance(ints a, ints b)
{
	return i_sub(i_max(a, b), i_min(a, b));
}

/* A bit for each edge where the surface ends, creases or turns away from the viewer. */
static ALWAYS_INLINE ints find_outlines(const struct bin_job *job,
                                        const struct triangles *triangles,
                                        const struct mesh_triangle *const each[LANES], ints facing)
{
	const void *from[LANES];
	uint32_t beyond[3][LANES];
	floats members[4];
	for (int k = 0; k < LANES; k++) {
		from[k] = &each[k]->corners[2];
		for (int edge = 0; edge < 3; edge++)
			beyond[edge][k] = job->facings[each[k]->edges[edge] & EDGE_NEIGHBOUR];
	}
	f_gather(members, from);
	/* Of the two faces at a turn, one smooths it. */
	const ints front = i_all(FACING_COUNTER_CLOCKWISE);
	ints shows_back =
		i_is_zero(i_or(i_all(job->culls_back),
	                   i_and(f_bits(members[1]), i_all(job->culls_shells ? EDGE_SHELL : 0))));
	ints leaves_turns = i_and(shows_back, i_is_zero(i_and(facing, front))), outlines = i_all(0);
	for (int edge = 0; edge < 3; edge++) {
		int next = (edge + 1) % 3;
		ints flags = f_bits(members[1 + edge]), other = i_load(beyond[edge]);
		ints goes_on =
			i_is_zero(i_or(i_and(flags, i_all(EDGE_OPEN)), i_and(other, i_all(FACING_CLIPPED))));
		ints same_side = i_equal(i_and(other, front), i_and(facing, front));
		ints length = i_add(i_distance(triangles->x[edge], triangles->x[next]),
		                    i_distance(triangles->y[edge], triangles->y[next]));
		ints smooth = i_or(i_is_zero(i_and(flags, i_all(job->creases))),
		                   i_greater(i_all(LEAST_CREASE_SUBPIXELS), length));
		outlines =
			i_or(outlines, i_and_not(i_all(1u << edge),
		                             i_and(goes_on, i_choose(same_side, smooth, leaves_turns))));
	}
	return outlines;
}

/* The two ends as halves of a word. Sets the lanes of `empty` where nothing is left. */
static ALWAYS_INLINE ints reached(struct extents extents, int margin, int start, int end,
                                  ints *empty)
{
	extents =
		(struct extents){i_sub(extents.start, i_all(margin)), i_add(extents.end, i_all(margin))};
	extents = extents_within(extents, i_all(start), i_all(end));
	*empty = i_or(*empty, i_greater(i_all(1), extents_length(extents)));
	return i_join_halves(extents.start, extents.end);
}

static void measure_faces(struct face_measures *restrict out, const struct bin_job *given,
                          const uint16_t *faces, int count)
{
	const struct bin_job job = *given;
	for (int first = 0; first < count; first += LANES) {
		const struct mesh_triangle *each[LANES];
		for (int k = 0; k < LANES; k++)
			each[k] = &job.triangles[faces[first + k]];
		struct triangles triangles = gather_triangles(job.vertices, each);
		struct extents columns = extents_of(triangles.x), rows = extents_of(triangles.y);
		ints facing = facings_of(&triangles), empty = i_all(0);
		ints covers = i_greater(i_min(extents_length(columns), extents_length(rows)), i_all(0));
		ints flags =
			i_and_not(i_and(covers, i_all(ENTRY_FILLS)), i_equal(facing, i_all(FACING_EDGE_ON)));
		if (job.outlines)
			flags = i_or(
				flags, i_left(find_outlines(&job, &triangles, each, facing), ENTRY_OUTLINE_SHIFT));
		i_store(out->columns + first,
		        reached(columns, job.outlines, job.reach.x, rect_right(job.reach), &empty));
		i_store(out->rows + first,
		        reached(rows, job.outlines, job.reach.y, rect_bottom(job.reach), &empty));

		floats depth = f_max(f_max(triangles.depth[0], triangles.depth[1]), triangles.depth[2]);
		ints nearness = i_right_signed(
			f_truncate(f_add(depth, f_all(DEPTH_SLACK - DEPTH_FARTHEST))), NEARNESS_SHIFT);
		nearness = i_min(i_max(nearness, i_all(job.least_nearness)), i_all(MOST_NEARNESS));
		i_store(out->values + first, i_and_not(i_or(flags, i_left(nearness, ENTRY_NEARNESS_SHIFT)),
		                                       i_or(empty, i_is_zero(flags))));
	}
}
