#pragma once

#include "geometry/pipeline.h"

/* A face, set up for shading. What every pixel needs comes first. */
struct facet {
	const struct batch *batch;
	uint32_t face;
	uint32_t look; /* the batch's */
	int16_t level; /* of detail, if it does not vary; it may be negative */
	bool level_varies;
	bool has_pbr_planes; /* they are fitted only once the face is known to show */
	float least_q;
	union {
		struct {
			struct face_planes planes;
			vec3s tangent, bitangent; /* along u and v, if it is bumpy */
		};
		struct pbr_planes pbr_planes;
	};
};

/* How many faces are set up at a time. */
#define FACET_RUN 64

void facets_init(struct facet *facets, const struct renderer *renderer, const struct batch *batch,
                 const uint32_t *faces, int count);

void facet_fit_pbr_planes(struct facet *facet);

/* For a face whose pose has SHADING_PBR. */
static inline const struct pbr_planes *facet_pbr_planes(struct facet *facet)
{
	if (!facet->has_pbr_planes)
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
