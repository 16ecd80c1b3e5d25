#pragma once

/* The kernels that turn a triangle's planes into rows. */

#include "geometry/fill.h"
#include "geometry/lanes.h"

/* Up to three planes along one row. */
struct lines {
	floats at[3], slope[3];
};

static ALWAYS_INLINE struct lines lines_of(const struct gradients *gradients, float down)
{
	quad at = gradients->at + gradients->dy * down;
	return (struct lines){
		{f_spread(at, 0), f_spread(at, 1), f_spread(at, 2)},
		{f_all(gradients->dx[0]), f_all(gradients->dx[1]), f_all(gradients->dx[2])},
	};
}

static ALWAYS_INLINE floats line_at(const struct lines *lines, int index, floats columns)
{
	return f_mul_add(lines->slope[index], columns, lines->at[index]);
}

/* What is not wanted is constant at each call, and the compiler leaves its work out. */
static ALWAYS_INLINE void sweep_some(struct sweep_rows rows, const struct stretch *stretch,
                                     bool positions, int shades, bool body)
{
	int y = stretch->y;
	ptrdiff_t done = 0;
	const struct run *end = stretch->runs + stretch->run_count;
	for (const struct run *run = stretch->runs; run < end; run++) {
		const struct face_planes *planes = run->planes;
		float down = (float)(y - planes->y);
		struct lines mapped = lines_of(&planes->mapped, down);
		struct lines others = lines_of(body ? &planes->body : &planes->shade, down);
		floats columns = f_from_ints(i_add(i_all(run->x - planes->x), i_lane_numbers()));
		ptrdiff_t at = done;
		done += run->count;
		do {
			floats w = f_div(f_all(1), line_at(&mapped, PLANE_Q, columns));
			for (int k = 0; k < shades; k++)
				f_store(rows.values + k * rows.stride + at, line_at(&others, k, columns));
			for (int k = 0; body && k < 3; k++)
				f_store(rows.values + k * rows.stride + at, f_mul(line_at(&others, k, columns), w));
			if (positions)
				i_store(rows.positions + at,
				        position_of(f_mul(line_at(&mapped, PLANE_U, columns), w),
				                    f_mul(line_at(&mapped, PLANE_V, columns), w)));
			columns = f_add(columns, f_all(LANES));
		} while ((at += LANES) < done);
	}
}

static ALWAYS_INLINE void sweep_shades(const struct sweep_rows *rows, const struct stretch *stretch,
                                       int shades)
{
	if (rows->positions)
		sweep_some(*rows, stretch, true, shades, false);
	else if (shades > 0)
		sweep_some(*rows, stretch, false, shades, false);
}

static void sweep(const struct sweep_rows *rows, enum sweep_values values,
                  const struct stretch *stretch)
{
	if (values == SWEEP_BODY)
		sweep_some(*rows, stretch, false, 0, true);
	else if (values == SWEEP_NORMALS)
		sweep_shades(rows, stretch, 3);
	else if (values == SWEEP_LIGHT)
		sweep_shades(rows, stretch, 2);
	else
		sweep_shades(rows, stretch, 0);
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
