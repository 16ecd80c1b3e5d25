#pragma once

/* From a triangle's planes to rows, and from a material's maps to its colours and factors. */

#include "geometry/lanes.h"
#include "geometry/pbr.h"

#define MAP_LEVELS 8
/* What a fetched channel of 255 comes to. */
#define FULL_CHANNEL (255.0f * 256)

/* Good to 0.09, since a float's bits are nearly its logarithm. */
static ALWAYS_INLINE floats f_rough_log2(floats a)
{
	return f_mul_add(f_from_ints(f_bits(a)), f_all(0x1p-23f), f_all(-127));
}

static ALWAYS_INLINE floats plane_at(quad at, quad dx, int index, floats columns)
{
	return f_mul_add(f_spread(dx, index), columns, f_spread(at, index));
}

/* From the mean square of the steps in texels, which blurs slanted faces less than the longest. */
static ALWAYS_INLINE floats varying_level(const struct pbr_planes *planes, const floats uv[2],
                                          floats q)
{
	const struct gradients *mapped = &planes->mapped;
	floats w = f_div(f_all(1), f_at_least(q, 1e-9f)), sum = f_all(1e-9f);
	for (int axis = 0; axis < 2; axis++) {
		floats at = f_mul(uv[axis], w);
		floats across = f_sub(f_all(mapped->dx[axis]), f_scale(at, mapped->dx[PLANE_Q]));
		floats down = f_sub(f_all(mapped->dy[axis]), f_scale(at, mapped->dy[PLANE_Q]));
		floats size = f_scale(w, planes->texels[axis]);
		sum = f_mul_add(f_add(f_square(across), f_square(down)), f_square(size), sum);
	}
	return f_scale(f_rough_log2(f_scale(sum, 0.5f)), 0.5f);
}

/* Between two levels of detail, pixels take one or the other in a pattern: one fetch, no seam. */
static const float level_dither[2][2 + FILL_SLACK] = {
	{-0.21f, 0.07f, -0.21f, 0.07f, -0.21f, 0.07f, -0.21f, 0.07f, -0.21f, 0.07f},
	{0.21f, -0.07f, 0.21f, -0.07f, 0.21f, -0.07f, 0.21f, -0.07f, 0.21f, -0.07f},
};

static void sweep_points(struct pbr_points *restrict points, const struct pbr_job *given,
                         const struct pbr_run *runs, int run_count)
{
	const bool has_body = given->has_body, has_tangents = given->has_tangents;
	const bool has_second_uv = given->has_second_uv;
	const float eye_x = given->eye_at[0], eye_y = given->eye_at[1], eye_step = given->eye_step;
	int done = 0;
	for (const struct pbr_run *run = runs; run < runs + run_count; run++) {
		const struct pbr_planes *restrict planes = run->planes;
		float down = (float)(run->y - planes->y);
		quad mapped = planes->mapped.at + planes->mapped.dy * down;
		quad shade = planes->shade.at + planes->shade.dy * down;
		int i = done, x = run->x;
		done += run->count;
		do {
			floats canvas = f_from_ints(i_add(i_all(x), i_lane_numbers()));
			floats columns = f_sub(canvas, f_all((float)planes->x));
			floats uv[] = {plane_at(mapped, planes->mapped.dx, PLANE_U, columns),
			               plane_at(mapped, planes->mapped.dx, PLANE_V, columns)};
			floats q = plane_at(mapped, planes->mapped.dx, PLANE_Q, columns);
			floats level =
				planes->texels[0] > 0 ? varying_level(planes, uv, q) : f_all(planes->tangent[3]);
			f_store(points->uv[0] + i, uv[0]);
			f_store(points->uv[1] + i, uv[1]);
			f_store(points->q + i, q);
			f_store(points->detail + i, f_add(level, f_load(level_dither[run->y & 1] + (x & 1))));
			for (int k = 0; k < 3; k++)
				f_store(points->normal[k] + i, plane_at(shade, planes->shade.dx, k, columns));
			f_store(points->to_eye[0] + i, f_mul_add(canvas, f_all(eye_step), f_all(eye_x)));
			f_store(points->to_eye[1] + i, f_all(eye_y - (float)run->y * eye_step));
			f_store(points->least_roughness + i, f_all(planes->bitangent[3]));
			for (int k = 0; has_tangents && k < 3; k++) {
				f_store(points->tangent[k] + i, f_all(planes->tangent[k]));
				f_store(points->bitangent[k] + i, f_all(planes->bitangent[k]));
			}
			for (int k = 0; has_body && k < 4; k++)
				f_store(points->color[k] + i, plane_at(planes->body.at + planes->body.dy * down,
				                                       planes->body.dx, k, columns));
			if (has_second_uv) {
				f_store(points->second_uv[0] + i, plane_at(mapped, planes->mapped.dx, 3, columns));
				f_store(points->second_uv[1] + i, plane_at(shade, planes->shade.dx, 3, columns));
			}
			x += LANES;
		} while ((i += LANES) < done);
	}

	for (int i = 0; i < done; i += LANES) {
		floats w = f_div(f_all(1), f_at_least(f_load(points->q + i), 1e-9f));
		for (int k = 0; k < 2; k++)
			f_store(points->uv[k] + i, f_mul(f_load(points->uv[k] + i), w));
		for (int k = 0; has_second_uv && k < 2; k++)
			f_store(points->second_uv[k] + i, f_mul(f_load(points->second_uv[k] + i), w));
		for (int k = 0; has_body && k < 4; k++)
			f_store(points->color[k] + i, f_mul(f_load(points->color[k] + i), w));
	}
}

/* `x` and `y` are in 256ths of a texel, and within the picture that starts at `start`. */
static ALWAYS_INLINE void aim_fetch(struct pbr_points *points, int i, ints start, ints stride,
                                    ints x, ints y)
{
	ints upper = i_add(i_add(start, i_right(x, 8)), i_mul(i_right(y, 8), stride));
	i_store(points->upper + i, upper);
	i_store(points->lower + i, i_add(upper, stride));
	i_store(points->fractions + i, i_and(i_join_halves(x, y), i_all(0x00ff00ff)));
}

/* The four weights come to 256, so two channels fit a lane and keep eight bits of fraction. */
static void fetch_texels(struct pbr_points *restrict points, const uint32_t *texels, int count)
{
	const ints pair = i_all(0x00ff00ff);
	for (int i = 0; i < count; i += LANES) {
		ints corners[4], fractions = i_load(points->fractions + i);
		i_fetch_pairs(texels, points->upper + i, &corners[0], &corners[1]);
		i_fetch_pairs(texels, points->lower + i, &corners[2], &corners[3]);
		ints x = i_and(fractions, i_all(0xff)), y = i_right(fractions, 16);
		ints both = i_right(i_add(i_mul(x, y), i_all(128)), 8);
		ints weights[] = {i_sub(i_add(i_all(256), both), i_add(x, y)), i_sub(x, both),
		                  i_sub(y, both), both};
		ints even = i_all(0), odd = i_all(0);
		for (int k = 0; k < 4; k++) {
			even = i_add(even, i_mul(i_and(corners[k], pair), weights[k]));
			odd = i_add(odd, i_mul(i_and(i_right(corners[k], 8), pair), weights[k]));
		}
		i_store(points->even + i, even);
		i_store(points->odd + i, odd);
	}
}

/* Red, green, blue or alpha of what was fetched, up to FULL_CHANNEL. */
static ALWAYS_INLINE floats fetched(const struct pbr_points *points, int i, int channel)
{
	ints pair = i_load((channel % 2 ? points->odd : points->even) + i);
	return f_from_ints(channel % 3 == 0 ? i_right(pair, 16) : i_and(pair, i_all(0xffff)));
}

static ALWAYS_INLINE floats f_nearest_whole(floats a)
{
	return f_sub(f_add(a, f_all(0x1.8p23f)), f_all(0x1.8p23f));
}

/* In 256ths of a texel from the first one's centre. */
static ALWAYS_INLINE ints wrap_coordinate(floats at, enum map_wrap wrap, bool snaps, ints nearest,
                                          ints size)
{
	if (wrap == WRAP_REPEAT)
		at = f_sub(at, f_nearest_whole(f_sub(at, f_all(0.5f))));
	else if (wrap == WRAP_MIRROR)
		at = f_abs(f_sub(at, f_scale(f_nearest_whole(f_scale(at, 0.5f)), 2)));
	ints span = i_left(size, 8), last = i_sub(span, i_all(256));
	ints fixed = f_truncate(f_mul(f_share(at), f_from_ints(span)));
	if (snaps)
		fixed =
			i_choose(nearest, i_or(i_min(i_and(fixed, i_all(~0xffu)), last), i_all(128)), fixed);
	fixed = i_sub(fixed, i_all(128));
	return wrap == WRAP_REPEAT ? i_add(fixed, i_and(i_greater(i_all(0), fixed), span))
	                           : i_min(i_max(fixed, i_all(0)), last);
}

static void unpremultiply(struct pbr_points *restrict points, int count)
{
	for (int i = 0; i < count; i += LANES) {
		floats alpha = fetched(points, i, 3);
		floats gain = f_div(f_all(FULL_CHANNEL), f_at_least(alpha, 1));
		ints rgb[3];
		for (int k = 0; k < 3; k++)
			rgb[k] = f_truncate(f_at_most(f_mul(fetched(points, i, k), gain), FULL_CHANNEL));
		i_store(points->even + i, i_join_halves(rgb[2], rgb[0]));
		i_store(points->odd + i, i_join_halves(rgb[1], f_truncate(alpha)));
	}
}

static bool is_identity(const float transform[2][3])
{
	return transform[0][0] == 1 && transform[0][1] == 0 && transform[0][2] == 0 &&
	       transform[1][0] == 0 && transform[1][1] == 1 && transform[1][2] == 0;
}

/* Returns whether the material has that map. */
static bool sample_map(struct pbr_points *restrict points, const struct pbr_job *job,
                       enum map_kind kind, int count)
{
	const struct texture *texture = job->material->maps[kind].texture;
	if (!texture)
		return false;
	const struct map_sampler sampler = job->material->maps[kind].sampler;
	uint32_t widths[MAP_LEVELS] = {0}, heights[MAP_LEVELS] = {0}, starts[MAP_LEVELS] = {0};
	uint32_t strides[MAP_LEVELS] = {0};
	int level_count = job->filter == FILTER_MIPMAP && !sampler.second_uv
	                      ? min_int(texture->level_count, MAP_LEVELS)
	                      : 1;
	for (int k = 0; k < level_count; k++) {
		widths[k] = texture->levels[k].width;
		heights[k] = texture->levels[k].height;
		strides[k] = texture->levels[k].stride;
		starts[k] = texture->levels[k].pixels - texture->levels[0].pixels;
	}
	const float(*uv)[PBR_ROW] = sampler.second_uv ? points->second_uv : points->uv;
	const bool moved = !is_identity(sampler.transform);
	const bool snaps = sampler.nearest || job->filter == FILTER_NEAREST;
	/* A sampler's own wish holds only where its texels are larger than pixels. */
	const ints always = i_all(job->filter == FILTER_NEAREST ? UINT32_MAX : 0);
	const float offset = job->level_offsets[kind] + 0.5f, last_level = (float)level_count - 1;
	for (int i = 0; i < count; i += LANES) {
		floats u = f_load(uv[0] + i), v = f_load(uv[1] + i), at[] = {u, v};
		for (int k = 0; moved && k < 2; k++)
			at[k] = f_add(
				f_add(f_scale(u, sampler.transform[k][0]), f_scale(v, sampler.transform[k][1])),
				f_all(sampler.transform[k][2]));
		floats detail = f_add(f_load(points->detail + i), f_all(offset));
		ints nearest = i_or(always, i_greater(i_all(0), f_bits(detail)));
		ints level = f_truncate(f_at_most(f_positive(detail), last_level));
		ints width = i_look_up(widths, level), height = i_look_up(heights, level);
		aim_fetch(points, i, i_look_up(starts, level), i_look_up(strides, level),
		          wrap_coordinate(at[0], sampler.wrap[0], snaps, nearest, width),
		          wrap_coordinate(at[1], sampler.wrap[1], snaps, nearest, height));
	}
	/* A map is far larger than the cache. Asked for all at once, its texels arrive together. */
	const uint32_t *texels = texture->levels[0].pixels;
	for (int i = 0; i < count; i += 2) {
		__builtin_prefetch(texels + points->upper[i]);
		__builtin_prefetch(texels + points->lower[i]);
	}
	fetch_texels(points, texels, count);
	if (!job->material->maps[kind].opaque)
		unpremultiply(points, count);
	return true;
}

/* From 0 to 1. The polynomial is within a sixth of a level of the sRGB curve. */
static ALWAYS_INLINE floats f_srgb_to_linear(floats a)
{
	floats square = f_square(a);
	floats low = f_mul_add(a, f_all(0.02648079f), f_all(0.00114243f));
	floats high =
		f_mul_add(square, f_all(-0.10912f), f_mul_add(a, f_all(0.51176148f), f_all(0.56972981f)));
	return f_choose(f_above(a, 0.04045f), f_mul_add(high, square, low), f_scale(a, 1 / 12.92f));
}

static ALWAYS_INLINE floats fetched_light(const struct pbr_points *points, int i, int channel)
{
	return f_srgb_to_linear(f_scale(fetched(points, i, channel), 1 / FULL_CHANNEL));
}

static void paint_points(struct pbr_points *restrict points, const struct pbr_job *job, int count)
{
	const bool mapped = sample_map(points, job, MAP_COLOR, count), has_body = job->has_body;
	const bool is_decal = job->material->is_decal;
	const float factors[] = {job->color[0], job->color[1], job->color[2], job->alpha};
	for (int i = 0; i < count; i += LANES) {
		floats color[4];
		for (int k = 0; k < 4; k++)
			color[k] = has_body ? f_scale(f_share(f_load(points->color[k] + i)), factors[k])
			                    : f_all(factors[k]);
		if (mapped) {
			floats alpha = f_scale(fetched(points, i, 3), 1 / FULL_CHANNEL);
			for (int k = 0; k < 3; k++) {
				floats texel = fetched_light(points, i, k);
				color[k] = is_decal ? f_mix(color[k], texel, alpha) : f_mul(color[k], texel);
			}
			color[3] = is_decal ? color[3] : f_mul(color[3], alpha);
		}
		for (int k = 0; k < 4; k++)
			f_store(points->color[k] + i, color[k]);
	}
}
