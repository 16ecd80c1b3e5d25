#pragma once

#include "base/rect.h"
#include "geometry/array.h"
#include "geometry/mesh/vertex_set.h"

/*
 * Makes a mesh from polygons as files give them: it joins shared corners, cuts polygons into
 * triangles, repairs their winding and supplies missing normals. It remembers its first failure,
 * which mesh_builder_finish reports. Zero is an empty builder.
 */
struct mesh_builder {
	struct vertex_set vertices;
	ARRAY_OF(struct mesh_triangle) triangles; /* whose edges hold only EDGE_WIRE so far */
	ARRAY_OF(struct mesh_line) lines;
	ARRAY_OF(struct mesh_part) parts;
	/* For formats without polygons: two triangles that make a flat quad count as one. */
	bool guess_quads;
	bool keeps_winding; /* for formats that say which side is the front */
	struct mesh_view view;
	bool failed;
	struct error error;
};

/* The polygons that follow are of this material. */
void mesh_builder_begin_part(struct mesh_builder *builder, const struct mesh_material *material);

/* Returns its index. A normal of length 0 is made up later. */
uint32_t mesh_builder_add_vertex(struct mesh_builder *builder, struct mesh_vertex vertex);

/* Two corners make a line, and one only a point. A polygon may be concave. */
void mesh_builder_add_polygon(struct mesh_builder *builder, const uint32_t *corners, size_t count);

/* Releases the builder's memory, whatever the outcome. */
bool mesh_builder_finish(struct mesh_builder *builder, struct mesh *mesh, struct error *error);
