#pragma once

#include "media/mesh.h"
#include "pixel/texture.h"

/*
 * Makes a finer copy of a mesh that has triangles, whose surface has moved outward by the texture's
 * brightness: at white, by `depth` times half the longest side of its box.
 */
bool displacement_build(struct mesh *out, const struct mesh *mesh, const struct texture *heights,
                        float depth, struct error *error);
