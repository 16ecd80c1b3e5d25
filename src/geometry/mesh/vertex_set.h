#pragma once

#include "geometry/array.h"
#include "media/mesh.h"

/* Vertices of which no two are the same, in order of arrival. Zero is empty. */
struct vertex_set {
	ARRAY_OF(struct mesh_vertex) all;
	uint32_t *slots; /* a hash table */
	size_t slot_count;
};

/* Finds the vertex, or adds it. */
bool vertex_set_add(struct vertex_set *set, const struct mesh_vertex *vertex, uint32_t *index,
                    struct error *error);
/* Saves memory until the next addition. */
void vertex_set_drop_table(struct vertex_set *set);
void vertex_set_finish(struct vertex_set *set);

/* Gives each vertex a number below `count`, which is the same for those at the same position. */
bool vertices_find_places(uint32_t *places, const struct mesh_vertex *vertices, size_t count,
                          struct error *error);
