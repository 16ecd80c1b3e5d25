#pragma once

#include "media/mesh.h"

/* Models of about 100,000 triangles, of the kinds that are hard to draw, in the working folder. */

/* product.gltf: the mesh, double-sided, with 2048-pixel maps of colour, normals and the rest. */
void write_product(const struct mesh *mesh);

/* tubes.stl: a rack of that many open tubes each way, whose faces are as long as it is tall. */
void write_tubes(int across);
