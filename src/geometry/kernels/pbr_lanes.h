#pragma once

/* Light from an environment, tone mapping, and blending. tests/models/pbr.c states it plainly. */

#include "geometry/kernels/map_lanes.h"

/* The face's tangents are made to lie across each pixel's own normal. */
static void bend_normals(struct pbr_points *restrict points, const struct pbr_job *job, int count)
{
	const bool has_slopes = job->has_slopes;
	const floats scale =
		f_all(job->material->factors.normal_scale * 2 / FULL_CHANNEL / TANGENT_ONE);
	const floats up_scale = f_all(has_slopes ? 0 : 2 / FULL_CHANNEL),
				 up_base = f_all(has_slopes ? 1 : -1);
	const ints middle = i_all((uint32_t)FULL_CHANNEL / 2);
	const struct face_planes *planes = job->planes;
	const uint32_t *next = texels_after(job, MAP_NORMAL);
	for (int i = 0; i < count; i += LANES) {
		prefetch_texels(&points->in_map, next, i);
		ints red = i_load(points->fetched[1] + i),
			 green = i_right(i_load(points->fetched[0] + i), 16);
		ints amounts = i_join_halves(has_slopes ? i_sub(middle, red) : i_sub(red, middle),
		                             i_sub(green, middle));
		struct vectors aside = v_scale(along_tangents(planes, points->offsets + i, amounts), scale);
		struct vectors normal = v_load(points->normal[0] + i, PBR_ROW);
		floats up =
			f_sub(f_mul_add(fetched(points, i, 2), up_scale, up_base), v_dot(aside, normal));
		v_store(points->normal[0] + i, PBR_ROW, v_unit(v_scale_add(normal, up, aside)));
	}
}

/* A curved surface is rougher by how much its normal turns from one pixel to the next. */
static ALWAYS_INLINE ints roughness_level(floats roughness, floats least)
{
	floats whole = f_mul_add(f_add(least, least), least, f_max(roughness, least));
	floats steps = f_mul_add(whole, f_all(1 / ROUGHNESS_STEP),
	                         f_all(0.45f - LEAST_ROUGHNESS / ROUGHNESS_STEP));
	return f_truncate(f_at_most(f_positive(steps), ROUGHNESS_LEVELS - 1));
}

/*
 * To the two shares of the octahedral map, whose middle is straight up and corners straight down.
 */
static ALWAYS_INLINE void fold_rays(struct pbr_points *restrict points, int count)
{
	for (int i = 0; i < count; i += LANES) {
		struct vectors ray = v_load(points->ray[0] + i, PBR_ROW);
		floats sum = f_add(f_add(f_abs(ray.x), f_abs(ray.y)), f_add(f_abs(ray.z), f_all(1e-20f)));
		floats scale = f_div(f_all(0.5f), sum), fold = f_positive(f_sub(f_all(0), ray.y));
		f_store(points->ray[0] + i,
		        f_mul_add(f_add(ray.x, f_with_sign(fold, ray.x)), scale, f_all(0.5f)));
		f_store(points->ray[1] + i,
		        f_mul_add(f_add(ray.z, f_with_sign(fold, ray.z)), scale, f_all(0.5f)));
	}
}

/* Fills the row `facing`, and leaves in `ray` where in a map each reflection lies. */
static void find_rays(struct pbr_points *restrict points, int count)
{
	for (int i = 0; i < count; i += LANES) {
		struct vectors normal = v_load(points->normal[0] + i, PBR_ROW),
					   eye = v_load(points->eye[0] + i, PBR_ROW);
		floats shortening = f_rough_inverse_root(v_square(eye));
		floats cosine = f_mul(v_dot(normal, eye), shortening);
		/* A rough surface's lobe leans from the mirror's direction toward the normal. */
		floats lean = f_square(f_square(f_load(points->roughness + i))),
			   rest = f_sub(lean, f_all(1));
		v_store(points->ray[0] + i, PBR_ROW,
		        v_scale_add(normal, f_mul_sub(f_add(cosine, cosine), rest, lean),
		                    v_scale(eye, f_mul(rest, shortening))));
		f_store(points->facing + i, f_share(cosine));
	}
	fold_rays(points, count);
}

/* Texels lie on a level's very edges. */
static ALWAYS_INLINE void aim_at_environment(struct pbr_points *restrict points,
                                             const uint32_t *levels, int side, int count)
{
	const int stride = environment_stride(side);
	const ints halved_start = i_all(FIRST_HALVED_LEVEL * side / 2);
	const ints quartered_start = i_all(side * stride - FIRST_QUARTERED_LEVEL * side / 4);
	for (int i = 0; i < count; i += LANES) {
		ints level = i_load(levels + i);
		ints halved = i_greater(level, i_all(FIRST_HALVED_LEVEL - 1));
		ints quartered = i_greater(level, i_all(FIRST_QUARTERED_LEVEL - 1));
		ints size =
			i_choose(quartered, i_all(side / 4), i_choose(halved, i_all(side / 2), i_all(side)));
		ints start = i_choose(quartered, quartered_start, i_and(halved, halved_start));
		floats span = f_mul_add(f_from_ints(size), f_all(SUBTEXELS), f_all(-SUBTEXELS));
		aim_fetch(&points->in_environment, i, i_add(start, i_mul_small(level, size)), i_all(stride),
		          f_truncate(f_mul(f_share(f_load(points->ray[0] + i)), span)),
		          f_truncate(f_mul(f_share(f_load(points->ray[1] + i)), span)));
	}
}

/* Aims at what the surface reflects, and fills the rows of `response`. */
static void find_reflections(struct pbr_points *restrict points, const struct pbr_job *job,
                             int count)
{
	const struct environment *environment = job->environment;
	_Alignas(32) uint32_t levels[PBR_ROW], places[PBR_ROW], shares[PBR_ROW];
	for (int i = 0; i < count; i += LANES) {
		ints level =
			roughness_level(f_load(points->roughness + i), f_load(points->least_roughness + i));
		ints fixed = f_truncate(f_scale(f_load(points->facing + i), RESPONSE_STEPS * 256));
		ints share = i_and(fixed, i_all(0xff)),
			 step = i_add(i_mul_small(level, i_all(RESPONSE_STEPS + 1)), i_right(fixed, 8));
		i_store(levels + i, level);
		i_store(places + i, i_add(step, step));
		i_store(shares + i, i_join_halves(i_sub(i_all(256), share), share));
	}
	aim_at_environment(points, levels, environment->side, count);
	for (int i = 0; i < count; i += LANES) {
		prefetch_texels(&points->in_environment, environment->texels, i);
		ints pairs[2];
		i_fetch_pairs((const uint32_t *)environment->response, places + i, &pairs[0], &pairs[1]);
		for (int k = 0; k < 2; k++)
			f_store(points->response[k] + i,
			        f_scale(f_from_ints(i_dot_halves(pairs[k], i_load(shares + i))),
			                1.0f / (256 * RESPONSE_ONE)));
	}
}

static void fetch_reflections(struct pbr_points *restrict points,
                              const struct environment *environment, int count)
{
	const struct fetch_rows *rows = &points->in_environment;
	fetch_texels(points, rows, environment->texels,
	             environment->texels + environment_stride(environment->side), rows->upper, count);
}

/* The light of a fetched texel is this times the square of each channel. */
static ALWAYS_INLINE floats fetched_gain(const struct pbr_points *points, int i, float scale)
{
	floats root =
		f_mul_add(fetched(points, i, 3), f_all(1 / (SUBTEXELS * RADIANCE_GAIN_STEPS)), f_all(1));
	return f_scale(f_square(f_square(root)), scale / (FULL_CHANNEL * FULL_CHANNEL));
}

/* A clear coat adds its own reflection to the glow, and dims all that lies under it. */
static void add_clearcoat(struct pbr_points *restrict points, const struct pbr_job *job, int count)
{
	const float strength = job->material->factors.clearcoat, scale = job->environment->scale;
	set_row(points->roughness, job->material->factors.clearcoat_roughness, count);
	find_rays(points, count);
	find_reflections(points, job, count);
	fetch_reflections(points, job->environment, count);
	for (int i = 0; i < count; i += LANES) {
		floats gain = fetched_gain(points, i, scale);
		floats share = f_scale(f_mul_add(f_load(points->response[0] + i), f_all(0.04f),
		                                 f_load(points->response[1] + i)),
		                       strength);
		for (int k = 0; k < 3; k++)
			f_store(points->glow[k] + i,
			        f_mix(f_load(points->glow[k] + i), f_mul(f_square(fetched(points, i, k)), gain),
			              share));
		f_store(points->under_coat + i, f_sub(f_all(1), share));
	}
}

static void find_glow(struct pbr_points *restrict points, const struct pbr_job *job, int count)
{
	const bool mapped = sample_map(points, job, MAP_EMISSIVE, count);
	for (int k = 0; k < 3; k++) {
		const floats factor = f_all(job->material->factors.emissive[k]);
		for (int i = 0; i < count; i += LANES)
			f_store(points->glow[k] + i,
			        mapped ? f_mul(fetched_light(points, i, k), factor) : factor);
	}
	if (job->material->factors.clearcoat == 0)
		set_row(points->under_coat, 1, count);
}

/* A row that is `base`, plus the factor times a channel that was fetched, or else times 1. */
static ALWAYS_INLINE void scale_channel(float *row, const struct pbr_points *points, bool mapped,
                                        int channel, float factor, float base, int count)
{
	if (!mapped)
		set_row(row, base + factor, count);
	for (int i = 0; mapped && i < count; i += LANES)
		f_store(row + i,
		        f_mul_add(fetched(points, i, channel), f_all(factor / FULL_CHANNEL), f_all(base)));
}

static void find_factors(struct pbr_points *points, const struct pbr_job *job, int count)
{
	const struct pbr_factors *factors = &job->material->factors;
	const struct pbr_map *maps = job->material->maps;
	bool mapped = sample_map(points, job, MAP_METAL_ROUGHNESS, count);
	scale_channel(points->roughness, points, mapped, 1, factors->roughness, 0, count);
	scale_channel(points->metal, points, mapped, 2, factors->metal, 0, count);

	/* Occlusion is usually the third channel of the same texture. */
	if (maps[MAP_OCCLUSION].texture != maps[MAP_METAL_ROUGHNESS].texture ||
	    job->layouts[MAP_OCCLUSION] != job->layouts[MAP_METAL_ROUGHNESS])
		mapped = sample_map(points, job, MAP_OCCLUSION, count);
	if (mapped || factors->transmission > 0)
		scale_channel(points->occlusion, points, mapped, 0, factors->occlusion_strength,
		              1 - factors->occlusion_strength, count);
	if (factors->transmission > 0)
		scale_channel(points->through[0], points, sample_map(points, job, MAP_TRANSMISSION, count),
		              0, factors->transmission, 0, count);
}

static void find_irradiance(struct pbr_points *restrict points, const struct pbr_job *job,
                            int count)
{
	/* A channel at a time, so that its factors stay in registers. */
	for (int k = 0; k < 3; k++) {
		floats of[9];
		for (int term = 0; term < 9; term++)
			of[term] = f_all(job->environment->diffuse[k][term]);
		for (int i = 0; i < count; i += LANES) {
			struct vectors n = v_load(points->normal[0] + i, PBR_ROW);
			floats by_x = f_mul_add(n.x, of[7], f_mul_add(n.y, of[4], of[1]));
			floats by_z = f_mul_add(n.z, of[8], f_mul_add(n.x, of[6], of[3]));
			floats sum = f_mul_add(f_mul_add(n.z, of[5], of[2]), n.y, of[0]);
			f_store(points->irradiance[k] + i,
			        f_positive(f_mul_add(by_z, n.z, f_mul_add(by_x, n.x, sum))));
		}
	}
}

/* Pale surfaces bounce light back into their own crevices: Jimenez's fit, as a line in albedo. */
struct occlusion {
	floats least, per_albedo, base;
};

static ALWAYS_INLINE floats f_cubic(floats x, float a, float b, float c)
{
	return f_mul(f_mul_add(f_mul_add(x, f_all(a), f_all(b)), x, f_all(c)), x);
}

static ALWAYS_INLINE struct occlusion occlusion_of(floats visible)
{
	return (struct occlusion){visible, f_cubic(visible, 2.0404f, -4.7951f, 2.7552f),
	                          f_cubic(visible, -0.3324f, 0.6417f, 0.6903f)};
}

static ALWAYS_INLINE floats occlusion_for(struct occlusion occlusion, floats albedo)
{
	return f_max(f_mul_add(albedo, occlusion.per_albedo, occlusion.base), occlusion.least);
}

/* Lagarde's (facing + visible)^e - 1 + visible, where e = 2^(-16 roughness - 1) is small. */
static ALWAYS_INLINE floats specular_visibility(const struct pbr_points *points, int i)
{
	floats visible = f_load(points->occlusion + i);
	floats exponent = f_from_bits(f_truncate(f_mul_add(
		f_share(f_load(points->roughness + i)), f_all(-16 * 0x1p23f), f_all(125.5f * 0x1p23f))));
	floats sum = f_at_least(f_add(f_load(points->facing + i), visible), 0.01f);
	return f_share(f_mul_add(exponent, f_rough_log2(sum), visible));
}

/*
 * What the points of a vector are made of. The first two only leave out what would change nothing.
 */
enum substance {
	SUBSTANCE_DIELECTRIC,
	SUBSTANCE_METAL,
	SUBSTANCE_MIXED,
};

/* The last three arguments are constant at each call. */
static ALWAYS_INLINE void gather_light(struct pbr_points *restrict points,
                                       const struct pbr_factors *factors, float scale, int i,
                                       enum substance substance, bool occluded, bool transmits)
{
	const bool has_metal = substance != SUBSTANCE_DIELECTRIC;
	const floats one = f_all(1), plain = f_all(factors->reflectance),
				 edge = f_all(factors->grazing_reflectance);
	floats metal = substance == SUBSTANCE_METAL ? one : f_load(points->metal + i),
		   dielectric = f_sub(one, metal);
	floats head_on = f_load(points->response[0] + i), grazing = f_load(points->response[1] + i);
	floats entering = f_mul_sub(grazing, edge, f_mul_sub(head_on, plain, one));
	floats clear = transmits ? f_load(points->through[0] + i) : f_all(0);
	/* What one bounce among the microfacets loses comes back in later ones. */
	floats kept = f_add(head_on, grazing);
	floats escape = f_mul_add(kept, f_all(1 / 21.0f), f_all(20 / 21.0f));
	floats escape_slope = f_mul_add(kept, f_all(20 / 21.0f), f_all(-20 / 21.0f));
	floats gain = fetched_gain(points, i, scale);
	floats base = has_metal ? f_mul(dielectric, plain) : plain;
	if (occluded)
		gain = f_mul(gain, specular_visibility(points, i));
	floats rim = f_mul(f_mul(grazing, gain), has_metal ? f_mul_add(edge, dielectric, metal) : edge);
	head_on = f_mul(head_on, gain);
	struct occlusion of_diffuse = occlusion_of(f_load(points->occlusion + i));
	for (int k = 0; k < 3; k++) {
		floats color = f_load(points->color[k] + i);
		floats albedo = has_metal ? f_mul(color, dielectric) : color;
		floats reflectance = has_metal ? f_mul_add(color, metal, base) : plain;
		floats specular = f_div(f_mul_add(reflectance, head_on, rim),
		                        f_mul_add(reflectance, escape_slope, escape));
		floats light = f_mul(specular, f_square(fetched(points, i, k))),
			   inside = f_mul(albedo, entering);
		if (substance != SUBSTANCE_METAL) {
			floats irradiance = f_load(points->irradiance[k] + i);
			if (occluded)
				irradiance = f_mul(irradiance, occlusion_for(of_diffuse, albedo));
			light = f_mul_add(
				inside, transmits ? f_mul_sub(irradiance, clear, irradiance) : irradiance, light);
		}
		if (transmits)
			f_store(points->through[k] + i, f_scale(f_mul(inside, clear), factors->attenuation[k]));
		f_store(points->color[k] + i, light);
	}
}

static ALWAYS_INLINE void gather_row(struct pbr_points *restrict points, const struct pbr_job *job,
                                     int count, bool is_metal, bool occluded, bool transmits)
{
	const struct pbr_factors factors = job->material->factors;
	const float scale = job->environment->scale;
	for (int i = 0; i < count; i += LANES) {
		if (is_metal)
			gather_light(points, &factors, scale, i, SUBSTANCE_METAL, occluded, transmits);
		else if (transmits || i_lane_bits(f_above(f_load(points->metal + i), 0)))
			gather_light(points, &factors, scale, i, SUBSTANCE_MIXED, occluded, transmits);
		else
			gather_light(points, &factors, scale, i, SUBSTANCE_DIELECTRIC, occluded, transmits);
	}
}

static void gather(struct pbr_points *points, const struct pbr_job *job, int count)
{
	const struct pbr_material *material = job->material;
	bool occluded = material->maps[MAP_OCCLUSION].texture;
	bool transmits = material->factors.transmission > 0;
	bool is_metal = material->factors.metal == 1 && !material->maps[MAP_METAL_ROUGHNESS].texture &&
	                !occluded && !transmits;
	/* This gives the reflections' texels time to arrive. */
	if (!is_metal)
		find_irradiance(points, job, count);
	fetch_reflections(points, job->environment, count);
	if (is_metal)
		gather_row(points, job, count, true, false, false);
	else if (transmits)
		gather_row(points, job, count, false, true, true);
	else if (occluded)
		gather_row(points, job, count, false, true, false);
	else
		gather_row(points, job, count, false, false, false);
}

/* Their lobes then lean alike, to within a degree. */
static bool reflects_as_its_coat(const struct pbr_job *job)
{
	const struct pbr_factors *factors = &job->material->factors;
	return factors->clearcoat > 0 && !job->layouts[MAP_NORMAL] &&
	       max_float(factors->roughness, factors->clearcoat_roughness) < 0.35f;
}

static void light_points(struct pbr_points *points, const struct pbr_job *job, int count)
{
	const struct pbr_factors *factors = &job->material->factors;
	bool glows = factors->emissive[0] + factors->emissive[1] + factors->emissive[2] > 0 ||
	             factors->clearcoat > 0;
	if (glows)
		find_glow(points, job, count);
	if (factors->clearcoat > 0)
		add_clearcoat(points, job, count);
	if (sample_map(points, job, MAP_NORMAL, count))
		bend_normals(points, job, count);
	find_factors(points, job, count);
	if (!reflects_as_its_coat(job))
		find_rays(points, count);
	find_reflections(points, job, count);
	gather(points, job, count);
	for (int i = 0; glows && i < count; i += LANES)
		for (int k = 0; k < 3; k++)
			f_store(points->color[k] + i,
			        f_mul_add(f_load(points->color[k] + i), f_load(points->under_coat + i),
			                  f_load(points->glow[k] + i)));
}

/* Khronos PBR Neutral. Its second step is only for light above the knee. */
static ALWAYS_INLINE void map_tones(floats rgb[3], const struct pbr_points *points, int i,
                                    float exposure)
{
	const float knee = 0.76f, room = 1 - knee, desaturation = 0.15f;
	for (int k = 0; k < 3; k++)
		rgb[k] = f_positive(f_scale(f_load(points->color[k] + i), exposure));
	floats least = f_at_most(f_min(f_min(rgb[0], rgb[1]), rgb[2]), 0.08f);
	floats offset = f_mul_sub(f_scale(least, 6.25f), least, least);
	for (int k = 0; k < 3; k++)
		rgb[k] = f_sub(rgb[k], offset);
	floats peak = f_max(f_max(rgb[0], rgb[1]), rgb[2]);
	ints bright = f_above(peak, knee);
	if (!i_lane_bits(bright))
		return;
	peak = f_at_least(peak, knee);
	floats mapped = f_sub(f_all(1), f_div(f_all(room * room), f_add(peak, f_all(room - knee))));
	floats spread = f_mul_add(f_sub(peak, mapped), f_all(desaturation), f_all(1));
	floats gain = f_div(mapped, f_mul(peak, spread));
	floats white = f_mul_sub(gain, peak, mapped);
	for (int k = 0; k < 3; k++)
		rgb[k] = f_choose(bright, f_mul_add(rgb[k], gain, white), rgb[k]);
}

/*
 * From 0 to 255, plus `added`. The polynomial, in the square root, is within a quarter of a level.
 */
static ALWAYS_INLINE floats f_linear_to_level(floats light, float added)
{
	floats curved = f_at_most(f_at_least(light, 0.0031308f), 1);
	floats odd =
		f_mul_add(f_mul_add(curved, f_all(94.774f), f_all(411.428f)), curved, f_all(377.886f));
	floats even = f_mul_add(f_mul_add(curved, f_all(-309.878f), f_all(-309.443f)), curved,
	                        f_all(added - 9.682f));
	return f_min(f_mul_add(odd, f_rough_root(curved), even),
	             f_mul_add(light, f_all(255 * 12.92f), f_all(added)));
}

static void write_opaque(struct pbr_points *restrict points, float exposure, int count)
{
	for (int i = 0; i < count; i += LANES) {
		floats rgb[3];
		map_tones(rgb, points, i, exposure);
		for (int k = 0; k < 3; k++)
			rgb[k] = f_linear_to_level(rgb[k], 0.5f);
		i_store(points->pixels + i, i_pixels(rgb[2], rgb[1], rgb[0]));
	}
}

/* Glass tints what lies behind it. Where nothing does, it is as clear as it is on average. */
static void write_translucent(struct pbr_points *restrict points, float exposure, bool transmits,
                              int count)
{
	for (int i = 0; i < count; i += LANES) {
		ints behind = i_load(points->pixels + i);
		floats under[4], own[4], clear = f_all(0), alpha = f_load(points->color[3] + i);
		for (int k = 0; k < 4; k++)
			under[k] = f_from_ints(i_and(i_right(behind, k == 3 ? 24 : 16 - 8 * k), i_all(0xff)));
		map_tones(own, points, i, exposure);
		for (int k = 0; k < 3; k++) {
			floats light = own[k];
			if (transmits) {
				floats through = f_load(points->through[k] + i);
				light = f_mul_add(f_srgb_to_linear(under[k], 1), through, light);
				clear = f_mul_add(through, f_all(1 / 3.0f), clear);
			}
			own[k] = f_linear_to_level(light, 0);
		}
		own[3] = f_max(f_sub(f_all(255), f_mul(clear, f_sub(f_all(255), under[3]))),
		               f_max(f_max(own[0], own[1]), own[2]));
		floats rest = f_sub(f_all(1), alpha);
		for (int k = 0; k < 4; k++)
			own[k] = f_add(f_mul_add(own[k], alpha, f_mul(under[k], rest)), f_all(0.5f));
		i_store(points->pixels + i,
		        i_or(i_and(i_pixels(own[2], own[1], own[0]), i_all(0xffffff)),
		             i_left(f_truncate(f_at_most(f_positive(own[3]), 255)), 24)));
	}
}

static void shade_points(struct pbr_points *points, const struct pbr_job *job, int count)
{
	const struct pbr_material *material = job->material;
	bool lit = !(material->flags & MATERIAL_UNLIT);
	if (lit)
		light_points(points, job, count);
	if (job->translucent)
		write_translucent(points, job->exposure, lit && material->factors.transmission > 0, count);
	else
		write_opaque(points, job->exposure, count);
}

#define PBR_KERNELS                                                         \
	{                                                                       \
		.sweep = sweep_points, .paint = paint_points, .shade = shade_points \
	}
