#pragma once

/* The kernel that puts vertices on the screen where none needs clipping, with one in each lane. */

#include <string.h>

#include "geometry/kernels/fill.h"
#include "geometry/kernels/lanes.h"

static ALWAYS_INLINE floats transformed(const float row[4], const floats xyz[3])
{
	return f_mul_add(
		xyz[0], f_all(row[0]),
		f_mul_add(xyz[1], f_all(row[1]), f_mul_add(xyz[2], f_all(row[2]), f_all(row[3]))));
}

/* Only the rounding of a model far from its own origin could put a value outside. */
static ALWAYS_INLINE floats kept_within(floats a, float least, float most)
{
	return f_at_most(f_at_least(a, least), most);
}

static void project(struct screen_vertex *restrict out, const float *positions, ptrdiff_t stride,
                    const struct projection_job *given, int count)
{
	/* Added to a number of subpixels, it rounds them into its own lowest bits. */
	const float whole = 0x1.8p23f;
	const struct projection_job job = *given;
	for (int first = 0; first < count; first += LANES) {
		floats xyz[3], members[4];
		for (int axis = 0; axis < 3; axis++)
			xyz[axis] = f_load(positions + axis * stride + first);
		floats q = f_div(f_all(1), kept_within(transformed(job.w, xyz), 1e-9f, 1e9f));
		for (int axis = 0; axis < 2; axis++) {
			float reach = job.centre[axis] + GUARD_PIXELS * SUBPIXELS;
			floats at = f_mul_add(transformed(job.subpixels[axis], xyz), q, f_all(whole));
			members[axis] = f_from_bits(i_sub(f_bits(kept_within(at, whole - reach, whole + reach)),
			                                  f_bits(f_all(whole - job.centre[axis]))));
		}
		members[2] = q;
		members[3] = kept_within(f_mul_add(q, f_all(job.depth_per_q), transformed(job.depth, xyz)),
		                         DEPTH_FARTHEST / 2, 1.5f * DEPTH_FARTHEST + DEPTH_RANGE);
		struct screen_vertex last[LANES], *start = first + LANES <= count ? out + first : last;
		void *to[LANES];
		for (int k = 0; k < LANES; k++)
			to[k] = start + k;
		f_scatter(to, members);
		if (start == last)
			memcpy(out + first, last, (count - first) * sizeof(*out));
	}
}
