#include <string.h>

#include "geometry/kernels/pbr.h"
#include "planes.h"

#define SIDE 16

static float share_or_zero(struct trial *trial)
{
	return trial_int(trial, 0, 1) ? any_float(trial, 0, 1) : 0;
}

static struct texture any_texture(struct trial *trial)
{
	struct texture texture = {.level_count = trial_int(trial, 1, 10)};
	uint32_t *texels = trial_pixels(trial, (size_t)texture.level_count * (SIDE + 1) * (SIDE + 1));
	for (int i = 0; i < texture.level_count; i++) {
		int width = trial_int(trial, 1, SIDE), height = trial_int(trial, 1, SIDE);
		texture.levels[i] = (struct surface){texels, width, height, width + 1};
		texels += (width + 1) * (height + 1);
	}
	return texture;
}

static struct pbr_material any_material(struct trial *trial, const struct texture textures[2])
{
	struct pbr_material material = {.flags = trial_int(trial, 0, 7) ? 0 : MATERIAL_UNLIT};
	float numbers[sizeof(material.factors) / sizeof(float)];
	for (size_t i = 0; i < LENGTH_OF(numbers); i++)
		numbers[i] = share_or_zero(trial);
	memcpy(&material.factors, numbers, sizeof(numbers));
	if (trial_int(trial, 0, 3) == 0)
		material.factors.metal = 1;
	material.is_decal = trial_int(trial, 0, 1);
	for (struct pbr_map *map = material.maps; map < material.maps + MAP_COUNT; map++) {
		int which = trial_int(trial, 0, 2);
		*map = (struct pbr_map){which < 2 ? &textures[which] : NULL, MAP_SAMPLER_PLAIN};
		map->opaque = trial_int(trial, 0, 1);
		if (trial_int(trial, 0, 1))
			continue;
		map->sampler.nearest = trial_int(trial, 0, 1);
		map->sampler.second_uv = trial_int(trial, 0, 1);
		for (int axis = 0; axis < 2; axis++) {
			map->sampler.wrap[axis] = trial_int(trial, WRAP_REPEAT, WRAP_CLAMP);
			for (int k = 0; k < 3; k++)
				map->sampler.transform[axis][k] = any_float(trial, -3, 3);
		}
	}
	return material;
}

static void any_environment(struct trial *trial, struct environment *environment)
{
	*environment = (struct environment){SIDE};
	environment->texels = trial_buffer(trial, environment_texel_count(SIDE), sizeof(uint32_t));
	environment->scale = any_float(trial, 0, 0.1f);
	for (int i = 0; i < 27; i++)
		environment->diffuse[i / 9][i % 9] = any_float(trial, -0.3f, 0.5f);
	for (int level = 0; level < ROUGHNESS_LEVELS; level++)
		for (int i = 0; i < 2 * (RESPONSE_STEPS + 1); i++)
			environment->response[level][i / 2][i % 2] =
				(random_bits(&trial->random) & 0x1fff1fff) + 0x18001800;
}

static struct pbr_job any_job(struct trial *trial)
{
	struct pbr_job job = {0};
	job.has_body = trial_int(trial, 0, 1);
	job.has_slopes = trial_int(trial, 0, 1);
	job.needs_alpha = job.translucent = trial_int(trial, 0, 1);
	job.alpha = any_float(trial, 0, 1);
	job.exposure = any_float(trial, 0, 3);
	for (int i = 0; i < 3; i++) {
		job.color[i] = any_float(trial, 0, 1);
		job.eye_at[i] = any_float(trial, -1, 1);
		job.eye_dx[i] = any_float(trial, -0.01f, 0.01f);
		job.eye_dy[i] = any_float(trial, -0.01f, 0.01f);
	}
	return job;
}

static void check_pbr(struct trial *trial)
{
	static struct environment environment;
	static struct pbr_points points;
	struct face_planes planes[ANY_FACETS], bodies[ANY_FACETS];
	any_planes(trial, planes, 2);
	any_planes(trial, bodies, 1);
	struct texture textures[2];
	for (int i = 0; i < 2; i++)
		textures[i] = any_texture(trial);
	struct pbr_material material = any_material(trial, textures);
	any_environment(trial, &environment);
	struct pbr_job job = any_job(trial);
	job.material = &material;
	job.environment = &environment;
	job.planes = planes;
	job.bodies = bodies;
	pbr_job_find_layouts(&job, trial_int(trial, FILTER_MIPMAP, FILTER_NEAREST));

	int count = clamp_int(trial->count, 2, PBR_CHUNK), first = trial_int(trial, 1, count - 1);
	struct stretch stretches[2];
	stretches[0] = any_stretch(trial, first);
	stretches[1] = any_stretch(trial, count - first);
	uint32_t *pixels = trial_pixels(trial, count);
	/* They lie in scratch memory, which may hold anything. */
	memset(&points, 0x7f, sizeof(points));
	memcpy(points.pixels, pixels, count * sizeof(*pixels));
	pbr_kernels()->sweep(&points, &job, stretches, LENGTH_OF(stretches));
	pbr_kernels()->paint(&points, &job, count);
	pbr_kernels()->shade(&points, &job, count);
	memcpy(pixels, points.pixels, count * sizeof(*pixels));
}

const struct kernel_check pbr_checks[] = {
	{"pbr", check_pbr},
	{0},
};
