#pragma once

/* From a triangle's planes to rows, and from a material's maps to its colours and factors. */

#include "geometry/pbr.h"
#include "geometry/sweep_lanes.h"

/* What a fetched channel of 255 comes to. */
#define FULL_CHANNEL (255.0f * 256)

/* Good to 0.09, since a float's bits are nearly its logarithm. */
static ALWAYS_INLINE floats f_rough_log2(floats a)
{
	return f_mul_add(f_from_ints(f_bits(a)), f_all(0x1p-23f), f_all(-127));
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

/* A run's share of the rows, and how far its first vector lies from its planes' own pixel. */
struct run_place {
	int first, end;
	float down;
	floats columns;
};

/* A run is swept in several short loops, since the values of all its planes exceed the registers.
 */
static ALWAYS_INLINE void sweep_three(float rows[3][PBR_ROW], const struct gradients *gradients,
                                      struct run_place at)
{
	const struct lines lines = lines_of(gradients, at.down);
	do {
		for (int k = 0; k < 3; k++)
			f_store(rows[k] + at.first, line_at(&lines, k, at.columns));
		at.columns = f_add(at.columns, f_all(LANES));
	} while ((at.first += LANES) < at.end);
}

static void sweep_fourth(float *row, const struct gradients *gradients, const struct run_place *at)
{
	floats start = f_all(gradients->at[3] + gradients->dy[3] * at->down), columns = at->columns;
	for (int i = at->first; i < at->end; i += LANES, columns = f_add(columns, f_all(LANES)))
		f_store(row + i, f_mul_add(f_all(gradients->dx[3]), columns, start));
}

/* What is the same all over the face. */
static ALWAYS_INLINE void sweep_constants(struct pbr_points *restrict points,
                                          const struct pbr_run *run, struct run_place at,
                                          bool has_maps, bool has_tangents)
{
	const quad *tangent = &run->planes->tangent, *bitangent = &run->planes->bitangent;
	ints place = i_add(i_all((uint32_t)run->x | (uint32_t)run->y << 16), i_lane_numbers());
	do {
		i_store(points->place + at.first, place);
		place = i_add(place, i_all(LANES));
		f_store(points->least_roughness + at.first, f_all((*bitangent)[3]));
		if (has_maps)
			f_store(points->detail + at.first, f_all((*tangent)[3]));
		for (int k = 0; has_tangents && k < 3; k++) {
			f_store(points->tangent[k] + at.first, f_all((*tangent)[k]));
			f_store(points->bitangent[k] + at.first, f_all((*bitangent)[k]));
		}
	} while ((at.first += LANES) < at.end);
}

/* What few materials or faces have. */
static __attribute__((noinline)) void sweep_rarities(struct pbr_points *restrict points,
                                                     const struct pbr_job *job,
                                                     const struct pbr_planes *planes,
                                                     const struct run_place *at)
{
	for (int i = at->first; job->has_maps && planes->texels[0] > 0 && i < at->end; i += LANES) {
		floats uv[] = {f_load(points->uvq[PLANE_U] + i), f_load(points->uvq[PLANE_V] + i)};
		f_store(points->detail + i, varying_level(planes, uv, f_load(points->uvq[PLANE_Q] + i)));
	}
	if (job->has_body) {
		sweep_three(points->color, &planes->body, *at);
		sweep_fourth(points->color[3], &planes->body, at);
	}
	if (job->has_second_uv) {
		sweep_fourth(points->second_uv[0], &planes->mapped, at);
		sweep_fourth(points->second_uv[1], &planes->shade, at);
	}
}

/* Returns the number of pixels. The two flags are constant at each call. */
static ALWAYS_INLINE int sweep_runs(struct pbr_points *restrict points, const struct pbr_job *job,
                                    const struct pbr_run *runs, int run_count, bool has_q,
                                    bool has_tangents)
{
	const bool has_rarities = job->has_body || job->has_second_uv;
	int done = 0;
	for (const struct pbr_run *run = runs; run < runs + run_count; run++) {
		const struct pbr_planes *planes = run->planes;
		const struct run_place at = {
			done, done + run->count, (float)(run->y - planes->y),
			f_from_ints(i_add(i_all(run->x - planes->x), i_lane_numbers()))};
		done = at.end;
		sweep_three(points->normal, &planes->shade, at);
		if (has_q)
			sweep_three(points->uvq, &planes->mapped, at);
		sweep_constants(points, run, at, has_q, has_tangents);
		if (has_q && (has_rarities || planes->texels[0] > 0)) {
			/* Only the copy needs an address. */
			const struct run_place copy = at;
			sweep_rarities(points, job, planes, &copy);
		}
	}
	return done;
}

/* Between two levels of detail, pixels take one or the other in a pattern: one fetch, no seam. */
static ALWAYS_INLINE floats level_dither(ints place)
{
	floats diagonal =
		f_from_bits(i_or(i_left(i_add(i_right(place, 16), place), 31), f_bits(f_all(0.14f))));
	floats across = f_from_bits(i_or(i_left(place, 31), f_bits(f_all(0.07f))));
	return f_add(diagonal, across);
}

static void sweep_points(struct pbr_points *restrict points, const struct pbr_job *job,
                         const struct pbr_run *runs, int run_count)
{
	const bool has_body = job->has_body, has_second_uv = job->has_second_uv;
	points->layout.widths[0] = 0;
	if (!job->has_maps && !has_body) {
		sweep_runs(points, job, runs, run_count, false, false);
		return;
	}
	int count = job->has_tangents ? sweep_runs(points, job, runs, run_count, true, true)
	                              : sweep_runs(points, job, runs, run_count, true, false);
	for (int i = 0; i < count; i += LANES) {
		floats w = f_div(f_all(1), f_at_least(f_load(points->uvq[PLANE_Q] + i), 1e-9f));
		for (int k = 0; k < 2; k++)
			f_store(points->uvq[k] + i, f_mul(f_load(points->uvq[k] + i), w));
		f_store(points->detail + i,
		        f_add(f_load(points->detail + i), level_dither(i_load(points->place + i))));
		for (int k = 0; has_second_uv && k < 2; k++)
			f_store(points->second_uv[k] + i, f_mul(f_load(points->second_uv[k] + i), w));
		for (int k = 0; has_body && k < 4; k++)
			f_store(points->color[k] + i, f_mul(f_load(points->color[k] + i), w));
	}
}

/* `x` and `y` are in 256ths of a texel, and within the picture that starts at `start`. */
static ALWAYS_INLINE void aim_fetch(struct fetch_rows *rows, int i, ints start, ints stride, ints x,
                                    ints y)
{
	ints upper = i_add(i_add(start, i_right(x, 8)), i_mul(i_right(y, 8), stride));
	i_store(rows->upper + i, upper);
	i_store(rows->lower + i, i_add(upper, stride));
	i_store(rows->fractions + i, i_and(i_join_halves(x, y), i_all(0x00ff00ff)));
}

/* The four weights come to 256, so two channels fit a lane and keep eight bits of fraction. */
static void fetch_texels(struct pbr_points *points, const struct fetch_rows *rows,
                         const uint32_t *texels, int count)
{
	const ints even_bytes = i_all(0x00ff00ff);
	for (int i = 0; i < count; i += LANES) {
		ints corners[4], fractions = i_load(rows->fractions + i), down = i_right(fractions, 16);
		i_fetch_pairs(texels, rows->upper + i, &corners[0], &corners[1]);
		i_fetch_pairs(texels, rows->lower + i, &corners[2], &corners[3]);
		ints x = i_join_halves(fractions, fractions), y = i_join_halves(down, down);
		ints both = i_odd_bytes(i_add(i_mul_halves(x, y), i_all(0x00800080)));
		ints right = i_sub(x, both);
		ints weights[] = {i_sub(i_sub(i_all(0x01000100), y), right), right, i_sub(y, both), both};
		ints even = i_all(0), odd = i_all(0);
		for (int k = 0; k < 4; k++) {
			even = i_add(even, i_mul_halves(i_and(corners[k], even_bytes), weights[k]));
			odd = i_add(odd, i_mul_halves(i_odd_bytes(corners[k]), weights[k]));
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

static void find_layout(struct map_layout *layout, const struct pbr_job *job, enum map_kind kind)
{
	const struct pbr_map *map = &job->material->maps[kind];
	const struct surface *levels = map->texture->levels;
	int count = job->filter == FILTER_MIPMAP && !map->sampler.second_uv
	                ? min_int(map->texture->level_count, MAP_LEVELS)
	                : 1;
	*layout = (struct map_layout){
		.sampler = map->sampler,
		.level_offset = job->level_offsets[kind] + 0.5f,
		.last_level = (float)count - 1,
	};
	for (int k = 0; k < count; k++) {
		layout->widths[k] = levels[k].width;
		layout->heights[k] = levels[k].height;
		layout->strides[k] = levels[k].stride;
		layout->starts[k] = levels[k].pixels - levels[0].pixels;
	}
}

/* `is_plain` is constant at each call: the map repeats, and is neither moved nor shown as squares.
 */
static ALWAYS_INLINE void aim_at_map(struct pbr_points *restrict points, enum texture_filter filter,
                                     int count, bool is_plain)
{
	const struct map_layout *layout = &points->layout;
	const struct map_sampler sampler = layout->sampler;
	float(*uv)[PBR_ROW] = sampler.second_uv ? points->second_uv : points->uvq;
	const bool moved = !is_plain && !is_identity(sampler.transform);
	const bool snaps = !is_plain && (sampler.nearest || filter == FILTER_NEAREST);
	/* A sampler's own wish holds only where its texels are larger than pixels. */
	const ints always = i_all(filter == FILTER_NEAREST ? UINT32_MAX : 0);
	const float offset = layout->level_offset, last_level = layout->last_level;
	for (int i = 0; i < count; i += LANES) {
		floats u = f_load(uv[0] + i), v = f_load(uv[1] + i), at[] = {u, v};
		for (int k = 0; moved && k < 2; k++)
			at[k] = f_add(
				f_add(f_scale(u, sampler.transform[k][0]), f_scale(v, sampler.transform[k][1])),
				f_all(sampler.transform[k][2]));
		floats detail = f_add(f_load(points->detail + i), f_all(offset));
		ints nearest = i_or(always, i_greater(i_all(0), f_bits(detail)));
		ints level = f_truncate(f_at_most(f_positive(detail), last_level)), fixed[2];
		for (int k = 0; k < 2; k++)
			fixed[k] =
				wrap_coordinate(at[k], is_plain ? WRAP_REPEAT : sampler.wrap[k], snaps, nearest,
			                    i_look_up(k ? layout->heights : layout->widths, level));
		aim_fetch(&points->in_map, i, i_look_up(layout->starts, level),
		          i_look_up(layout->strides, level), fixed[0], fixed[1]);
	}
}

static bool layouts_equal(const struct map_layout *a, const struct map_layout *b)
{
	return memcmp(a->widths, b->widths, offsetof(struct map_layout, sampler)) == 0 &&
	       a->level_offset == b->level_offset && map_samplers_equal(&a->sampler, &b->sampler);
}

/* Returns whether the material has that map. */
static bool sample_map(struct pbr_points *restrict points, const struct pbr_job *job,
                       enum map_kind kind, int count)
{
	const struct pbr_map *map = &job->material->maps[kind];
	if (!map->texture)
		return false;
	struct map_layout layout;
	find_layout(&layout, job, kind);
	if (points->layout.widths[0] == 0 || !layouts_equal(&layout, &points->layout)) {
		const struct map_sampler *sampler = &map->sampler;
		points->layout = layout;
		if (sampler->wrap[0] == WRAP_REPEAT && sampler->wrap[1] == WRAP_REPEAT &&
		    !sampler->nearest && job->filter != FILTER_NEAREST && is_identity(sampler->transform))
			aim_at_map(points, job->filter, count, true);
		else
			aim_at_map(points, job->filter, count, false);
	}
	/* A map is far larger than the cache. Asked for all at once, its texels arrive together. */
	const uint32_t *texels = map->texture->levels[0].pixels;
	for (int i = 0; i < count; i += LANES) {
		for (int k = i; k < i + LANES; k += 2) {
			__builtin_prefetch(texels + points->in_map.upper[k]);
			__builtin_prefetch(texels + points->in_map.lower[k]);
		}
	}
	fetch_texels(points, &points->in_map, texels, count);
	if (!map->opaque)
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
