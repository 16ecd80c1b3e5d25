#pragma once

/*
 * The kernels that turn facets' planes into rows. Each lane reads its own facet, so small faces
 * fill vectors as well as large ones do.
 */

#include "geometry/kernels/fill.h"
#include "geometry/kernels/lanes.h"

#define PLANES_SHIFT 7

_Static_assert(sizeof(struct face_planes) == 1 << PLANES_SHIFT, "offsets are found by a shift");

/* In bytes. */
static ALWAYS_INLINE ints plane_offsets(ints ids)
{
	return i_left(i_and(ids, i_all(ID_FACET)), PLANES_SHIFT);
}

/* Four words of each lane's facet, given those of the first facet. */
static ALWAYS_INLINE void gather_planes(floats out[4], const void *first,
                                        const uint32_t offsets[LANES])
{
	const void *from[LANES];
	for (int k = 0; k < LANES; k++)
		from[k] = (const char *)first + offsets[k];
	f_gather(out, from);
}

/* The sum of the tangents, each times its half of `amounts`, and times TANGENT_ONE. */
static ALWAYS_INLINE struct vectors along_tangents(const struct face_planes *planes,
                                                   const uint32_t offsets[LANES], ints amounts)
{
	floats members[4];
	gather_planes(members, planes->tangents, offsets);
	for (int axis = 0; axis < 3; axis++)
		members[axis] = f_from_ints(i_dot_halves(f_bits(members[axis]), amounts));
	return v_of(members);
}

/* The planes at one vector of a stretch. */
struct swept {
	int index;
	floats columns;
	ints ids;
	floats values[PLANE_COUNT];
};

typedef void swept_handler(const void *context, const struct swept *swept);

static ALWAYS_INLINE bool sweep_on(struct swept *at, const struct stretch *stretch)
{
	if ((at->index += LANES) >= stretch->count)
		return false;
	at->columns = f_add(at->columns, f_all(LANES));
	at->ids = i_load(stretch->ids + at->index);
	return true;
}

/* The compiler leaves out the work for the values that the handler does not use. */
static ALWAYS_INLINE void sweep_stretch(const struct face_planes *planes, struct stretch stretch,
                                        swept_handler *handle, const void *context)
{
	const floats y = f_all((float)stretch.y);
	struct swept at = {0, f_from_ints(i_add(i_all(stretch.x), i_lane_numbers())),
	                   i_load(stretch.ids)};
	for (;;) {
		uint32_t id = stretch.ids[at.index];
		/* A facet that has two vectors to itself is worth setting up. */
		if (id != stretch.ids[min_int(at.index + 2 * LANES, stretch.count) - 1] ||
		    !i_all_are(at.ids, id)) {
			const float *from[LANES];
			for (int k = 0; k < LANES; k++)
				from[k] = planes[stretch.ids[at.index + k] & ID_FACET].at;
			f_evaluate(at.values, from, at.columns, y);
			handle(context, &at);
			if (!sweep_on(&at, &stretch))
				return;
			continue;
		}
		const struct face_planes *own = &planes[id & ID_FACET];
		floats starts[PLANE_COUNT], steps[PLANE_COUNT];
		for (int k = 0; k < PLANE_COUNT; k++) {
			starts[k] = f_mul_add(f_all(own->dy[k]), y, f_all(own->at[k]));
			steps[k] = f_all(own->dx[k]);
		}
		do {
			for (int k = 0; k < PLANE_COUNT; k++)
				at.values[k] = f_mul_add(steps[k], at.columns, starts[k]);
			handle(context, &at);
			if (!sweep_on(&at, &stretch))
				return;
		} while (i_all_are(at.ids, id));
	}
}

/* A point of a texture, and 1 / q there. */
struct mapped {
	floats uv[2], w;
};

static ALWAYS_INLINE struct mapped divide_by_q(const floats values[3])
{
	floats w = f_div(f_all(1), f_at_least(values[PLANE_Q], 1e-9f));
	return (struct mapped){{f_mul(values[PLANE_U], w), f_mul(values[PLANE_V], w)}, w};
}

/*
 * From the steps in texels across and down the screen. Their mean square blurs slanted faces less,
 * and the longer step, which glTF viewers take, reads fewer texels.
 */
static ALWAYS_INLINE floats level_from(struct mapped at, const floats dx[3], const floats dy[3],
                                       const float texels[2], bool by_longer)
{
	floats squares[] = {f_all(0x1p-30f), f_all(0x1p-30f)};
	for (int axis = 0; axis < 2; axis++) {
		floats scale = f_scale(at.w, texels[axis]);
		for (int k = 0; k < 2; k++) {
			const floats *step = k ? dy : dx;
			floats length = f_mul(f_mul_sub(at.uv[axis], step[PLANE_Q], step[axis]), scale);
			squares[k] = f_mul_add(length, length, squares[k]);
		}
	}
	floats square = by_longer ? f_max(f_abs(squares[0]), f_abs(squares[1]))
	                          : f_abs(f_scale(f_add(squares[0], squares[1]), 0.5f));
	return f_scale(f_rough_log2(f_at_most(square, 0x1p30f)), 0.5f);
}

static ALWAYS_INLINE floats level_at(const struct swept *swept, struct mapped at,
                                     const struct face_planes *planes, const float texels[2],
                                     bool by_longer)
{
	ints varies = f_above(swept->values[PLANE_LEVEL], LEVEL_VARIES / 2);
	if (__builtin_expect(!i_lane_bits(varies), true))
		return swept->values[PLANE_LEVEL];
	uint32_t offsets[LANES];
	floats dx[4], dy[4];
	i_store(offsets, plane_offsets(swept->ids));
	gather_planes(dx, planes->dx, offsets);
	gather_planes(dy, planes->dy, offsets);
	return f_choose(varies, level_from(at, dx, dy, texels, by_longer), swept->values[PLANE_LEVEL]);
}

struct sweep_job {
	struct sweep_rows rows;
	const struct face_planes *planes;
	bool mapped, has_levels;
};

static ALWAYS_INLINE void store_swept(const void *context, const struct swept *swept)
{
	const struct sweep_job *job = context;
	const struct sweep_rows *rows = &job->rows;
	for (int k = 0; k < (rows->has_normals ? 3 : 2); k++)
		f_store(rows->shades + k * rows->stride + swept->index, swept->values[PLANE_SHADE + k]);
	if (!job->mapped)
		return;
	struct mapped at = divide_by_q(swept->values);
	i_store(rows->positions + swept->index, position_of(at.uv[0], at.uv[1]));
	if (job->has_levels)
		f_store(rows->levels + swept->index, level_at(swept, at, job->planes, rows->texels, false));
}

/* The flags are constant at each call. */
static ALWAYS_INLINE void sweep_some(const struct sweep_rows *rows,
                                     const struct face_planes *planes,
                                     const struct stretch *stretch, bool mapped, bool has_levels)
{
	struct sweep_job job = {*rows, planes, mapped, has_levels};
	if (rows->has_normals) {
		job.rows.has_normals = true;
		sweep_stretch(planes, *stretch, store_swept, &job);
	} else {
		job.rows.has_normals = false;
		sweep_stretch(planes, *stretch, store_swept, &job);
	}
}

static void sweep(const struct sweep_rows *rows, const struct face_planes *planes,
                  const struct stretch *stretch)
{
	if (rows->levels)
		sweep_some(rows, planes, stretch, true, true);
	else if (rows->positions)
		sweep_some(rows, planes, stretch, true, false);
	else
		sweep_some(rows, planes, stretch, false, false);
}

struct body_job {
	float *rows;
	ptrdiff_t stride;
};

static ALWAYS_INLINE void store_body(const void *context, const struct swept *swept)
{
	const struct body_job *job = context;
	floats w = f_div(f_all(1), f_at_least(swept->values[BODY_Q], 1e-9f));
	for (int k = 0; k < BODY_Q; k++)
		f_store(job->rows + k * job->stride + swept->index, f_mul(swept->values[k], w));
}

static void sweep_body(float *rows, ptrdiff_t stride, const struct face_planes *bodies,
                       const struct stretch *stretch)
{
	sweep_stretch(bodies, *stretch, store_body, &(struct body_job){rows, stride});
}

static void map_linear(uint32_t *positions, uint32_t u, uint32_t v, uint32_t u_step,
                       uint32_t v_step, int count)
{
	ints us = i_ramp(u, u_step), vs = i_ramp(v, v_step);
	for (int i = 0; i < count; i += LANES) {
		i_store(positions + i, i_or(i_right(us, 16), i_and(vs, i_all(0xffff0000))));
		us = i_add(us, i_all(LANES * u_step));
		vs = i_add(vs, i_all(LANES * v_step));
	}
}
