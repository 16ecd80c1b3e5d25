#pragma once

#include "base/util.h"

/* What a model's file says of a surface. The model is glTF's; other formats fill in part of it. */

#define MESH_MAX_TEXTURES 256
#define MESH_NO_TEXTURE UINT32_MAX

enum map_kind {
	MAP_COLOR,
	MAP_NORMAL,
	MAP_METAL_ROUGHNESS, /* in blue and green */
	MAP_OCCLUSION,       /* in red */
	MAP_EMISSIVE,
	MAP_TRANSMISSION, /* in red */
	MAP_COUNT,
};

enum map_wrap {
	WRAP_REPEAT,
	WRAP_MIRROR,
	WRAP_CLAMP,
};

/* How a texture lies on a surface. */
struct map_sampler {
	uint32_t wrap[2];      /* enum map_wrap, along u and v */
	uint32_t nearest;      /* its texels are meant to show as squares */
	uint32_t second_uv;    /* it follows the vertices' `second_uv` */
	float transform[2][3]; /* of (u, v, 1), which here count from the top left */
};

#define MAP_SAMPLER_PLAIN                     \
	{                                         \
		.transform = { {1, 0, 0}, {0, 1, 0} } \
	}

struct mesh_map {
	uint32_t texture; /* which of the model's, or MESH_NO_TEXTURE */
	struct map_sampler sampler;
};

/* Colours are red, green and blue in linear light. Each factor multiplies its map. */
struct pbr_factors {
	float alpha;
	float metal, roughness;
	float emissive[3];
	float normal_scale, occlusion_strength;
	float transmission, attenuation[3];     /* what is left of light that has passed through */
	float reflectance, grazing_reflectance; /* of what is not metal */
	float clearcoat, clearcoat_roughness;
};

enum material_flags {
	MATERIAL_PBR = 1, /* the file gave its factors */
	MATERIAL_ONE_SIDED = 2,
	MATERIAL_BLENDED = 4,
	MATERIAL_UNLIT = 8,
	MATERIAL_FACETED = 16, /* its faces came without normals */
};

struct mesh_material {
	uint32_t color;  /* opaque; it multiplies the texture and the vertices' colours */
	float cutoff;    /* texels with less alpha than this are holes; 0 ignores alpha */
	float gloss;     /* the strength of highlights, from 0 to 1 */
	float shininess; /* their Phong exponent */
	uint32_t flags;
	struct pbr_factors factors;
	struct mesh_map maps[MAP_COUNT];
};

#define MESH_MIN_SHININESS 8.0f
#define MESH_MAX_SHININESS 256.0f
/* Of an emissive colour, a normal scale and the numbers of a transform. */
#define MATERIAL_MAX_NUMBER 1e6f

/* Plain white, with a moderate gloss. */
extern const struct mesh_material mesh_material_plain;

static inline bool map_samplers_equal(const struct map_sampler *a, const struct map_sampler *b)
{
	bool equal = a->wrap[0] == b->wrap[0] && a->wrap[1] == b->wrap[1] && a->nearest == b->nearest &&
	             a->second_uv == b->second_uv;
	for (int i = 0; i < 6; i++)
		equal &= a->transform[i / 3][i % 3] == b->transform[i / 3][i % 3];
	return equal;
}

bool mesh_material_is_valid(const struct mesh_material *material);
