/*
 * Blurs an environment by the GGX lobe of each roughness, and works out its diffuse light. A few
 * roughnesses are integrated, and the levels between them are blends. They are spaced as three.js
 * spaces them, so that a model looks here as it did in the viewer where it was approved.
 */

#include "geometry/lighting/environment.h"

#include <stdlib.h>
#include <string.h>

#include "pixel/color.h"

#define KEY_COUNT 6
#define MAX_PYRAMID 6
#define SUMMED_SIDE 32 /* of the map whose every texel counts toward a broad lobe */
#define LOBE_SAMPLES 48
#define RESPONSE_SAMPLES 128
#define MAX_RADIANCE 1e6f

/* An octahedral map of linear light. Here each texel stands for the square about its centre. */
struct light_map {
	int side;
	quad *texels;
};

struct filter {
	struct light_map pyramid[MAX_PYRAMID];
	int depth;
	struct light_map keys[KEY_COUNT];
	struct lamp {
		vec3s direction;
		float solid_angle;
	} lamps[SUMMED_SIDE * SUMMED_SIDE]; /* the texels of the pyramid's top */
};

static vec3s on_octahedron(float u, float v)
{
	float x = 2 * u - 1, z = 2 * v - 1, y = 1 - fabsf(x) - fabsf(z), fold = max_float(-y, 0);
	return (vec3s){{x - copysignf(fold, x), y, z - copysignf(fold, z)}};
}

vec3s environment_direction(float u, float v)
{
	return glms_vec3_normalize(on_octahedron(u, v));
}

/* Past an edge lies the same edge, the other way round. */
static ALWAYS_INLINE quad texel_at(const struct light_map *map, int x, int y)
{
	int last = map->side - 1;
	if (x < 0 || x > last) {
		x = clamp_int(x, 0, last);
		y = last - y;
	}
	if (y < 0 || y > last) {
		y = clamp_int(y, 0, last);
		x = last - x;
	}
	return map->texels[y * map->side + x];
}

static ALWAYS_INLINE quad light_at(const struct light_map *map, float u, float v)
{
	float x = u * map->side + 0.5f, y = v * map->side + 0.5f;
	int right = (int)x, lower = (int)y;
	x -= right;
	y -= lower;
	quad above =
		texel_at(map, right - 1, lower - 1) * (1 - x) + texel_at(map, right, lower - 1) * x;
	quad below = texel_at(map, right - 1, lower) * (1 - x) + texel_at(map, right, lower) * x;
	return above * (1 - y) + below * y;
}

static quad light_toward(const struct light_map *map, vec3s ray)
{
	float scale = 0.5f / (fabsf(ray.x) + fabsf(ray.y) + fabsf(ray.z)), fold = max_float(-ray.y, 0);
	return light_at(map, 0.5f + (ray.x + copysignf(fold, ray.x)) * scale,
	                0.5f + (ray.z + copysignf(fold, ray.z)) * scale);
}

static bool map_init(struct light_map *map, int side, struct error *error)
{
	*map = (struct light_map){side, allocate((size_t)side * side, sizeof(quad), error)};
	return map->texels;
}

static vec3s texel_direction(int side, int index)
{
	int row = index / side;
	return environment_direction((index % side + 0.5f) / side, (row + 0.5f) / side);
}

static bool build_pyramid(struct filter *filter, radiance_source *source, const void *context,
                          int side, struct error *error)
{
	struct light_map *map = filter->pyramid;
	if (!map_init(map, side, error))
		return false;
	for (int i = 0; i < side * side; i++) {
		vec3s light = source(context, texel_direction(side, i));
		for (int k = 0; k < 3; k++)
			map->texels[i][k] = clamp_float(light.raw[k], 0, MAX_RADIANCE);
	}
	for (filter->depth = 1; map->side > SUMMED_SIDE; filter->depth++, map++) {
		if (!map_init(map + 1, side /= 2, error))
			return false;
		for (int y = 0; y < side; y++)
			for (int x = 0; x < side; x++)
				map[1].texels[y * side + x] = light_at(map, (x + 0.5f) / side, (y + 0.5f) / side);
	}
	for (int i = 0; i < SUMMED_SIDE * SUMMED_SIDE; i++) {
		vec3s direction = texel_direction(SUMMED_SIDE, i);
		float reach = fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z);
		filter->lamps[i] =
			(struct lamp){direction, 4 * reach * reach * reach / (SUMMED_SIDE * SUMMED_SIDE)};
	}
	return true;
}

/* A microfacet's normal about +Z. They lie on a golden spiral, as densely as GGX has them. */
static vec3s microfacet(int index, int count, float alpha)
{
	const float golden_angle = 2.399963f;
	float share = (index + 0.5f) / count;
	float cosine = sqrtf((1 - share) / (1 + (alpha * alpha - 1) * share));
	float sine = sqrtf(1 - cosine * cosine);
	return (vec3s){{sine * cosf(golden_angle * index), sine * sinf(golden_angle * index), cosine}};
}

static float distribution(float cosine_squared, float alpha)
{
	float spread = cosine_squared * (alpha * alpha - 1) + 1;
	return alpha * alpha / (GLM_PIf * spread * spread);
}

/* Each sample comes from the map whose texels are as large as its share of the lobe. */
static void sample_lobe(const struct light_map *out, const struct filter *filter, float alpha)
{
	struct {
		vec3s ray;
		const struct light_map *map;
	} samples[LOBE_SAMPLES];
	float total = 0, side = (float)filter->pyramid[0].side;
	for (int k = 0; k < LOBE_SAMPLES; k++) {
		vec3s half = microfacet(k, LOBE_SAMPLES, alpha);
		samples[k].ray = glms_vec3_muladds(half, 2 * half.z, (vec3s){{0, 0, -1}});
		float texels =
			side * side / (GLM_PIf * LOBE_SAMPLES * distribution(half.z * half.z, alpha));
		samples[k].map =
			&filter->pyramid[clamp_int((int)(log2f(texels) / 2 + 1), 0, filter->depth - 1)];
		total += max_float(samples[k].ray.z, 0);
	}
	for (int i = 0; i < out->side * out->side; i++) {
		vec3s normal = texel_direction(out->side, i);
		vec3s across = glms_vec3_normalize((vec3s){{normal.z, 0, -normal.x}});
		mat3s frame = {.col = {across, glms_vec3_cross(normal, across), normal}};
		for (int k = 0; k < LOBE_SAMPLES; k++)
			out->texels[i] += light_toward(samples[k].map, glms_mat3_mulv(frame, samples[k].ray)) *
			                  (max_float(samples[k].ray.z, 0) / total);
	}
}

static void sum_lobe(const struct light_map *out, const struct filter *filter, float alpha)
{
	const quad *lights = filter->pyramid[filter->depth - 1].texels;
	for (int i = 0; i < out->side * out->side; i++) {
		vec3s normal = texel_direction(out->side, i);
		quad sum = {0};
		float total = 0;
		for (int k = 0; k < SUMMED_SIDE * SUMMED_SIDE; k++) {
			float cosine = glms_vec3_dot(normal, filter->lamps[k].direction);
			if (cosine <= 0)
				continue;
			float weight =
				cosine * distribution((1 + cosine) / 2, alpha) * filter->lamps[k].solid_angle;
			sum += lights[k] * weight;
			total += weight;
		}
		out->texels[i] = sum / total;
	}
}

/* The first key is the pyramid's own base. */
static bool blur_keys(struct filter *filter, struct error *error)
{
	int side = filter->pyramid[0].side;
	const int sides[KEY_COUNT] = {side, side / 2, side / 4, 40, 24, 16};
	filter->keys[0] = filter->pyramid[0];
	for (int key = 1; key < KEY_COUNT; key++) {
		float roughness = 1 - sqrtf(1 - (float)key / (KEY_COUNT - 1));
		if (!map_init(&filter->keys[key], sides[key], error))
			return false;
		(roughness < 0.3f ? sample_lobe : sum_lobe)(&filter->keys[key], filter,
		                                            roughness * roughness);
	}
	return true;
}

/* Ramamoorthi and Hanrahan's nine harmonics, multiplied out into powers of the normal. */
static void find_diffuse(struct environment *environment, const struct filter *filter)
{
	const quad *lights = filter->pyramid[filter->depth - 1].texels;
	for (int i = 0; i < SUMMED_SIDE * SUMMED_SIDE; i++) {
		const struct lamp *lamp = &filter->lamps[i];
		float x = lamp->direction.x, y = lamp->direction.y, z = lamp->direction.z;
		/* The cosine lobe is nearly 3/32 + c/2 + 15/32 c^2, and the normal's yy is 1 - xx - zz. */
		const float second = 15 / 32.0f;
		const float terms[] = {3 / 32.0f + second * y * y,
		                       x / 2,
		                       y / 2,
		                       z / 2,
		                       2 * second * x * y,
		                       2 * second * y * z,
		                       2 * second * z * x,
		                       second * (x * x - y * y),
		                       second * (z * z - y * y)};
		for (int k = 0; k < 3; k++)
			for (size_t term = 0; term < LENGTH_OF(terms); term++)
				environment->diffuse[k][term] +=
					terms[term] * lights[i][k] * lamp->solid_angle / GLM_PIf;
		environment->scale += (lights[i][0] + lights[i][1] + lights[i][2]) * lamp->solid_angle;
	}
	/* Twice the mean. */
	environment->scale = max_float(environment->scale / (6 * GLM_PIf), 1e-9f);
}

float environment_roughness(int level)
{
	return LEAST_ROUGHNESS + ROUGHNESS_STEP * level;
}

/* Karis's split sum, with Smith's height-correlated shadowing. */
static vec2s response_at(const vec3s halves[RESPONSE_SAMPLES], float alpha, float facing)
{
	float aside = sqrtf(1 - facing * facing), square = alpha * alpha, head_on = 0, grazing = 0;
	for (int k = 0; k < RESPONSE_SAMPLES; k++) {
		float to_half = aside * halves[k].x + facing * halves[k].z;
		float lit = 2 * to_half * halves[k].z - facing;
		if (lit <= 0)
			continue;
		float visible = 0.5f / (lit * sqrtf(facing * facing * (1 - square) + square) +
		                        facing * sqrtf(lit * lit * (1 - square) + square));
		float weight = 4 * visible * lit * to_half / halves[k].z / RESPONSE_SAMPLES;
		float rest = 1 - to_half, fresnel = rest * rest * rest * rest * rest;
		head_on += weight * (1 - fresnel);
		grazing += weight * fresnel;
	}
	return (vec2s){{head_on, grazing}};
}

static void find_response(struct environment *environment, int level)
{
	float alpha = environment_roughness(level) * environment_roughness(level);
	vec3s halves[RESPONSE_SAMPLES];
	for (int k = 0; k < RESPONSE_SAMPLES; k++)
		halves[k] = microfacet(k, RESPONSE_SAMPLES, alpha);
	uint32_t next[2] = {0};
	for (int step = RESPONSE_STEPS; step >= 0; step--) {
		vec2s response = response_at(halves, alpha, (float)max_int(step, 1) / RESPONSE_STEPS);
		for (int k = 0; k < 2; k++)
			next[k] = environment->response[level][step][k] =
				next[k] << 16 | (uint32_t)(RESPONSE_ONE * clamp_float(response.raw[k], 0, 1));
	}
}

struct surface environment_level(const struct environment *environment, int level)
{
	int side = environment->side, stride = environment_stride(side), size = side, start = 0;
	if (level >= FIRST_QUARTERED_LEVEL) {
		level -= FIRST_QUARTERED_LEVEL;
		size = side / 4;
		start = side * stride;
	} else if (level >= FIRST_HALVED_LEVEL) {
		level -= FIRST_HALVED_LEVEL;
		size = side / 2;
		start = FIRST_HALVED_LEVEL * side;
	}
	return (struct surface){environment->texels + start + level * size, size, size, stride};
}

static uint32_t encode(quad light)
{
	float roots[] = {sqrtf(light[0]), sqrtf(light[1]), sqrtf(light[2])};
	float most = max_float(max_float(roots[0], roots[1]), roots[2]);
	int steps = most > 1 ? (int)min_float(RADIANCE_GAIN_STEPS * (sqrtf(most) - 1) + 1, 255) : 0;
	float root = 1 + steps / RADIANCE_GAIN_STEPS, scale = 255 / max_float(root * root, most);
	return color_pack(steps, (int)(roots[0] * scale + 0.5f), (int)(roots[1] * scale + 0.5f),
	                  (int)(roots[2] * scale + 0.5f));
}

static void write_level(const struct environment *environment, const struct filter *filter,
                        int level)
{
	float roughness = environment_roughness(level),
		  place = (KEY_COUNT - 1) * roughness * (2 - roughness);
	int key = min_int((int)place, KEY_COUNT - 2);
	float share = min_float(place - key, 1);
	struct surface out = environment_level(environment, level);
	for (int y = 0; y < out.height; y++) {
		for (int x = 0; x < out.width; x++) {
			float u = (float)x / (out.width - 1), v = (float)y / (out.height - 1);
			quad light = light_at(&filter->keys[key], u, v) * (1 - share) +
			             light_at(&filter->keys[key + 1], u, v) * share;
			surface_row(&out, y)[x] = encode(light / environment->scale);
		}
	}
}

static size_t environment_bytes(int side)
{
	return sizeof(struct environment) + environment_texel_count(side) * sizeof(uint32_t);
}

struct environment *environment_create(radiance_source *source, const void *context, int side,
                                       struct error *error)
{
	struct filter *filter = allocate(1, sizeof(*filter), error);
	if (!filter)
		return NULL;
	struct environment *environment = NULL;
	if (build_pyramid(filter, source, context, side, error) && blur_keys(filter, error) &&
	    (environment = allocate(1, environment_bytes(side), error))) {
		*environment = (struct environment){side, (uint32_t *)(environment + 1)};
		find_diffuse(environment, filter);
		for (int level = 0; level < ROUGHNESS_LEVELS; level++) {
			find_response(environment, level);
			write_level(environment, filter, level);
		}
	}
	for (int i = 0; i < MAX_PYRAMID; i++)
		free(filter->pyramid[i].texels);
	for (int key = 1; key < KEY_COUNT; key++)
		free(filter->keys[key].texels);
	free(filter);
	return environment;
}

struct environment *environment_copy(const struct environment *environment, struct error *error)
{
	struct environment *copy = allocate(1, environment_bytes(environment->side), error);
	if (copy) {
		memcpy(copy, environment, environment_bytes(environment->side));
		copy->texels = (uint32_t *)(copy + 1);
	}
	return copy;
}

vec3s panorama_radiance(const void *context, vec3s direction)
{
	const struct panorama *panorama = context;
	int width = panorama->size.width, height = panorama->size.height;
	float x = (atan2f(direction.z, direction.x) / (2 * GLM_PIf) + 1.5f) * width - 0.5f;
	float y = clamp_float(acosf(clamp_float(direction.y, -1, 1)) / GLM_PIf * height - 0.5f, 0,
	                      height - 1.0f);
	int left = (int)x, top = (int)y;
	vec3s rows[2];
	for (int k = 0; k < 2; k++) {
		const float *row = panorama->light + 3 * width * min_int(top + k, height - 1);
		rows[k] = glms_vec3_lerp(vector_of(row + 3 * (left % width)),
		                         vector_of(row + 3 * ((left + 1) % width)), x - left);
	}
	return glms_vec3_lerp(rows[0], rows[1], y - top);
}
