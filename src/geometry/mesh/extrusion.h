#pragma once

#include "geometry/mesh/contours.h"
#include "media/mesh.h"

struct extrusion {
	const struct contours *contours; /* at least one */
	struct size picture;             /* that they were traced from, for texture coordinates */
	float units_per_pixel;
	float thickness, bevel; /* in units. The bevel grows outward, so no stroke is too thin for it */
	const struct mesh_material *material;
};

/* A solid about the origin that faces +Z. */
bool extrusion_build(const struct extrusion *extrusion, struct mesh *mesh, struct error *error);
