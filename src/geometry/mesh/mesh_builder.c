#include "geometry/mesh/mesh_builder.h"

#include <string.h>

#include "geometry/mesh/polygon.h"
#include "geometry/mesh/simplify.h"
#include "pixel/color.h"

/* Cosines of angles between faces or normals. */
#define SMOOTH_ABOVE 0.77f /* 40 degrees: made-up normals blend across anything flatter */
#define SAME_ABOVE 0.9999f
#define SHADED_ALIKE_ABOVE 0.998f /* 3.6 degrees */

#define SIMPLIFY_ABOVE_TRIANGLES 10000
/* If it filled the canvas. Framing leaves it smaller, and so about half a pixel. */
#define TOLERANCE_PIXELS 0.6f

/* Takes a call that has set `builder->error` if it failed. */
static void record_outcome(struct mesh_builder *builder, bool ok)
{
	builder->failed |= !ok;
}

void mesh_builder_begin_part(struct mesh_builder *builder, const struct mesh_material *material)
{
	if (builder->failed)
		return;
	if (builder->parts.count == MESH_MAX_PARTS)
		record_outcome(builder,
		               error_set(&builder->error, "it has more than %d materials", MESH_MAX_PARTS));
	else if (!ARRAY_APPEND(builder->parts, ((struct mesh_part){0, *material})))
		record_outcome(builder, error_no_memory(&builder->error));
}

uint32_t mesh_builder_add_vertex(struct mesh_builder *builder, struct mesh_vertex vertex)
{
	uint32_t index = 0;
	for (int axis = 0; axis < 3 && !builder->failed; axis++)
		if (!(fabsf(vertex.position[axis]) <= MESH_MAX_COORDINATE))
			record_outcome(builder, error_set(&builder->error,
			                                  "it has a vertex at %g, beyond the limit of %g",
			                                  vertex.position[axis], MESH_MAX_COORDINATE));
	for (int axis = 0; axis < 2; axis++) {
		if (!(fabsf(vertex.uv[axis]) <= MESH_MAX_COORDINATE))
			vertex.uv[axis] = 0;
		if (!(fabsf(vertex.second_uv[axis]) <= MESH_MAX_COORDINATE))
			vertex.second_uv[axis] = 0;
	}
	memcpy(vertex.normal, vector_unit(vector_of(vertex.normal)).raw, sizeof(vertex.normal));
	if (!builder->failed)
		record_outcome(builder,
		               vertex_set_add(&builder->vertices, &vertex, &index, &builder->error));
	return index;
}

static bool has_three_corners(const struct mesh_builder *builder,
                              const struct mesh_triangle *triangle)
{
	const struct mesh_vertex *vertices = builder->vertices.all.items;
	for (int k = 0; k < 3; k++)
		if (glms_vec3_eqv(vector_of(vertices[triangle->corners[k]].position),
		                  vector_of(vertices[triangle->corners[(k + 1) % 3]].position)))
			return false;
	return true;
}

static bool add_face(struct mesh_builder *builder, const uint32_t *corners, size_t count)
{
	size_t first = builder->triangles.count, end = first + count - 2;
	if (end > MESH_MAX_TRIANGLES)
		return error_set(&builder->error, "it has more than %d triangles", MESH_MAX_TRIANGLES);
	if (!ARRAY_RESERVE(builder->triangles, end))
		return error_no_memory(&builder->error);
	struct mesh_triangle *triangles = builder->triangles.items;
	if (!polygon_cut(triangles + first, builder->vertices.all.items, corners, count,
	                 &builder->error))
		return false;
	for (size_t i = first; i < end; i++)
		if (has_three_corners(builder, &triangles[i]))
			triangles[builder->triangles.count++] = triangles[i];
	builder->parts.items[builder->parts.count - 1].triangle_count +=
		builder->triangles.count - first;
	return true;
}

static bool add_line(struct mesh_builder *builder, const uint32_t ends[2])
{
	if (builder->lines.count == MESH_MAX_LINES)
		return error_set(&builder->error, "it has more than %d lines", MESH_MAX_LINES);
	return ARRAY_APPEND(builder->lines, ((struct mesh_line){{ends[0], ends[1]}})) ||
	       error_no_memory(&builder->error);
}

void mesh_builder_add_polygon(struct mesh_builder *builder, const uint32_t *corners, size_t count)
{
	if (builder->parts.count == 0)
		mesh_builder_begin_part(builder, &mesh_material_plain);
	if (!builder->failed && count >= 2)
		record_outcome(builder,
		               count == 2 ? add_line(builder, corners) : add_face(builder, corners, count));
}

static float flatness(const struct topology *topology, uint32_t side)
{
	return glms_vec3_dot(vector_unit(topology_normal(topology, side)),
	                     vector_unit(topology_normal(topology, topology->twins[side])));
}

/* The next corner round the same place, unless a crease or a border comes first. */
static uint32_t corner_beside(const struct topology *topology, uint32_t corner, bool forward)
{
	uint32_t side = forward ? corner : side_previous(corner), twin = topology->twins[side];
	if (twin == NO_TWIN || flatness(topology, side) < SMOOTH_ABOVE)
		return NO_TWIN;
	uint32_t beside = forward ? side_next(twin) : twin;
	return topology->places[*topology_corner(topology, beside)] ==
	               topology->places[*topology_corner(topology, corner)]
	           ? beside
	           : NO_TWIN;
}

/*
 * By angle, so that it does not matter how a face was cut up, and by size, so that a bevel
 * hardly bends the large flat face beside it.
 */
static vec3s weighted_normal(const struct topology *topology, uint32_t corner)
{
	vec3s at = topology_position(topology, corner);
	vec3s a = vector_unit(glms_vec3_sub(topology_position(topology, side_next(corner)), at));
	vec3s b = vector_unit(glms_vec3_sub(topology_position(topology, side_previous(corner)), at));
	vec3s normal = topology_normal(topology, corner), unit = vector_unit(normal);
	return glms_vec3_scale(unit, sqrtf(glms_vec3_dot(normal, unit)) *
	                                 acosf(clamp_float(glms_vec3_dot(a, b), -1, 1)));
}

/* Gives one normal to all the corners that meet smoothly at `start`. */
static void blend_normals(const struct topology *topology, uint32_t start, vec3s *normals,
                          bool *done)
{
	uint32_t first = start;
	for (uint32_t beside; (beside = corner_beside(topology, first, false)) != NO_TWIN;) {
		first = beside;
		if (beside == start)
			break;
	}
	vec3s sum = {{0}};
	size_t count = 0;
	for (uint32_t at = first; at != NO_TWIN && !done[at]; at = corner_beside(topology, at, true)) {
		sum = glms_vec3_add(sum, weighted_normal(topology, at));
		done[at] = true;
		count++;
	}
	for (uint32_t at = first; count--; at = corner_beside(topology, at, true))
		normals[at] = vector_unit(sum);
}

/* The file's normal if it has one, turned to the front; else a made-up one. */
static vec3s corner_normal(const struct topology *topology, uint32_t corner, vec3s *made,
                           bool *done)
{
	vec3s given = vector_of(topology->vertices[*topology_corner(topology, corner)].normal);
	if (glms_vec3_norm2(given) > 0) {
		if (topology->keeps_winding)
			return given;
		const float opposed_below = -0.3f;
		float agreement = glms_vec3_dot(given, vector_unit(topology_normal(topology, corner)));
		return agreement < opposed_below ? glms_vec3_negate(given) : given;
	}
	if (!done[corner])
		blend_normals(topology, corner, made, done);
	return made[corner];
}

static bool settle_corners(const struct topology *topology, struct vertex_set *settled,
                           uint32_t *corners, struct error *error)
{
	size_t count = 3 * topology->triangle_count;
	vec3s *made = allocate(count + 1, sizeof(*made), error);
	bool *done = allocate(count + 1, sizeof(*done), error);
	/* What each vertex last became, plus one. Most of its corners agree, and need no search. */
	uint32_t *latest = allocate(topology->vertex_count, sizeof(*latest), error);
	bool ok = made && done && latest;
	for (uint32_t corner = 0; ok && corner < count; corner++) {
		uint32_t own = *topology_corner(topology, corner);
		vec3s normal = corner_normal(topology, corner, made, done);
		if (latest[own] &&
		    glms_vec3_eqv(vector_of(settled->all.items[latest[own] - 1].normal), normal)) {
			corners[corner] = latest[own] - 1;
			continue;
		}
		struct mesh_vertex vertex = topology->vertices[own];
		memcpy(vertex.normal, normal.raw, sizeof(vertex.normal));
		ok = vertex_set_add(settled, &vertex, &corners[corner], error);
		latest[own] = corners[corner] + 1;
	}
	free(latest);
	free(done);
	free(made);
	return ok;
}

/* Replaces the builder's vertices by ones that all have normals. A point cloud keeps its own. */
static bool settle_vertices(struct mesh_builder *builder, struct topology *topology,
                            struct error *error)
{
	size_t count = 3 * topology->triangle_count;
	if (count == 0)
		return true;
	struct vertex_set settled = {0};
	uint32_t *corners = allocate(count, sizeof(*corners), error);
	bool ok = corners && settle_corners(topology, &settled, corners, error);
	for (uint32_t corner = 0; ok && corner < count; corner++)
		*topology_corner(topology, corner) = corners[corner];
	free(corners);
	for (size_t i = 0; ok && i < 2 * builder->lines.count; i++) {
		uint32_t *end = &builder->lines.items[i / 2].ends[i % 2];
		ok = vertex_set_add(&settled, &topology->vertices[*end], end, error);
	}
	vertex_set_drop_table(&settled);
	vertex_set_finish(&builder->vertices);
	builder->vertices = settled;
	topology->vertices = settled.all.items;
	return ok;
}

/* The size of a pixel in the mesh's units, when it is framed as large as it can be. */
static float pixel_size(const struct mesh_builder *builder)
{
	const struct mesh_vertex *vertices = builder->vertices.all.items;
	vec3s low = vector_of(vertices->position), high = low;
	for (size_t i = 1; i < builder->vertices.all.count; i++) {
		low = glms_vec3_minv(low, vector_of(vertices[i].position));
		high = glms_vec3_maxv(high, vector_of(vertices[i].position));
	}
	vec3s sides = glms_vec3_sub(high, low);
	float longest = glms_vec3_max(sides),
		  middle = glms_vec3_hadd(sides) - longest - glms_vec3_min(sides);
	struct size canvas = builder->view.canvas;
	if (builder->view.upright)
		return max_float(sides.y / canvas.height, max_float(sides.x, sides.z) / canvas.width);
	return max_float(longest / max_int(canvas.width, canvas.height),
	                 middle / min_int(canvas.width, canvas.height));
}

/* Settling the vertices again leaves out those that are no longer used. */
static bool simplify_for_canvas(struct mesh_builder *builder, struct topology *topology,
                                struct error *error)
{
	if (builder->view.canvas.width <= 0 || builder->view.canvas.height <= 0 ||
	    builder->triangles.count <= SIMPLIFY_ABOVE_TRIANGLES)
		return true;
	topology_finish(topology);
	*topology = (struct topology){builder->vertices.all.items, builder->triangles.items,
	                              builder->vertices.all.count, builder->triangles.count, true};
	if (!topology_find_places(topology, error) ||
	    !simplify(topology, builder->parts.items, builder->parts.count,
	              TOLERANCE_PIXELS * pixel_size(builder), error))
		return false;
	builder->triangles.count = topology->triangle_count;
	return topology_join(topology, error) && settle_vertices(builder, topology, error);
}

static float side_length(const struct topology *topology, uint32_t side)
{
	return glms_vec3_distance(topology_position(topology, side),
	                          topology_position(topology, side_next(side)));
}

static bool is_longest(const struct topology *topology, uint32_t side)
{
	return side_length(topology, side) >
	       1.001f * max_float(side_length(topology, side_next(side)),
	                          side_length(topology, side_previous(side)));
}

static bool looks_like_diagonal(const struct topology *topology, uint32_t side)
{
	return is_longest(topology, side) && is_longest(topology, topology->twins[side]) &&
	       flatness(topology, side) > SAME_ABOVE;
}

static bool shade_alike(const struct topology *topology, uint32_t corner, uint32_t other)
{
	const struct mesh_vertex *a = &topology->vertices[*topology_corner(topology, corner)];
	const struct mesh_vertex *b = &topology->vertices[*topology_corner(topology, other)];
	return a->color == b->color && a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] &&
	       glms_vec3_dot(vector_of(a->normal), vector_of(b->normal)) > SHADED_ALIKE_ABOVE;
}

static uint32_t describe_edge(const struct mesh_builder *builder, const struct topology *topology,
                              uint32_t side, uint32_t part_end)
{
	uint32_t twin = topology->twins[side], wire = *topology_edge(topology, side);
	if (twin == NO_TWIN)
		return EDGE_OPEN | EDGE_SHARP | wire;
	uint32_t edge = twin / 3;
	if (twin < side)
		return edge;
	if (twin >= part_end || !shade_alike(topology, side, side_next(twin)) ||
	    !shade_alike(topology, side_next(side), twin))
		edge |= EDGE_SHARP;
	if (!builder->guess_quads || !looks_like_diagonal(topology, side))
		edge |= wire | *topology_edge(topology, twin);
	return edge;
}

static void describe_edges(const struct mesh_builder *builder, const struct topology *topology)
{
	uint32_t side = 0;
	for (size_t i = 0; i < builder->parts.count; i++)
		for (uint32_t end = side + 3 * builder->parts.items[i].triangle_count; side < end; side++)
			*topology_edge(topology, side) = describe_edge(builder, topology, side, end);
}

static bool may_show_through(const struct mesh_material *material)
{
	return material->flags & MATERIAL_BLENDED || material->cutoff > 0 ||
	       material->factors.transmission > 0;
}

/* A surface with any clear part is no shell. Its first triangle records that for all of it. */
static void mark_shells(const struct mesh_builder *builder, const struct topology *topology)
{
	uint32_t *shells = topology->shells, triangle = 0;
	for (size_t i = 0; i < builder->parts.count; i++) {
		const struct mesh_part *part = &builder->parts.items[i];
		for (uint32_t end = triangle + part->triangle_count; triangle < end; triangle++)
			if (shells[triangle] != NO_SHELL && may_show_through(&part->material))
				shells[shells[triangle]] = NO_SHELL;
	}
	for (uint32_t side = 0; side < 3 * topology->triangle_count; side++)
		if (shells[side / 3] != NO_SHELL && shells[shells[side / 3]] != NO_SHELL)
			*topology_edge(topology, side) |= EDGE_SHELL;
}

static uint32_t flags_of(const struct mesh_builder *builder, bool closed)
{
	uint32_t flags = closed ? MESH_CLOSED : 0;
	for (size_t i = 0; i < builder->vertices.all.count; i++) {
		const struct mesh_vertex *vertex = &builder->vertices.all.items[i];
		flags |= vertex->uv[0] != 0 || vertex->uv[1] != 0 ? MESH_HAS_UV : 0;
		flags |= vertex->color != COLOR_WHITE ? MESH_HAS_COLORS : 0;
	}
	return flags;
}

static uint8_t *put(uint8_t *out, const void *items, size_t count, size_t size)
{
	return count ? mempcpy(out, items, count * size) : out;
}

static bool pack(const struct mesh_builder *builder, bool closed, struct mesh *mesh,
                 struct error *error)
{
	struct mesh_header header = {builder->parts.count, builder->vertices.all.count,
	                             builder->triangles.count, builder->lines.count,
	                             flags_of(builder, closed)};
	uint8_t *block = allocate(1, mesh_bytes(&header), error);
	if (!block)
		return false;
	uint8_t *out = put(block, &header, 1, sizeof(header));
	out = put(out, builder->parts.items, header.part_count, sizeof(struct mesh_part));
	out = put(out, builder->vertices.all.items, header.vertex_count, sizeof(struct mesh_vertex));
	out = put(out, builder->triangles.items, header.triangle_count, sizeof(struct mesh_triangle));
	put(out, builder->lines.items, header.line_count, sizeof(struct mesh_line));
	if (!mesh_open(mesh, block, mesh_bytes(&header), error)) {
		free(block);
		return false;
	}
	mesh->own_block = block;
	return true;
}

static bool complete(struct mesh_builder *builder, struct mesh *mesh, struct error *error)
{
	if (builder->failed) {
		*error = builder->error;
		return false;
	}
	if (builder->vertices.all.count == 0)
		return error_set(error, "it has no points, lines or faces");
	vertex_set_drop_table(&builder->vertices);
	struct topology topology = {builder->vertices.all.items, builder->triangles.items,
	                            builder->vertices.all.count, builder->triangles.count,
	                            builder->keeps_winding};
	bool ok = topology_find_places(&topology, error) && topology_join(&topology, error) &&
	          settle_vertices(builder, &topology, error) &&
	          simplify_for_canvas(builder, &topology, error);
	if (ok) {
		describe_edges(builder, &topology);
		mark_shells(builder, &topology);
	}
	topology_finish(&topology);
	return ok && pack(builder, topology.closed, mesh, error);
}

bool mesh_builder_finish(struct mesh_builder *builder, struct mesh *mesh, struct error *error)
{
	bool ok = complete(builder, mesh, error);
	vertex_set_finish(&builder->vertices);
	free(builder->triangles.items);
	free(builder->lines.items);
	free(builder->parts.items);
	return ok;
}
