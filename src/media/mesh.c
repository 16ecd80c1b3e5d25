#include "media/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "media/ranges.h"

_Static_assert(MESH_MAX_TRIANGLES <= EDGE_NEIGHBOUR, "an edge must be able to name any triangle");

size_t mesh_bytes(const struct mesh_header *header)
{
	return sizeof(*header) + header->part_count * sizeof(struct mesh_part) +
	       header->vertex_count * sizeof(struct mesh_vertex) +
	       header->triangle_count * sizeof(struct mesh_triangle) +
	       header->line_count * sizeof(struct mesh_line);
}

static bool parts_valid(const struct mesh *mesh)
{
	uint64_t triangle_count = 0;
	for (uint32_t i = 0; i < mesh->header.part_count; i++) {
		if (!mesh_material_is_valid(&mesh->parts[i].material))
			return false;
		triangle_count += mesh->parts[i].triangle_count;
	}
	return triangle_count == mesh->header.triangle_count;
}

static bool indices_valid(const struct mesh *mesh)
{
	uint32_t limit = mesh->header.vertex_count;
	for (uint32_t i = 0; i < mesh->header.triangle_count; i++) {
		const struct mesh_triangle *triangle = &mesh->triangles[i];
		for (int k = 0; k < 3; k++)
			if (triangle->corners[k] >= limit ||
			    (triangle->edges[k] & EDGE_NEIGHBOUR) >= mesh->header.triangle_count)
				return false;
	}
	for (uint32_t i = 0; i < mesh->header.line_count; i++)
		if (mesh->lines[i].ends[0] >= limit || mesh->lines[i].ends[1] >= limit)
			return false;
	return true;
}

static bool measure_vertices(struct mesh *mesh)
{
	memcpy(mesh->low, mesh->vertices[0].position, sizeof(mesh->low));
	memcpy(mesh->high, mesh->low, sizeof(mesh->high));
	for (uint32_t i = 0; i < mesh->header.vertex_count; i++) {
		const struct mesh_vertex *vertex = &mesh->vertices[i];
		if (!all_within(vertex->position, 3, MESH_MAX_COORDINATE) ||
		    !all_within(vertex->uv, 2, MESH_MAX_COORDINATE) ||
		    !all_within(vertex->second_uv, 2, MESH_MAX_COORDINATE) ||
		    !all_within(vertex->normal, 3, 1.01f))
			return false;
		for (int axis = 0; axis < 3; axis++) {
			mesh->low[axis] = min_float(mesh->low[axis], vertex->position[axis]);
			mesh->high[axis] = max_float(mesh->high[axis], vertex->position[axis]);
		}
	}
	return true;
}

bool mesh_open(struct mesh *mesh, const void *block, size_t bytes, struct error *error)
{
	*mesh = (struct mesh){0};
	const struct mesh_header *header = block;
	if (bytes < sizeof(*header) || header->part_count > MESH_MAX_PARTS ||
	    header->vertex_count == 0 || header->vertex_count > MESH_MAX_VERTICES ||
	    header->triangle_count > MESH_MAX_TRIANGLES || header->line_count > MESH_MAX_LINES ||
	    bytes != mesh_bytes(header))
		return error_set(error, "the mesh's counts do not match its size");

	mesh->header = *header;
	mesh->parts = (const struct mesh_part *)(header + 1);
	mesh->vertices = (const struct mesh_vertex *)(mesh->parts + header->part_count);
	mesh->triangles = (const struct mesh_triangle *)(mesh->vertices + header->vertex_count);
	mesh->lines = (const struct mesh_line *)(mesh->triangles + header->triangle_count);
	if (!parts_valid(mesh))
		return error_set(error, "the mesh has a material that is out of range");
	if (!indices_valid(mesh))
		return error_set(error, "the mesh names a vertex that it does not have");
	if (!measure_vertices(mesh))
		return error_set(error, "the mesh has a coordinate that is out of range");
	return true;
}

void mesh_finish(struct mesh *mesh)
{
	free(mesh->own_block);
	*mesh = (struct mesh){0};
}
