#pragma once

/* From facets' planes to rows of points, and from a material's maps to its colours. */

#include "geometry/kernels/pbr.h"
#include "geometry/kernels/sweep_lanes.h"

/* Fetches place a pixel to this many bits between texels. */
#define SUBTEXEL_BITS 7
#define SUBTEXELS (1 << SUBTEXEL_BITS)
/* What a fetched channel of 255 comes to. */
#define FULL_CHANNEL (255.0f * SUBTEXELS)
/* A plain map's coordinates have this many bits of fraction, so that they wrap by overflowing. */
#define PERIOD_BITS 18

struct point_job {
	struct pbr_points *points;
	int first;
	bool has_maps;
	const struct face_planes *planes;
	const float *texels, *dither;
	struct vectors eye_at, eye_dx;
};

static ALWAYS_INLINE void store_point(const void *context, const struct swept *swept)
{
	const struct point_job *job = context;
	struct pbr_points *points = job->points;
	ptrdiff_t i = job->first + swept->index;
	v_store(points->normal[0] + i, PBR_ROW, v_unit(v_of(swept->values + PLANE_SHADE)));
	v_store(points->eye[0] + i, PBR_ROW, v_scale_add(job->eye_dx, swept->columns, job->eye_at));
	f_store(points->least_roughness + i, swept->values[PLANE_LEAST]);
	if (!job->has_maps)
		return;
	struct mapped at = divide_by_q(swept->values);
	for (int k = 0; k < 2; k++)
		f_store(points->uv[k] + i, at.uv[k]);
	f_store(points->detail + i, f_add(level_at(swept, at, job->planes, job->texels, true),
	                                  f_load(job->dither + (LANES < 2 ? swept->index & 1 : 0))));
	i_store(points->offsets + i, plane_offsets(swept->ids));
}

static ALWAYS_INLINE void sweep_some_points(struct pbr_points *points, const struct pbr_job *job,
                                            const struct stretch *stretches, int count,
                                            bool has_maps)
{
	/*
	 * Between two levels of detail, pixels take one or the other in a pattern: one fetch, no seam.
	 */
#define FIVE_TIMES(...)                                                 \
	{                                                                   \
		__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__ \
	}
	static const float dither[2][10] = {FIVE_TIMES(0.21f, -0.21f), FIVE_TIMES(-0.07f, 0.07f)};
#undef FIVE_TIMES
	struct point_job own = {
		.points = points,
		.has_maps = has_maps,
		.planes = job->planes,
		.texels = job->texels,
		.eye_dx = v_all(job->eye_dx),
	};
	for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++) {
		own.dither = dither[stretch->y & 1] + (stretch->x & 1);
		own.eye_at = v_scale_add(v_all(job->eye_dy), f_all((float)stretch->y), v_all(job->eye_at));
		sweep_stretch(own.planes, *stretch, store_point, &own);
		if (job->has_body || job->has_second_uv)
			sweep_body(points->body[0] + own.first, PBR_ROW, job->bodies, stretch);
		own.first += stretch->count;
	}
	/* The last vector may reach past what was swept, where a stale offset would be followed. */
	i_store(points->offsets + own.first, i_all(0));
}

static void sweep_points(struct pbr_points *points, const struct pbr_job *job,
                         const struct stretch *stretches, int count)
{
	points->layout = NULL;
	if (job->has_maps)
		sweep_some_points(points, job, stretches, count, true);
	else
		sweep_some_points(points, job, stretches, count, false);
}

/* `x` and `y` are in subtexels, and within the picture that starts at `start`. */
static ALWAYS_INLINE void aim_fetch(struct fetch_rows *rows, int i, ints start, ints stride, ints x,
                                    ints y)
{
	ints upper = i_add(i_add(start, i_right(x, SUBTEXEL_BITS)),
	                   i_mul_small(i_right(y, SUBTEXEL_BITS), stride));
	i_store(rows->upper + i, upper);
	i_store(rows->lower + i, i_add(upper, stride));
	x = i_and(x, i_all(SUBTEXELS - 1));
	y = i_and(y, i_all(SUBTEXELS - 1));
	/* Each row's weight, less the right texel's in the low byte, and that in the next. */
	ints both = i_right(i_add(i_mul_small(x, y), i_all(SUBTEXELS / 2)), SUBTEXEL_BITS);
	ints rights = i_join_halves(i_sub(x, both), both),
		 totals = i_join_halves(i_sub(i_all(SUBTEXELS), y), y);
	i_store(rows->weights + i, i_add(totals, i_mul_halves(rights, i_all(0x00ff00ff))));
}

/* The lower row is given apart, so that a picture with one stride needs one set of offsets. */
static ALWAYS_INLINE void fetch_texels(struct pbr_points *points, const struct fetch_rows *rows,
                                       const uint32_t *texels, const uint32_t *below,
                                       const uint32_t *lower, int count)
{
	for (int i = 0; i < count; i += LANES) {
		ints pairs[2];
		i_fetch_blend(pairs, texels, rows->upper + i, below, lower + i, i_load(rows->weights + i));
		for (int k = 0; k < 2; k++)
			i_store(points->fetched[k] + i, pairs[k]);
	}
}

/* Red, green, blue or alpha of what was fetched, up to FULL_CHANNEL. */
static ALWAYS_INLINE floats fetched(const struct pbr_points *points, int i, int channel)
{
	ints pair = i_load(points->fetched[channel % 3 == 0] + i);
	return f_from_ints(channel % 2 ? i_right(pair, 16) : i_and(pair, i_all(0xffff)));
}

static ALWAYS_INLINE floats fetched_light(const struct pbr_points *points, int i, int channel)
{
	return f_srgb_to_linear(fetched(points, i, channel), SUBTEXELS);
}

static ALWAYS_INLINE floats f_nearest_whole(floats a)
{
	return f_sub(f_add(a, f_all(0x1.8p23f)), f_all(0x1.8p23f));
}

/* In subtexels from the first texel's centre. */
static ALWAYS_INLINE ints wrap_coordinate(floats at, enum map_wrap wrap, bool snaps, ints nearest,
                                          ints size)
{
	if (wrap == WRAP_REPEAT)
		at = f_sub(at, f_nearest_whole(f_sub(at, f_all(0.5f))));
	else if (wrap == WRAP_MIRROR)
		at = f_abs(f_sub(at, f_scale(f_nearest_whole(f_scale(at, 0.5f)), 2)));
	const ints half = i_all(SUBTEXELS / 2);
	ints span = i_left(size, SUBTEXEL_BITS), last = i_sub(span, i_all(SUBTEXELS));
	ints fixed = f_truncate(f_mul(f_share(at), f_from_ints(span)));
	if (snaps)
		fixed = i_choose(nearest, i_or(i_min(i_and(fixed, i_all(-SUBTEXELS)), last), half), fixed);
	fixed = i_sub(fixed, half);
	return wrap == WRAP_REPEAT ? i_choose_by_sign(fixed, i_add(fixed, span), fixed)
	                           : i_min(i_max(fixed, i_all(0)), last);
}

/* The same for a map that repeats. */
static ALWAYS_INLINE ints repeat_coordinate(floats at, ints size)
{
	ints fraction = i_and(f_truncate(f_at_most(f_scale(at, 1 << PERIOD_BITS), 0x1p30f)),
	                      i_all((1 << PERIOD_BITS) - 1));
	ints fixed =
		i_sub(i_right(i_mul(fraction, size), PERIOD_BITS - SUBTEXEL_BITS), i_all(SUBTEXELS / 2));
	return i_choose_by_sign(fixed, i_add(fixed, i_left(size, SUBTEXEL_BITS)), fixed);
}

static void unpremultiply(struct pbr_points *restrict points, int count)
{
	for (int i = 0; i < count; i += LANES) {
		floats alpha = fetched(points, i, 3);
		floats gain = f_div(f_all(FULL_CHANNEL), f_at_least(alpha, 1));
		ints rgb[3];
		for (int k = 0; k < 3; k++)
			rgb[k] = f_truncate(f_at_most(f_mul(fetched(points, i, k), gain), FULL_CHANNEL));
		i_store(points->fetched[0] + i, i_join_halves(rgb[2], rgb[1]));
		i_store(points->fetched[1] + i, i_join_halves(rgb[0], f_truncate(alpha)));
	}
}

/* `is_plain` is the layout's, and constant at each call. */
static ALWAYS_INLINE void aim_at_map(struct pbr_points *restrict points,
                                     const struct map_layout *restrict layout, int count,
                                     bool is_plain)
{
	const struct map_sampler sampler = layout->sampler;
	float(*uv)[PBR_ROW] = sampler.second_uv ? points->body + BODY_SECOND_UV : points->uv;
	const bool moved = !is_plain && layout->moved,
			   snaps = sampler.nearest || layout->always_nearest;
	/* A sampler's own wish holds only where its texels are larger than pixels. */
	const ints always = i_all(layout->always_nearest ? UINT32_MAX : 0);
	const float offset = layout->level_offset, last_level = layout->last_level;
	for (int i = 0; i < count; i += LANES) {
		floats u = f_load(uv[0] + i), v = f_load(uv[1] + i), at[] = {u, v};
		for (int k = 0; moved && k < 2; k++)
			at[k] = f_mul_add(
				u, f_all(sampler.transform[k][0]),
				f_mul_add(v, f_all(sampler.transform[k][1]), f_all(sampler.transform[k][2])));
		floats detail = f_add(f_load(points->detail + i), f_all(offset));
		ints nearest = i_or(always, i_greater(i_all(0), f_bits(detail)));
		ints level = f_truncate(f_at_most(f_positive(detail), last_level)), fixed[2];
		for (int k = 0; k < 2; k++) {
			ints size = i_look_up(k ? layout->heights : layout->widths, level);
			fixed[k] = is_plain ? repeat_coordinate(at[k], size)
			                    : wrap_coordinate(at[k], sampler.wrap[k], snaps, nearest, size);
		}
		aim_fetch(&points->in_map, i, i_look_up(layout->starts, level),
		          i_look_up(layout->strides, level), fixed[0], fixed[1]);
	}
}

/* A map is far larger than the cache, so its texels are asked for ahead. */
static ALWAYS_INLINE void prefetch_texels(const struct fetch_rows *rows, const uint32_t *texels,
                                          int i)
{
	for (int k = 0; k < LANES; k += 2) {
		__builtin_prefetch(texels + rows->upper[i + k]);
		__builtin_prefetch(texels + rows->lower[i + (k + 1) % LANES]);
	}
}

/* Of the next map that lies as that one does; or else its own. */
static const uint32_t *texels_after(const struct pbr_job *job, enum map_kind kind)
{
	int next = kind + 1;
	while (next < MAP_COUNT && job->layouts[next] != job->layouts[kind])
		next++;
	return job->material->maps[next < MAP_COUNT ? next : (int)kind].texture->levels[0].pixels;
}

/* Returns whether the material has that map. */
static bool sample_map(struct pbr_points *restrict points, const struct pbr_job *job,
                       enum map_kind kind, int count)
{
	const struct pbr_map *maps = job->material->maps;
	const struct map_layout *layout = job->layouts[kind];
	if (!layout)
		return false;
	if (layout != points->layout) {
		points->layout = layout;
		if (layout->is_plain)
			aim_at_map(points, layout, count, true);
		else
			aim_at_map(points, layout, count, false);
		for (int i = 0; i < count; i += LANES)
			prefetch_texels(&points->in_map, maps[kind].texture->levels[0].pixels, i);
	}
	const uint32_t *texels = maps[kind].texture->levels[0].pixels;
	fetch_texels(points, &points->in_map, texels, texels, points->in_map.lower, count);
	if (!maps[kind].opaque)
		unpremultiply(points, count);
	return true;
}

static void set_row(float *row, float value, int count)
{
	for (int i = 0; i < count; i += LANES)
		f_store(row + i, f_all(value));
}

static void paint_points(struct pbr_points *restrict points, const struct pbr_job *job, int count)
{
	const bool mapped = sample_map(points, job, MAP_COLOR, count);
	const bool has_body = job->has_body, is_decal = job->material->is_decal;
	const float factors[] = {job->color[0], job->color[1], job->color[2], job->alpha};
	if (mapped && !has_body && !is_decal) {
		const uint32_t *next = texels_after(job, MAP_COLOR);
		for (int i = 0; i < count; i += LANES) {
			prefetch_texels(&points->in_map, next, i);
			for (int k = 0; k < 3; k++)
				f_store(points->color[k] + i, f_scale(fetched_light(points, i, k), factors[k]));
		}
		for (int i = 0; job->needs_alpha && i < count; i += LANES)
			f_store(points->color[3] + i,
			        f_scale(fetched(points, i, 3), factors[3] / FULL_CHANNEL));
		return;
	}
	for (int k = 0; k < 4; k++) {
		if (!has_body)
			set_row(points->color[k], factors[k], count);
		for (int i = 0; has_body && i < count; i += LANES)
			f_store(points->color[k] + i,
			        f_scale(f_share(f_load(points->body[k] + i)), factors[k]));
	}
	for (int i = 0; mapped && i < count; i += LANES) {
		floats alpha = f_scale(fetched(points, i, 3), 1 / FULL_CHANNEL);
		for (int k = 0; k < 3; k++) {
			floats color = f_load(points->color[k] + i), texel = fetched_light(points, i, k);
			f_store(points->color[k] + i,
			        is_decal ? f_mix(color, texel, alpha) : f_mul(color, texel));
		}
		if (!is_decal)
			f_store(points->color[3] + i, f_mul(f_load(points->color[3] + i), alpha));
	}
}
