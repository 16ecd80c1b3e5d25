/* Works out where in a material's maps the kernels fetch, and which maps share those places. */

#include <math.h>
#include <string.h>

#include "geometry/kernels/pbr.h"

/* Of the texels in a square of the vertices' texture coordinates. */
static float texel_density(const struct pbr_map *map)
{
	const float(*m)[3] = map->sampler.transform;
	return fabsf(m[0][0] * m[1][1] - m[0][1] * m[1][0]) * map->texture->levels->width *
	       map->texture->levels->height;
}

static bool is_identity(const float transform[2][3])
{
	return transform[0][0] == 1 && transform[0][1] == 0 && transform[0][2] == 0 &&
	       transform[1][0] == 0 && transform[1][1] == 1 && transform[1][2] == 0;
}

static struct map_layout layout_of(const struct pbr_map *map, const float main_texels[2],
                                   enum texture_filter filter)
{
	const struct map_sampler *sampler = &map->sampler;
	const struct surface *levels = map->texture->levels;
	int count = filter == FILTER_MIPMAP && !sampler->second_uv
	                ? min_int(map->texture->level_count, MAP_LEVELS)
	                : 1;
	struct map_layout layout = {
		.sampler = *sampler,
		.level_offset =
			log2f(max_float(texel_density(map), 1) / main_texels[0] / main_texels[1]) / 2 + 0.5f,
		.last_level = (float)count - 1,
		.moved = !is_identity(sampler->transform),
		.always_nearest = filter == FILTER_NEAREST,
	};
	layout.is_plain = sampler->wrap[0] == WRAP_REPEAT && sampler->wrap[1] == WRAP_REPEAT &&
	                  !sampler->nearest && !layout.always_nearest && !layout.moved;
	for (int k = 0; k < count; k++) {
		layout.widths[k] = levels[k].width;
		layout.heights[k] = levels[k].height;
		layout.strides[k] = levels[k].stride;
		layout.starts[k] = levels[k].pixels - levels[0].pixels;
	}
	return layout;
}

static bool layouts_equal(const struct map_layout *a, const struct map_layout *b)
{
	return memcmp(a->widths, b->widths, offsetof(struct map_layout, sampler)) == 0 &&
	       map_samplers_equal(&a->sampler, &b->sampler);
}

bool pbr_main_texels(const struct pbr_material *material, float texels[2])
{
	for (const struct pbr_map *map = material->maps; map < material->maps + MAP_COUNT; map++) {
		if (map->texture) {
			texels[0] = (float)map->texture->levels->width;
			texels[1] = (float)map->texture->levels->height;
			return true;
		}
	}
	return false;
}

bool pbr_has_second_uv(const struct pbr_material *material)
{
	for (const struct pbr_map *map = material->maps; map < material->maps + MAP_COUNT; map++)
		if (map->texture && map->sampler.second_uv)
			return true;
	return false;
}

void pbr_job_find_layouts(struct pbr_job *job, enum texture_filter filter)
{
	const struct pbr_map *maps = job->material->maps;
	job->has_maps = pbr_main_texels(job->material, job->texels);
	job->has_second_uv = pbr_has_second_uv(job->material);
	struct map_layout *next = job->distinct_layouts;
	for (int kind = 0; kind < MAP_COUNT; kind++) {
		if (!maps[kind].texture)
			continue;
		*next = layout_of(&maps[kind], job->texels, filter);
		const struct map_layout *same = job->distinct_layouts;
		while (same < next && !layouts_equal(same, next))
			same++;
		job->layouts[kind] = same;
		next += same == next;
	}
}
