#pragma once

#include "geometry/pipeline.h"

/* A face, set up for shading. What every pixel needs comes first. */
struct facet {
	const struct batch *batch;
	uint32_t face;
	uint32_t look; /* the batch's */
	int16_t level; /* of detail, if it does not vary; it may be negative */
	bool level_varies;
	float least_q;
	struct face_planes planes;
	vec3s tangent, bitangent; /* along u and v, if it is bumpy */
};

/* How many faces are set up at a time. */
#define FACET_RUN 64

void facets_init(struct facet *facets, const struct renderer *renderer, const struct batch *batch,
                 const uint32_t *faces, int count);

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
