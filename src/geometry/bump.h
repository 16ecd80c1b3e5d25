#pragma once

#include "geometry/vector.h"
#include "pixel/texture.h"

struct bump_q {
	float at, step;
	int first;
};
/*
 * Makes a texture of slopes from one whose brightness is height: along u in red and along v in
 * green, with 128 for level. They are scaled so that any picture gives bumps of the same steepness.
 */
bool bump_slopes_init(struct texture *slopes, const struct texture *heights, struct error *error);

/* Tilts normals of length `q`, which lie in three rows `stride` apart. */
void bump_bend(float *normals, ptrdiff_t stride, struct bump_q q, const uint32_t *slopes,
               vec3s tangent, vec3s bitangent, int count);
