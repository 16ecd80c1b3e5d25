#include "media/material.h"

#include "media/ranges.h"
#include "pixel/color.h"

#define NO_MAP                             \
	{                                      \
		MESH_NO_TEXTURE, MAP_SAMPLER_PLAIN \
	}

const struct mesh_material mesh_material_plain = {
	.color = COLOR_WHITE,
	.gloss = 0.6f,
	.shininess = 48,
	.factors =
		{
			.alpha = 1,
			.roughness = 0.35f,
			.normal_scale = 1,
			.occlusion_strength = 1,
			.attenuation = {1, 1, 1},
			.reflectance = 0.04f,
			.grazing_reflectance = 1,
		},
	.maps = {NO_MAP, NO_MAP, NO_MAP, NO_MAP, NO_MAP, NO_MAP},
};

static bool map_is_valid(const struct mesh_map *map)
{
	const struct map_sampler *sampler = &map->sampler;
	return (map->texture < MESH_MAX_TEXTURES || map->texture == MESH_NO_TEXTURE) &&
	       sampler->wrap[0] <= WRAP_CLAMP && sampler->wrap[1] <= WRAP_CLAMP &&
	       all_within(sampler->transform[0], 3, MATERIAL_MAX_NUMBER) &&
	       all_within(sampler->transform[1], 3, MATERIAL_MAX_NUMBER);
}

bool mesh_material_is_valid(const struct mesh_material *material)
{
	for (int kind = 0; kind < MAP_COUNT; kind++)
		if (!map_is_valid(&material->maps[kind]))
			return false;
	const struct pbr_factors *factors = &material->factors;
	const float shares[] = {
		material->cutoff,
		material->gloss,
		factors->alpha,
		factors->metal,
		factors->roughness,
		factors->occlusion_strength,
		factors->transmission,
		factors->reflectance,
		factors->grazing_reflectance,
		factors->clearcoat,
		factors->clearcoat_roughness,
	};
	return all_between(shares, LENGTH_OF(shares), 0, 1) &&
	       all_between(factors->attenuation, 3, 0, 1) &&
	       all_between(factors->emissive, 3, 0, MATERIAL_MAX_NUMBER) &&
	       all_within(&factors->normal_scale, 1, MATERIAL_MAX_NUMBER) &&
	       all_between(&material->shininess, 1, MESH_MIN_SHININESS, MESH_MAX_SHININESS);
}
