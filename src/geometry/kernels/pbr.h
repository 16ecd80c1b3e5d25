#pragma once

/*
 * Physically based shading: glTF's metallic-roughness model under an environment, by the split-sum
 * method. Its kernels work on a chunk of pixels of one material, from anywhere in a block, so small
 * triangles fill vectors as well as large ones do.
 */

#include "geometry/kernels/fill.h"
#include "media/material.h"
#include "pixel/texture.h"

/* An environment is blurred for this many roughnesses, in even steps from the least to 1. */
#define ROUGHNESS_LEVELS 28
#define LEAST_ROUGHNESS 0.045f
#define ROUGHNESS_STEP ((1 - LEAST_ROUGHNESS) / (ROUGHNESS_LEVELS - 1))
/*
 * Each level is an octahedral map. The whole ones and those of half the side lie in one row, and
 * the rest in a second. A blurred level needs few texels, and few stay in the cache.
 */
#define FIRST_HALVED_LEVEL 2
#define FIRST_QUARTERED_LEVEL 6
/* A texel's alpha `a` multiplies the square roots of its light by (1 + a / this) squared. */
#define RADIANCE_GAIN_STEPS 96.0f
#define RESPONSE_STEPS 32
#define RESPONSE_ONE 32767

/* The light that arrives from every direction. Colours are red, green and blue. */
struct environment {
	int side;         /* of the sharpest levels */
	uint32_t *texels; /* with a row and a texel to spare */
	float scale;      /* the light of a white texel without gain */
	/* What a white matt surface gives back: factors of 1, x, y, z, xy, yz, zx, xx and zz. */
	float diffuse[3][9];
	/*
	 * By level and by the cosine between normal and eye, how much of the light a surface reflects:
	 * the first number times its reflectance head on, plus the second times that at grazing. Each
	 * has the next step's in its high half.
	 */
	uint32_t response[ROUGHNESS_LEVELS][RESPONSE_STEPS + 1][2];
};

/* From one row of texels to the next. A power of two would crowd a level into a few cache sets. */
static inline int environment_stride(int side)
{
	return (ROUGHNESS_LEVELS - FIRST_QUARTERED_LEVEL) * side / 4 + 16;
}

static inline size_t environment_texel_count(int side)
{
	return (size_t)environment_stride(side) * (side * 5 / 4 + 1) + 1;
}

struct pbr_map {
	const struct texture *texture; /* or NULL */
	struct map_sampler sampler;
	bool opaque;
};

struct pbr_material {
	struct pbr_factors factors;
	struct pbr_map maps[MAP_COUNT];
	uint32_t flags; /* enum material_flags */
	float cutoff;
	bool is_decal; /* the colour shows through its map, and does not tint it */
};

#define PBR_CHUNK 128
#define PBR_ROW (PBR_CHUNK + FILL_SLACK)

/* Where bilinear fetches are made. */
struct fetch_rows {
	uint32_t upper[PBR_ROW], lower[PBR_ROW], weights[PBR_ROW];
};

#define MAP_LEVELS 8

/* All that decides which of a map's texels a pixel takes. A material's maps often share one. */
struct map_layout {
	uint32_t widths[MAP_LEVELS], heights[MAP_LEVELS], starts[MAP_LEVELS], strides[MAP_LEVELS];
	struct map_sampler sampler;
	float level_offset, last_level;
	bool moved, always_nearest;
	bool is_plain; /* it repeats, and is neither moved nor shown as squares */
};

/* A chunk of pixels, as rows of each thing that is known of them. */
struct pbr_points {
	_Alignas(32) float normal[3][PBR_ROW];
	float eye[3][PBR_ROW], least_roughness[PBR_ROW], uv[2][PBR_ROW], detail[PBR_ROW];
	uint32_t offsets[PBR_ROW]; /* of their facets' planes */
	float body[BODY_Q][PBR_ROW];

	float color[4][PBR_ROW]; /* in the end, the light that leaves; and alpha */
	float metal[PBR_ROW], roughness[PBR_ROW], occlusion[PBR_ROW];
	float glow[3][PBR_ROW], through[3][PBR_ROW], under_coat[PBR_ROW];
	float ray[3][PBR_ROW], irradiance[3][PBR_ROW], facing[PBR_ROW], response[2][PBR_ROW];

	struct fetch_rows in_map, in_environment;
	uint32_t fetched[2][PBR_ROW]; /* last: blue with green, and red with alpha */
	uint32_t pixels[PBR_ROW];
	const struct map_layout *layout; /* for which `in_map` was found; or NULL */
};

/* What the pixels of a chunk have in common. */
struct pbr_job {
	const struct pbr_material *material;
	float color[3], alpha; /* the factors, as the scene has changed them */
	const struct face_planes *planes, *bodies;
	bool has_body, has_maps, has_second_uv;
	bool has_slopes; /* its normal map is as in bump.h */
	bool translucent, needs_alpha;
	float texels[2];                             /* as in the fit_job */
	const struct map_layout *layouts[MAP_COUNT]; /* NULL where there is no map */
	struct map_layout distinct_layouts[MAP_COUNT];

	/* The way to the eye from the canvas's first pixel, and its change across and down. */
	float eye_at[3], eye_dx[3], eye_dy[3];
	const struct environment *environment;
	float exposure;
};

/* Once the job has its material, this finds what follows from the maps. */
void pbr_job_find_layouts(struct pbr_job *job, enum texture_filter filter);

/* The size of its first map, in which levels of detail count. False if it has no map. */
bool pbr_main_texels(const struct pbr_material *material, float texels[2]);
bool pbr_has_second_uv(const struct pbr_material *material);

/* In the order of their use. pbr_lanes.h defines them. */
struct pbr_kernels {
	void (*sweep)(struct pbr_points *points, const struct pbr_job *job,
	              const struct stretch *stretches, int stretch_count);
	/* Turns the body, and the map of colours, into the rows of colour and alpha. */
	void (*paint)(struct pbr_points *points, const struct pbr_job *job, int count);
	/* Makes pixels. For what is translucent, they start as what lies behind. */
	void (*shade)(struct pbr_points *points, const struct pbr_job *job, int count);
};

extern const struct pbr_kernels pbr_kernels_c, pbr_kernels_avx2, pbr_kernels_neon;

static inline const struct pbr_kernels *pbr_kernels(void)
{
	return KERNELS_FOR_TIER(pbr_kernels, cpu_tier());
}
