#pragma once

#include "media/mesh.h"

/*
 * Cuts a polygon of three or more corners, convex or not, into `count` - 2 triangles that wind as
 * it does. Their edges are EDGE_WIRE where they are the polygon's own, and otherwise 0.
 */
bool polygon_cut(struct mesh_triangle *triangles, const struct mesh_vertex *vertices,
                 const uint32_t *corners, size_t count, struct error *error);
