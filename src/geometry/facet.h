#pragma once

#include "geometry/pipeline.h"

/* A face, set up for shading. */
struct facet {
	struct planes planes;
	const struct batch *batch;
	struct screen_point corners[3];
	bool level_varies;
	int level;                /* of detail, if it does not vary; it may be negative */
	vec3s tangent, bitangent; /* along u and v, if it is bumpy */
};

/* Turns the differences along a face's edges from its first corner into steps between pixels. */
struct gradient_basis {
	double dx[2], dy[2];
	int x, y;                  /* the pixel that holds the first corner */
	double x_offset, y_offset; /* from that corner to the pixel's centre */
};

/* The face has an area. */
static inline struct gradient_basis gradient_basis_of(struct screen_point a, struct screen_point b,
                                                      struct screen_point c)
{
	double scale = SUBPIXELS / (double)signed_area(a, b, c);
	int x = a.x >> SUBPIXEL_BITS, y = a.y >> SUBPIXEL_BITS;
	return (struct gradient_basis){
		{(c.y - a.y) * scale, (a.y - b.y) * scale},
		{(a.x - c.x) * scale, (b.x - a.x) * scale},
		x,
		y,
		(pixel_centre(x) - a.x) * (1.0 / SUBPIXELS),
		(pixel_centre(y) - a.y) * (1.0 / SUBPIXELS),
	};
}

void facet_init(struct facet *facet, const struct renderer *renderer, const struct batch *batch,
                uint32_t face);

/* At a pixel, in units of LOD_ONE, for the material's texture or else its slopes. */
int facet_level_at(const struct facet *facet, int x, int y);

static inline const struct facet *run_facet(const struct run *run)
{
	return CONTAINER_OF(run->planes, const struct facet, planes);
}

static inline const struct texture *material_main_texture(const struct material *material)
{
	return material->texture ? material->texture : material->slopes;
}
