#pragma once

/* The fill kernels of every tier. A tier includes its own lanes_*.h first. */

#include "geometry/fill.h"

_Static_assert(LANES <= FILL_SLACK, "rows must have room for the last vector");

static ALWAYS_INLINE floats f_scale(floats a, float factor)
{
	return f_mul(a, f_all(factor));
}

/* a times b, plus c; rounded twice. */
static ALWAYS_INLINE floats f_mul_add(floats a, floats b, floats c)
{
	return f_add(f_mul(a, b), c);
}

static ALWAYS_INLINE floats f_positive(floats a)
{
	return f_max(a, f_all(0));
}

static ALWAYS_INLINE floats f_clamp(floats a, float low, float high)
{
	return f_min(f_max(a, f_all(low)), f_all(high));
}

static ALWAYS_INLINE floats f_square(floats a)
{
	return f_mul(a, a);
}

/* From the bits and two Newton steps, since processors' own estimates differ. Good to 5e-6. */
static ALWAYS_INLINE floats f_inverse_root(floats a)
{
	floats root = f_from_bits(i_sub(i_all(0x5f375a86), i_right(f_bits(a), 1)));
	floats half = f_scale(a, 0.5f);
	for (int step = 0; step < 2; step++)
		root = f_mul(root, f_sub(f_all(1.5f), f_mul(f_mul(half, root), root)));
	return root;
}

static ALWAYS_INLINE ints i_ramp(uint32_t start, uint32_t step)
{
	return i_add(i_all(start), i_mul(i_lane_numbers(), i_all(step)));
}

/* Copies of a kernel's arguments, which stores cannot then be feared to change. */
struct depth_job {
	struct depth_buffer buffer;
	struct depth_triangle triangle;
	ints ramp, step, id;
};

static ALWAYS_INLINE void keep_nearer(const struct depth_job *job, ptrdiff_t at, ints depth,
                                      ints inside)
{
	ints held = i_load(job->buffer.depths + at);
	ints nearer = i_and(i_greater(depth, held), inside);
	i_store(job->buffer.depths + at, i_choose(nearer, depth, held));
	i_store(job->buffer.ids + at, i_choose(nearer, job->id, i_load(job->buffer.ids + at)));
}

static ALWAYS_INLINE void fill_depth_span(void *context, int y, int left, int right)
{
	const struct depth_job *job = context;
	ptrdiff_t at = depth_buffer_offset(&job->buffer, left, y);
	ints depth = i_add(i_all(depth_triangle_at(&job->triangle, left, y)), job->ramp);
	for (int count = right - left; count > 0; count -= LANES, at += LANES) {
		keep_nearer(job, at, depth, i_greater(i_all(count), i_lane_numbers()));
		depth = i_add(depth, job->step);
	}
}

static void fill_depth(const struct depth_buffer *buffer, const struct depth_triangle *triangle)
{
	struct depth_job job = {*buffer, *triangle, i_ramp(0, triangle->depth_dx),
	                        i_all(LANES * triangle->depth_dx), i_all(triangle->id)};
	scan_triangle(triangle->corners, buffer->area, fill_depth_span, &job);
}

static int find_changes(int *changes, const uint32_t *ids, int count)
{
	int found = 0;
	for (int start = 1; start < count; start += 64) {
		int length = min_int(count - start, 64);
		uint64_t bits = 0;
		for (int i = 0; i < length; i += LANES)
			bits |= (uint64_t)i_differences(i_load(ids + start + i), i_load(ids + start + i - 1))
			        << i;
		for (bits &= UINT64_MAX >> (64 - length); bits; bits &= bits - 1)
			changes[found++] = start + __builtin_ctzll(bits);
	}
	return found;
}

/* How far the first pixels of a run are from its planes' own. */
static ALWAYS_INLINE floats run_columns(const struct run *run)
{
	return f_from_ints(i_add(i_all(run->x - run->planes->x), i_lane_numbers()));
}

/* A plane along one row. */
struct line {
	floats at, slope;
};

static ALWAYS_INLINE struct line line_of(const struct planes *planes, int plane, int y)
{
	return (struct line){f_all(plane_in_row(planes, plane, y)), f_all(planes->dx[plane])};
}

static ALWAYS_INLINE floats line_at(struct line line, floats columns)
{
	return f_mul_add(line.slope, columns, line.at);
}

static ALWAYS_INLINE ints position_of(floats u, floats v)
{
	return i_or(i_and(f_truncate(f_clamp(u, 0, 0x1p30f)), i_all(0xffff)),
	            i_left(f_truncate(f_clamp(v, 0, 0x1p30f)), 16));
}

static void map_exact(uint32_t *positions, const struct stretch *stretch)
{
	int y = stretch->y;
	const struct run *end = stretch->runs + stretch->run_count;
	for (const struct run *run = stretch->runs; run < end; run++) {
		const struct planes *planes = run->planes;
		struct line u = line_of(planes, PLANE_U, y), v = line_of(planes, PLANE_V, y);
		struct line q = line_of(planes, PLANE_Q, y);
		floats columns = run_columns(run), least_q = f_all(planes->least_q);
		int count = run->count;
		for (int i = 0; i < count; i += LANES) {
			floats w = f_div(f_all(1), f_max(line_at(q, columns), least_q));
			i_store(positions + i,
			        position_of(f_mul(line_at(u, columns), w), f_mul(line_at(v, columns), w)));
			columns = f_add(columns, f_all(LANES));
		}
		positions += count;
	}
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

static ALWAYS_INLINE void interpolate_few(float *rows, ptrdiff_t stride, int first, int plane_count,
                                          const struct stretch *stretch)
{
	int y = stretch->y;
	const struct run *end = stretch->runs + stretch->run_count;
	for (const struct run *run = stretch->runs; run < end; run++) {
		struct line lines[3];
		for (int k = 0; k < plane_count; k++)
			lines[k] = line_of(run->planes, first + k, y);
		floats columns = run_columns(run);
		int count = run->count;
		for (int i = 0; i < count; i += LANES) {
			for (int k = 0; k < plane_count; k++)
				f_store(rows + k * stride + i, line_at(lines[k], columns));
			columns = f_add(columns, f_all(LANES));
		}
		rows += count;
	}
}

static void interpolate(float *rows, ptrdiff_t stride, enum plane first, int plane_count,
                        const struct stretch *stretch)
{
	if (plane_count == 1)
		interpolate_few(rows, stride, first, 1, stretch);
	else if (plane_count == 2)
		interpolate_few(rows, stride, first, 2, stretch);
	else
		interpolate_few(rows, stride, first, 3, stretch);
}

struct vectors {
	floats x, y, z;
};

static ALWAYS_INLINE struct vectors v_all(const float xyz[3])
{
	return (struct vectors){f_all(xyz[0]), f_all(xyz[1]), f_all(xyz[2])};
}

static ALWAYS_INLINE floats v_dot(struct vectors a, struct vectors b)
{
	return f_mul_add(a.x, b.x, f_mul_add(a.y, b.y, f_mul(a.z, b.z)));
}

static ALWAYS_INLINE struct vectors v_unit(struct vectors a)
{
	floats scale = f_inverse_root(f_add(v_dot(a, a), f_all(1e-20f)));
	return (struct vectors){f_mul(a.x, scale), f_mul(a.y, scale), f_mul(a.z, scale)};
}

struct glance {
	struct vectors normal, mirrored; /* the second is the way to the eye, reflected */
	floats facing;
};

static ALWAYS_INLINE struct glance glance_at(const struct surface_rows *surface, int i)
{
	struct vectors normal =
		v_unit((struct vectors){f_load(surface->normal[0] + i), f_load(surface->normal[1] + i),
	                            f_load(surface->normal[2] + i)});
	struct vectors eye = v_unit(
		(struct vectors){f_load(surface->to_eye[0] + i), f_load(surface->to_eye[1] + i), f_all(1)});
	floats facing = v_dot(normal, eye), twice = f_add(facing, facing);
	struct vectors mirrored = {f_sub(f_mul(twice, normal.x), eye.x),
	                           f_sub(f_mul(twice, normal.y), eye.y),
	                           f_sub(f_mul(twice, normal.z), eye.z)};
	return (struct glance){normal, mirrored, facing};
}

/* Close to the cosine to the power of `exponent`. The floor keeps denormals away. */
static ALWAYS_INLINE floats highlight(floats cosine, float exponent)
{
	floats base = f_mul_add(cosine, f_all(exponent / 8), f_all(1 - exponent / 8));
	return f_square(f_square(f_square(f_max(base, f_all(0x1p-6f)))));
}

static void light(float *diffuse, float *gloss, const struct surface_rows *surface,
                  const struct light_rig *given_rig, struct sheen sheen, int count)
{
	const struct surface_rows rows = *surface;
	const struct light_rig rig = *given_rig;
	for (int i = 0; i < count; i += LANES) {
		struct glance at = glance_at(&rows, i);

		/* A broad lamp reaches a little past the terminator; the curve stands in for gamma. */
		floats key =
			f_positive(f_mul_add(v_dot(at.normal, v_all(rig.key)), f_all(0.85f), f_all(0.15f)));
		floats lit =
			f_mul(key, f_mul_add(key, f_all(-0.3f * rig.key_power), f_all(1.3f * rig.key_power)));
		floats fill = f_positive(v_dot(at.normal, v_all(rig.fill)));
		floats ambient = f_mul_add(at.normal.y, f_all(rig.sky), f_all(rig.ambient));
		floats rim = f_mul(f_square(f_sub(f_all(1), f_positive(at.facing))),
		                   f_positive(v_dot(at.normal, v_all(rig.rim))));
		f_store(diffuse + i,
		        f_add(f_add(lit, rim), f_mul_add(fill, f_all(rig.fill_power), ambient)));

		floats toward_key = v_dot(at.mirrored, v_all(rig.key));
		floats haze = f_scale(f_square(f_square(f_positive(toward_key))), 0.12f);
		floats shine = f_mul(f_add(highlight(toward_key, sheen.shininess), haze),
		                     f_min(f_scale(key, 3), f_all(1)));
		shine = f_mul_add(highlight(v_dot(at.mirrored, v_all(rig.fill)), sheen.shininess),
		                  f_all(rig.fill_power), shine);
		f_store(gloss + i, f_mul_add(shine, f_all(sheen.gloss), f_scale(rim, 0.55f)));
	}
}

static void reflect(uint32_t *positions, const struct surface_rows *surface, int count)
{
	/* Just inside the picture's edge, so that filtering does not wrap round. */
	const float middle = 0x1p15f, radius = 0.99f * middle;
	const struct surface_rows rows = *surface;
	for (int i = 0; i < count; i += LANES) {
		struct vectors ray = glance_at(&rows, i).mirrored;
		struct vectors ball = v_unit((struct vectors){ray.x, ray.y, f_add(ray.z, f_all(1))});
		i_store(positions + i, position_of(f_mul_add(ball.x, f_all(radius), f_all(middle)),
		                                   f_mul_add(ball.y, f_all(-radius), f_all(middle))));
	}
}

static void apply_light(uint32_t *out, const uint32_t *colors, const float *diffuse,
                        const float *gloss, const struct tint *given_tint, int count)
{
	const struct tint tint = *given_tint;
	for (int i = 0; i < count; i += LANES) {
		floats lit = f_positive(f_load(diffuse + i)), shine = f_positive(f_load(gloss + i));
		ints color = i_load(colors + i), pixel = i_all(0xff000000);
		for (int channel = 0; channel < 3; channel++) {
			floats own = f_from_ints(i_and(i_right(color, 8 * channel), i_all(0xff)));
			floats factor = f_mul_add(lit, f_all(tint.lit[channel]), f_all(tint.shadow[channel]));
			floats value = f_mul_add(own, factor, f_scale(shine, tint.shine[channel]));
			pixel = i_or(pixel, i_left(f_truncate(f_min(value, f_all(255))), 8 * channel));
		}
		i_store(out + i, pixel);
	}
}

#define FILL_KERNELS                                                                              \
	{                                                                                             \
		.fill_depth = fill_depth, .find_changes = find_changes, .map_exact = map_exact,           \
		.map_linear = map_linear, .interpolate = interpolate, .light = light, .reflect = reflect, \
		.apply_light = apply_light,                                                               \
	}
