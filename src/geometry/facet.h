#pragma once

#include "geometry/pipeline.h"

/* A face, set up for shading. What every pixel needs comes first. */
struct facet {
	const struct batch *batch;
	uint32_t face;
	uint32_t look; /* the batch's */
	int16_t level; /* of detail, if it does not vary; it may be negative */
	bool level_varies;
	bool is_set_up; /* what follows is found only once the face is known to show */
	float least_q;
	uint32_t depth_steps[2]; /* across and down, as in its depth_triangle */
	union {
		struct {
			struct face_planes planes;
			vec3s tangent, bitangent; /* along u and v, if it is bumpy */
		};
		struct pbr_planes pbr_planes;
	};
};

static inline void facet_init(struct facet *facet, const struct batch *batch, uint32_t face,
                              const struct depth_triangle *triangle)
{
	facet->batch = batch;
	facet->face = face;
	facet->look = batch->pose->shading == SHADING_BLANK ? LOOK_OF_BACKGROUND : batch->look;
	facet->is_set_up = false;
	facet->depth_steps[0] = triangle->depth_dx;
	facet->depth_steps[1] = triangle->depth_dy;
}

void facet_fit_planes(struct facet *facet, const struct renderer *renderer);
void facet_fit_pbr_planes(struct facet *facet);

/* For a face of the classic styles. */
static inline const struct face_planes *facet_planes(struct facet *facet,
                                                     const struct renderer *renderer)
{
	if (!facet->is_set_up)
		facet_fit_planes(facet, renderer);
	return &facet->planes;
}

/* For a face whose pose has SHADING_PBR. */
static inline const struct pbr_planes *facet_pbr_planes(struct facet *facet)
{
	if (!facet->is_set_up)
		facet_fit_pbr_planes(facet);
	return &facet->pbr_planes;
}

/* The map whose texels its level of detail counts in; or NULL. */
static inline const struct pbr_map *pbr_main_map(const struct pbr_material *material)
{
	for (int kind = 0; kind < MAP_COUNT; kind++)
		if (material->maps[kind].texture)
			return &material->maps[kind];
	return NULL;
}

/* At a pixel, in units of LOD_ONE, for the material's texture or else its slopes. */
int facet_level_at(const struct facet *facet, int x, int y);

static inline void facet_corners(const struct facet *facet, struct screen_point points[3])
{
	const struct screen_vertex *corners[3];
	batch_corners(facet->batch, facet->face, corners);
	for (int k = 0; k < 3; k++)
		points[k] = corners[k]->at;
}

static inline const struct facet *planes_facet(const struct face_planes *planes)
{
	return CONTAINER_OF(planes, const struct facet, planes);
}

static inline const struct texture *material_main_texture(const struct material *material)
{
	return material->texture ? material->texture : material->slopes;
}

/* A texture of one level needs no levels of detail. */
static inline enum texture_filter material_filter(const struct material *material,
                                                  enum texture_filter wanted)
{
	bool has_levels = material->slopes || (material->texture && material->texture->level_count > 1);
	return wanted == FILTER_MIPMAP && !has_levels ? FILTER_BILINEAR : wanted;
}
