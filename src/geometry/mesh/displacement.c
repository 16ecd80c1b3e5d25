#include "geometry/mesh/displacement.h"

#include "geometry/mesh/mesh_builder.h"
#include "geometry/vector.h"
#include "pixel/color.h"

#define WANTED_TRIANGLES 60000
/* Finer detail than this in the texture would fall between the vertices. */
#define HEIGHTS_SIDE 192

struct splitter {
	struct mesh_builder *builder; /* NULL only to count */
	float longest_square;
	size_t count, most;
};

static struct mesh_vertex halfway(const struct mesh_vertex *a, const struct mesh_vertex *b)
{
	struct mesh_vertex middle = {.color = color_mix(a->color, b->color, 128)};
	for (int k = 0; k < 3; k++) {
		middle.position[k] = (a->position[k] + b->position[k]) / 2;
		middle.normal[k] = (a->normal[k] + b->normal[k]) / 2;
	}
	for (int k = 0; k < 2; k++) {
		middle.uv[k] = (a->uv[k] + b->uv[k]) / 2;
		middle.second_uv[k] = (a->second_uv[k] + b->second_uv[k]) / 2;
	}
	return middle;
}

/* Whether an edge is halved depends on its length alone, so neighbours agree and no crack opens. */
static void split(struct splitter *splitter, const struct mesh_vertex *const corners[3])
{
	int longest = 0;
	float squares[3];
	for (int k = 0; k < 3; k++) {
		squares[k] = glms_vec3_distance2(vector_of(corners[k]->position),
		                                 vector_of(corners[(k + 1) % 3]->position));
		longest = squares[k] > squares[longest] ? k : longest;
	}
	if (squares[longest] > splitter->longest_square && splitter->count <= splitter->most) {
		const struct mesh_vertex *a = corners[longest], *b = corners[(longest + 1) % 3],
								 *c = corners[(longest + 2) % 3];
		struct mesh_vertex middle = halfway(a, b);
		if (!glms_vec3_eqv(vector_of(middle.position), vector_of(a->position)) &&
		    !glms_vec3_eqv(vector_of(middle.position), vector_of(b->position))) {
			split(splitter, (const struct mesh_vertex *[]){a, &middle, c});
			split(splitter, (const struct mesh_vertex *[]){&middle, b, c});
			return;
		}
	}
	splitter->count++;
	uint32_t indices[3];
	for (int k = 0; splitter->builder && k < 3; k++)
		indices[k] = mesh_builder_add_vertex(splitter->builder, *corners[k]);
	if (splitter->builder)
		mesh_builder_add_polygon(splitter->builder, indices, 3);
}

static void split_all(struct splitter *splitter, const struct mesh *mesh)
{
	const struct mesh_triangle *triangle = mesh->triangles;
	splitter->count = 0;
	for (const struct mesh_part *part = mesh->parts; part < mesh->parts + mesh->header.part_count;
	     part++) {
		if (splitter->builder)
			mesh_builder_begin_part(splitter->builder, &part->material);
		for (uint32_t i = 0; i < part->triangle_count; i++, triangle++)
			split(splitter, (const struct mesh_vertex *[]){&mesh->vertices[triangle->corners[0]],
			                                               &mesh->vertices[triangle->corners[1]],
			                                               &mesh->vertices[triangle->corners[2]]});
	}
}

/* A mesh without texture coordinates is mapped from the sides of a box. */
static float height_at(const struct mesh_vertex *vertex, const struct mesh *mesh,
                       const struct texture *heights, float size)
{
	float uv[] = {vertex->uv[0], vertex->uv[1]};
	if (!(mesh->header.flags & MESH_HAS_UV)) {
		int axis = vector_main_axis(vector_of(vertex->normal));
		uv[0] = vertex->position[axis == 0 ? 2 : 0] / size;
		uv[1] = vertex->position[axis == 1 ? 2 : 1] / size;
	}
	uint32_t texel, position = texture_position((uint32_t)(65536 * (uv[0] - floorf(uv[0]))),
	                                            (uint32_t)(65536 * (ceilf(uv[1]) - uv[1])));
	uint8_t level = 0;
	while (max_int(heights->levels[level / LOD_ONE].width,
	               heights->levels[level / LOD_ONE].height) > HEIGHTS_SIDE)
		level += LOD_ONE;
	texture_sample(heights, FILTER_MIPMAP, &texel, &position, (uint8_t[]){level}, 1);
	return color_luma(texel) / 255.0f;
}

/* Vertices at one place move together, by their mean, so that creases and seams stay closed. */
static bool move_vertices(struct mesh_builder *builder, const struct mesh *mesh,
                          const struct texture *heights, float size, float depth,
                          struct error *error)
{
	struct mesh_vertex *vertices = builder->vertices.all.items;
	size_t count = builder->vertices.all.count;
	uint32_t *places = allocate(count + 1, sizeof(*places), error);
	vec4s *sums = allocate(count + 1, sizeof(*sums), error);
	bool ok = places && sums && vertices_find_places(places, vertices, count, error);
	for (size_t i = 0; ok && i < count; i++) {
		float reach = height_at(&vertices[i], mesh, heights, size) * depth * size / 2;
		sums[places[i]] = glms_vec4_add(
			sums[places[i]], glms_vec4(glms_vec3_scale(vector_of(vertices[i].normal), reach), 1));
	}
	for (size_t i = 0; ok && i < count; i++) {
		for (int k = 0; k < 3; k++) {
			vertices[i].position[k] += sums[places[i]].raw[k] / sums[places[i]].w;
			vertices[i].normal[k] = 0;
		}
	}
	free(sums);
	free(places);
	return ok;
}

/* They have no surface to be pushed out of. */
static void copy_lines(struct mesh_builder *builder, const struct mesh *mesh)
{
	for (uint32_t i = 0; i < mesh->header.line_count; i++) {
		uint32_t ends[2];
		for (int k = 0; k < 2; k++)
			ends[k] = mesh_builder_add_vertex(builder, mesh->vertices[mesh->lines[i].ends[k]]);
		mesh_builder_add_polygon(builder, ends, 2);
	}
}

bool displacement_build(struct mesh *out, const struct mesh *mesh, const struct texture *heights,
                        float depth, struct error *error)
{
	float size = max_float(
		glms_vec3_max(glms_vec3_sub(vector_of(mesh->high), vector_of(mesh->low))), 1e-15f);
	struct splitter splitter = {NULL, size * size / 20000,
	                            .most = mesh->header.triangle_count + WANTED_TRIANGLES};
	for (split_all(&splitter, mesh); splitter.count > splitter.most; split_all(&splitter, mesh))
		splitter.longest_square *= 1.4f;

	struct mesh_builder builder = {.keeps_winding = true};
	splitter.builder = &builder;
	split_all(&splitter, mesh);
	builder.failed =
		builder.failed || !move_vertices(&builder, mesh, heights, size, depth, &builder.error);
	copy_lines(&builder, mesh);
	return mesh_builder_finish(&builder, out, error);
}
