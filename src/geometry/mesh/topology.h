#pragma once

#include "geometry/vector.h"
#include "media/mesh.h"

#define NO_TWIN UINT32_MAX
#define NO_SHELL UINT32_MAX

/*
 * How triangles join, judged by where their corners lie. Side 3t + k is the edge from corner k of
 * triangle t to the next, and also names that corner.
 */
struct topology {
	struct mesh_vertex *vertices;
	struct mesh_triangle *triangles;
	size_t vertex_count, triangle_count;
	bool keeps_winding;
	uint32_t *places; /* of each vertex: the same number for the same position */
	uint32_t *twins;  /* of each side: the same edge in the next triangle, or NO_TWIN */
	uint32_t *shells; /* of each triangle: the first of its closed, outward surface; or NO_SHELL */
	bool closed;
};

/* Needs the first five members. */
bool topology_find_places(struct topology *topology, struct error *error);
/*
 * Given the places, finds the rest. Unless it `keeps_winding`, it turns triangles over until
 * neighbours agree which side is the front. A closed surface then faces outward, unless all of it
 * faced inward.
 */
bool topology_join(struct topology *topology, struct error *error);
void topology_finish(struct topology *topology);

static inline uint32_t side_next(uint32_t side)
{
	return side % 3 == 2 ? side - 2 : side + 1;
}

static inline uint32_t side_previous(uint32_t side)
{
	return side % 3 == 0 ? side + 2 : side - 1;
}

static inline uint32_t *topology_corner(const struct topology *topology, uint32_t side)
{
	return &topology->triangles[side / 3].corners[side % 3];
}

static inline uint32_t *topology_edge(const struct topology *topology, uint32_t side)
{
	return &topology->triangles[side / 3].edges[side % 3];
}

static inline vec3s topology_position(const struct topology *topology, uint32_t side)
{
	return vector_of(topology->vertices[*topology_corner(topology, side)].position);
}

/* Of the side's triangle, and twice its area long. */
static inline vec3s topology_normal(const struct topology *topology, uint32_t side)
{
	return triangle_normal(topology_position(topology, side),
	                       topology_position(topology, side_next(side)),
	                       topology_position(topology, side_previous(side)));
}
