#pragma once

/* Light from an environment, tone mapping, and blending. tests/models/pbr.c states it plainly. */

#include "geometry/light_lanes.h"
#include "geometry/map_lanes.h"

static ALWAYS_INLINE struct vectors v_load(float rows[3][PBR_ROW], int i)
{
	return (struct vectors){f_load(rows[0] + i), f_load(rows[1] + i), f_load(rows[2] + i)};
}

static ALWAYS_INLINE void v_store(float rows[3][PBR_ROW], int i, struct vectors a)
{
	f_store(rows[0] + i, a.x);
	f_store(rows[1] + i, a.y);
	f_store(rows[2] + i, a.z);
}

/* a times the factor, plus b. */
static ALWAYS_INLINE struct vectors v_scale_add(struct vectors a, floats factor, struct vectors b)
{
	return (struct vectors){f_mul_add(a.x, factor, b.x), f_mul_add(a.y, factor, b.y),
	                        f_mul_add(a.z, factor, b.z)};
}

static ALWAYS_INLINE struct vectors v_unit(struct vectors a)
{
	return v_scale(a, f_rough_inverse_root(v_square(a)));
}

static void fill_row(float *row, float value, int count)
{
	for (int i = 0; i < count; i += LANES)
		f_store(row + i, f_all(value));
}

/* The face's tangents are made to lie across each pixel's own normal. */
static void bend_normals(struct pbr_points *restrict points, const struct pbr_job *job, int count)
{
	const float steepness = job->material->factors.normal_scale;
	const float scales[] = {job->has_slopes ? -steepness : steepness, steepness};
	const bool has_slopes = job->has_slopes;
	for (int i = 0; i < count; i += LANES) {
		floats along[3];
		for (int k = 0; k < 3; k++)
			along[k] = f_mul_add(fetched(points, i, k), f_all(2 / FULL_CHANNEL), f_all(-1));
		struct vectors normal = v_load(points->normal, i);
		struct vectors aside =
			v_scale_add(v_load(points->tangent, i), f_scale(along[0], scales[0]),
		                v_scale(v_load(points->bitangent, i), f_scale(along[1], scales[1])));
		floats up = f_sub(has_slopes ? f_all(1) : along[2], v_dot(aside, normal));
		v_store(points->normal, i, v_unit(v_scale_add(normal, up, aside)));
	}
}

static ALWAYS_INLINE ints roughness_level(floats roughness, floats least)
{
	/* A curved surface is rougher by how much its normal turns from one pixel to the next. */
	floats turning = f_mul_add(f_square(least), f_all(2 / ROUGHNESS_STEP), f_all(0.3f));
	floats steps = f_mul_add(f_max(roughness, least), f_all(1 / ROUGHNESS_STEP),
	                         f_all(0.5f - LEAST_ROUGHNESS / ROUGHNESS_STEP));
	return i_min(i_add(f_truncate(f_at_most(f_positive(steps), ROUGHNESS_LEVELS)),
	                   f_truncate(f_at_most(f_positive(turning), ROUGHNESS_LEVELS))),
	             i_all(ROUGHNESS_LEVELS - 1));
}

/* The map's middle is straight up and its corners straight down. Texels lie on its very edges. */
static ALWAYS_INLINE void aim_at_environment(struct pbr_points *points, int i, int side,
                                             struct vectors ray, ints level)
{
	floats sum = f_add(f_add(f_abs(ray.x), f_abs(ray.y)), f_add(f_abs(ray.z), f_all(1e-20f)));
	floats scale = f_div(f_all(0.5f), sum);
	floats fold = f_positive(f_sub(f_all(0), ray.y));
	floats u = f_mul_add(f_add(ray.x, f_with_sign(fold, ray.x)), scale, f_all(0.5f));
	floats v = f_mul_add(f_add(ray.z, f_with_sign(fold, ray.z)), scale, f_all(0.5f));

	ints halved = i_greater(level, i_all(FIRST_HALVED_LEVEL - 1));
	ints quartered = i_greater(level, i_all(FIRST_QUARTERED_LEVEL - 1));
	ints size =
		i_choose(quartered, i_all(side / 4), i_choose(halved, i_all(side / 2), i_all(side)));
	ints row = i_choose(quartered, i_all(6 * side * side - FIRST_QUARTERED_LEVEL * side / 4),
	                    i_and(halved, i_all(4 * side * side - FIRST_HALVED_LEVEL * side / 2)));
	floats span = f_from_ints(i_left(i_sub(size, i_all(1)), 8));
	aim_fetch(&points->in_environment, i, i_add(row, i_mul(level, size)), i_all(4 * side),
	          f_truncate(f_mul(f_share(u), span)), f_truncate(f_mul(f_share(v), span)));
}

/* Fetches what the surface reflects, and fills the rows `facing` and `response`. */
static void find_reflections(struct pbr_points *restrict points, const struct pbr_job *job,
                             int count)
{
	const struct environment *environment = job->environment;
	uint32_t places[PBR_ROW];
	for (int i = 0; i < count; i += LANES) {
		struct vectors normal = v_load(points->normal, i);
		ints place = i_load(points->place + i);
		struct vectors eye = v_unit(v_scale_add(
			v_all(job->eye_dx), f_from_ints(i_and(place, i_all(0xffff))),
			v_scale_add(v_all(job->eye_dy), f_from_ints(i_right(place, 16)), v_all(job->eye_at))));
		floats cosine = v_dot(normal, eye), roughness = f_load(points->roughness + i);
		/* A rough surface's lobe leans from the mirror's direction toward the normal. */
		floats lean = f_square(f_square(roughness)), rest = f_sub(lean, f_all(1));
		struct vectors ray = v_scale_add(normal, f_sub(lean, f_mul(f_add(cosine, cosine), rest)),
		                                 v_scale(eye, rest));
		v_store(points->ray, i, ray);
		f_store(points->facing + i, f_share(cosine));
	}
	for (int i = 0; i < count; i += LANES) {
		ints level =
			roughness_level(f_load(points->roughness + i), f_load(points->least_roughness + i));
		aim_at_environment(points, i, environment->side, v_load(points->ray, i), level);
		i_store(places + i, i_add(i_mul(level, i_all(RESPONSE_STEPS + 2)),
		                          f_truncate(f_scale(f_load(points->facing + i), RESPONSE_STEPS))));
	}
	fetch_texels(points, &points->in_environment, environment->texels, count);
	for (int i = 0; i < count; i += LANES) {
		floats steps = f_scale(f_load(points->facing + i), RESPONSE_STEPS);
		floats share = f_sub(steps, f_from_ints(f_truncate(steps)));
		ints from, to, low = i_all(0xffff);
		i_fetch_pairs((const uint32_t *)environment->response, places + i, &from, &to);
		f_store(points->response[0] + i,
		        f_scale(f_mix(f_from_ints(i_and(from, low)), f_from_ints(i_and(to, low)), share),
		                1 / 65535.0f));
		f_store(points->response[1] + i,
		        f_scale(f_mix(f_from_ints(i_right(from, 16)), f_from_ints(i_right(to, 16)), share),
		                1 / 65535.0f));
	}
}

static ALWAYS_INLINE void fetched_radiance(floats rgb[3], const struct pbr_points *points, int i,
                                           float scale)
{
	floats root =
		f_mul_add(fetched(points, i, 3), f_all(1 / (256 * RADIANCE_GAIN_STEPS)), f_all(1));
	floats gain = f_scale(f_square(f_square(root)), scale / (FULL_CHANNEL * FULL_CHANNEL));
	for (int k = 0; k < 3; k++)
		rgb[k] = f_mul(f_square(fetched(points, i, k)), gain);
}

/* A clear coat adds its own reflection to the glow, and dims all that lies under it. */
static void add_clearcoat(struct pbr_points *restrict points, const struct pbr_job *job, int count)
{
	const float strength = job->material->factors.clearcoat, scale = job->environment->scale;
	fill_row(points->roughness, job->material->factors.clearcoat_roughness, count);
	find_reflections(points, job, count);
	for (int i = 0; i < count; i += LANES) {
		floats radiance[3];
		fetched_radiance(radiance, points, i, scale);
		floats share = f_scale(f_mul_add(f_load(points->response[0] + i), f_all(0.04f),
		                                 f_load(points->response[1] + i)),
		                       strength);
		for (int k = 0; k < 3; k++)
			f_store(points->glow[k] + i, f_mix(f_load(points->glow[k] + i), radiance[k], share));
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
	fill_row(points->under_coat, 1, count);
}

/* A row that is `base`, plus the factor times a channel that was fetched, or else times 1. */
static ALWAYS_INLINE void scale_channel(float *row, const struct pbr_points *points, bool mapped,
                                        int channel, float factor, float base, int count)
{
	if (!mapped)
		fill_row(row, base + factor, count);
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
	    !map_samplers_equal(&maps[MAP_OCCLUSION].sampler, &maps[MAP_METAL_ROUGHNESS].sampler))
		mapped = sample_map(points, job, MAP_OCCLUSION, count);
	scale_channel(points->occlusion, points, mapped, 0, factors->occlusion_strength,
	              1 - factors->occlusion_strength, count);
	if (factors->transmission > 0)
		scale_channel(points->through[0], points, sample_map(points, job, MAP_TRANSMISSION, count),
		              0, factors->transmission, 0, count);
}

static void find_irradiance(struct pbr_points *restrict points, const struct pbr_job *job,
                            int count)
{
	const struct environment *environment = job->environment;
	for (int i = 0; i < count; i += LANES) {
		struct vectors n = v_load(points->normal, i);
		floats terms[] = {
			n.x,           n.y,          n.z, f_mul(n.x, n.y), f_mul(n.y, n.z), f_mul(n.z, n.x),
			f_square(n.x), f_square(n.z)};
		for (int k = 0; k < 3; k++) {
			floats sum = f_all(environment->diffuse[k][0]);
			for (int term = 0; term < 8; term++)
				sum = f_mul_add(terms[term], f_all(environment->diffuse[k][term + 1]), sum);
			f_store(points->irradiance[k] + i, f_positive(sum));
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

/* What the points of a vector are made of. The first two only leave out what would change nothing.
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
	floats radiance[3], metal = f_load(points->metal + i);
	fetched_radiance(radiance, points, i, scale);
	floats head_on = f_load(points->response[0] + i), grazing = f_load(points->response[1] + i);
	floats lost = f_sub(f_all(1), f_add(head_on, grazing));
	floats edge = f_all(factors->grazing_reflectance), dielectric = f_sub(f_all(1), metal);
	floats rim = f_mul(grazing, has_metal ? f_mix(edge, f_all(1), metal) : edge);
	floats entering =
		f_sub(f_all(1), f_add(f_scale(head_on, factors->reflectance), f_mul(grazing, edge)));
	floats clear = transmits ? f_load(points->through[0] + i) : f_all(0);
	struct occlusion of_diffuse = occlusion_of(f_load(points->occlusion + i));
	struct occlusion of_specular = occlusion_of(specular_visibility(points, i));
	for (int k = 0; k < 3; k++) {
		floats color = f_load(points->color[k] + i);
		floats albedo = has_metal ? f_mul(color, dielectric) : color;
		floats reflectance =
			has_metal ? f_mul_add(color, metal, f_scale(dielectric, factors->reflectance))
					  : f_all(factors->reflectance);
		/* What one bounce among the microfacets loses comes back in later ones. */
		floats mean = f_mul_add(reflectance, f_all(20 / 21.0f), f_all(1 / 21.0f));
		floats specular =
			f_div(f_mul_add(reflectance, head_on, rim), f_sub(f_all(1), f_mul(lost, mean)));
		if (occluded)
			specular = f_mul(specular, occlusion_for(of_specular, reflectance));
		floats light = f_mul(specular, radiance[k]), inside = f_mul(albedo, entering);
		if (substance != SUBSTANCE_METAL) {
			floats diffuse = f_mul(inside, f_load(points->irradiance[k] + i));
			if (occluded)
				diffuse = f_mul(diffuse, occlusion_for(of_diffuse, albedo));
			light = f_add(light, transmits ? f_mul(diffuse, f_sub(f_all(1), clear)) : diffuse);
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
	if (material->factors.metal == 1 && !material->maps[MAP_METAL_ROUGHNESS].texture && !occluded &&
	    !transmits) {
		gather_row(points, job, count, true, false, false);
		return;
	}
	find_irradiance(points, job, count);
	if (transmits)
		gather_row(points, job, count, false, true, true);
	else if (occluded)
		gather_row(points, job, count, false, true, false);
	else
		gather_row(points, job, count, false, false, false);
}

static void light_points(struct pbr_points *points, const struct pbr_job *job, int count)
{
	const struct pbr_factors *factors = &job->material->factors;
	for (int i = 0; i < count; i += LANES)
		v_store(points->normal, i, v_unit(v_load(points->normal, i)));
	bool glows = factors->emissive[0] + factors->emissive[1] + factors->emissive[2] > 0 ||
	             factors->clearcoat > 0;
	if (glows)
		find_glow(points, job, count);
	if (factors->clearcoat > 0)
		add_clearcoat(points, job, count);
	if (sample_map(points, job, MAP_NORMAL, count))
		bend_normals(points, job, count);
	find_factors(points, job, count);
	find_reflections(points, job, count);
	gather(points, job, count);
	for (int k = 0; glows && k < 3; k++)
		for (int i = 0; i < count; i += LANES)
			f_store(points->color[k] + i,
			        f_mul_add(f_load(points->color[k] + i), f_load(points->under_coat + i),
			                  f_load(points->glow[k] + i)));
}

/* Khronos PBR Neutral. Its second step is only for light above the knee. */
static void map_tones(struct pbr_points *restrict points, float exposure, int count)
{
	const float knee = 0.76f, room = 1 - knee, desaturation = 0.15f;
	for (int i = 0; i < count; i += LANES) {
		floats rgb[3];
		for (int k = 0; k < 3; k++)
			rgb[k] = f_positive(f_scale(f_load(points->color[k] + i), exposure));
		floats least = f_at_most(f_min(f_min(rgb[0], rgb[1]), rgb[2]), 0.08f);
		floats offset = f_sub(least, f_scale(f_square(least), 6.25f));
		for (int k = 0; k < 3; k++)
			rgb[k] = f_sub(rgb[k], offset);
		floats peak = f_max(f_max(f_positive(rgb[0]), rgb[1]), rgb[2]);
		ints bright = f_above(peak, knee);
		if (i_lane_bits(bright)) {
			peak = f_at_least(peak, knee);
			floats mapped =
				f_sub(f_all(1), f_div(f_all(room * room), f_add(peak, f_all(room - knee))));
			floats spread = f_mul_add(f_sub(peak, mapped), f_all(desaturation), f_all(1));
			floats gain = f_div(mapped, f_mul(peak, spread));
			floats white = f_sub(mapped, f_mul(gain, peak));
			for (int k = 0; k < 3; k++)
				rgb[k] = f_choose(bright, f_mul_add(rgb[k], gain, white), rgb[k]);
		}
		for (int k = 0; k < 3; k++)
			f_store(points->color[k] + i, rgb[k]);
	}
}

/* From 0 to 255. The polynomial, in the square root, is within a quarter of a level. */
static ALWAYS_INLINE floats f_linear_to_level(floats light)
{
	light = f_share(light);
	floats root = f_mul(light, f_rough_inverse_root(f_add(light, f_all(1e-20f))));
	floats odd =
		f_mul_add(f_mul_add(light, f_all(94.774f), f_all(411.428f)), light, f_all(377.886f));
	floats even =
		f_mul_add(f_mul_add(light, f_all(-309.878f), f_all(-309.443f)), light, f_all(-9.682f));
	return f_choose(f_above(light, 0.0031308f), f_mul_add(odd, root, even),
	                f_scale(light, 255 * 12.92f));
}

static void write_opaque(struct pbr_points *restrict points, int count)
{
	for (int i = 0; i < count; i += LANES) {
		floats rgb[3];
		for (int k = 0; k < 3; k++)
			rgb[k] = f_add(f_linear_to_level(f_load(points->color[k] + i)), f_all(0.5f));
		i_store(points->pixels + i, i_pixels(rgb[2], rgb[1], rgb[0]));
	}
}

/* Glass tints what lies behind it. Where nothing does, it is as clear as it is on average. */
static void write_translucent(struct pbr_points *restrict points, bool transmits, int count)
{
	for (int i = 0; i < count; i += LANES) {
		ints behind = i_load(points->pixels + i);
		floats under[4], own[4], clear = f_all(0), alpha = f_load(points->color[3] + i);
		for (int k = 0; k < 4; k++)
			under[k] = f_from_ints(i_and(i_right(behind, k == 3 ? 24 : 16 - 8 * k), i_all(0xff)));
		for (int k = 0; k < 3; k++) {
			floats light = f_load(points->color[k] + i);
			if (transmits) {
				floats through = f_load(points->through[k] + i);
				light = f_mul_add(f_srgb_to_linear(f_scale(under[k], 1 / 255.0f)), through, light);
				clear = f_mul_add(through, f_all(1 / 3.0f), clear);
			}
			own[k] = f_linear_to_level(light);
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
	map_tones(points, job->exposure, count);
	if (job->translucent)
		write_translucent(points, lit && material->factors.transmission > 0, count);
	else
		write_opaque(points, count);
}

#define PBR_KERNELS                                                         \
	{                                                                       \
		.sweep = sweep_points, .paint = paint_points, .shade = shade_points \
	}
