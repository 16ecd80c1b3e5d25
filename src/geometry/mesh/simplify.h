#pragma once

#include "geometry/mesh/topology.h"

/*
 * Removes the vertices that could not be missed: those whose position and place in a texture the
 * faces that remain give to within `tolerance`, and whose normal and colour they nearly give.
 * Seams, creases, borders and parts keep their course. It shortens the topology's triangles and the
 * parts. It needs only the places, and keeps them up to date.
 */
bool simplify(struct topology *topology, struct mesh_part *parts, size_t part_count,
              float tolerance, struct error *error);
