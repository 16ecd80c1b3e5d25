#include <string.h>

#include "base/random.h"
#include "geometry/mesh/mesh_builder.h"
#include "geometry/mesh/shapes.h"
#include "geometry/near.h"
#include "geometry/vector.h"

static struct mesh shape_mesh(const char *name)
{
	struct error error;
	struct mesh mesh;
	require_ok(shape_build(shape_named(name), 1, &mesh, &error), error);
	return mesh;
}

static struct mesh finished(struct mesh_builder *builder)
{
	struct error error;
	struct mesh mesh;
	require_ok(mesh_builder_finish(builder, &mesh, &error), error);
	return mesh;
}

static vec3s corner(const struct mesh *mesh, uint32_t triangle, int k)
{
	return vector_of(mesh->vertices[mesh->triangles[triangle].corners[k]].position);
}

static vec3s normal_of(const struct mesh *mesh, uint32_t i)
{
	return triangle_normal(corner(mesh, i, 0), corner(mesh, i, 1), corner(mesh, i, 2));
}

static double volume_of(const struct mesh *mesh)
{
	double sum = 0;
	for (uint32_t i = 0; i < mesh->header.triangle_count; i++)
		sum += glms_vec3_dot(normal_of(mesh, i), corner(mesh, i, 0));
	return sum / 6;
}

static int count_edges(const struct mesh *mesh, uint32_t flag)
{
	int count = 0;
	for (uint32_t i = 0; i < 3 * mesh->header.triangle_count; i++)
		count += (mesh->triangles[i / 3].edges[i % 3] & flag) != 0;
	return count;
}

static void shapes_are_closed_and_fit_the_unit_cube(void **state UNUSED)
{
	for (size_t i = 0; shape_at(i); i++) {
		const char *name = shape_at(i)->name;
		struct mesh mesh = shape_mesh(name);
		require_that(!(mesh.header.flags & MESH_CLOSED) == (strcmp(name, "plane") == 0), "%s",
		             name);
		for (int axis = 0; axis < 3; axis++)
			require_that(mesh.low[axis] >= -1.0001f && mesh.high[axis] <= 1.0001f, "%s", name);
		mesh_finish(&mesh);
	}
}

static void shapes_have_their_volume_and_no_diagonals_among_their_edges(void **state UNUSED)
{
	static const struct {
		const char *name;
		double volume;
		int edges;
	} known[] = {
		{"cube", 8, 12},
		{"pyramid", 8.0 / 3, 8},
		{"octahedron", 4.0 / 3, 12},
		{"icosahedron", 4.1202, 30},
		{"cylinder", 2 * M_PI, 3 * 64},
		{"torus", 2 * M_PI * M_PI * 0.7 * 0.09, 2 * 72 * 36},
	};
	for (size_t i = 0; i < LENGTH_OF(known); i++) {
		struct mesh mesh = shape_mesh(known[i].name);
		require_near(volume_of(&mesh), known[i].volume, 0.01 * known[i].volume);
		assert_int_equal(count_edges(&mesh, EDGE_WIRE), known[i].edges);
		mesh_finish(&mesh);
	}
}

static void concave_polygons_are_covered_exactly(void **state UNUSED)
{
	struct random random = {3};
	for (int trial = 0; trial < 300; trial++) {
		struct mesh_builder builder = {0};
		uint32_t corners[30], count = 5 + random_below(&random, LENGTH_OF(corners) - 4);
		int axis = trial % 3;
		float radii[LENGTH_OF(corners)], step = (trial % 2 ? 2 : -2) * (float)M_PI / count;
		for (uint32_t i = 0; i < count; i++) {
			struct mesh_vertex vertex = {0};
			radii[i] = random_between(&random, 0.1f, 1);
			vertex.position[(axis + 1) % 3] = radii[i] * cosf(step * i);
			vertex.position[(axis + 2) % 3] = radii[i] * sinf(step * i);
			corners[i] = mesh_builder_add_vertex(&builder, vertex);
		}
		mesh_builder_add_polygon(&builder, corners, count);
		struct mesh mesh = finished(&builder);

		double wanted = 0, sum = 0;
		for (uint32_t i = 0; i < count; i++)
			wanted += radii[i] * radii[(i + 1) % count] * sinf(step);
		for (uint32_t i = 0; i < mesh.header.triangle_count; i++) {
			assert_true(normal_of(&mesh, i).raw[axis] * step > -1e-6);
			sum += normal_of(&mesh, i).raw[axis];
		}
		require_near(sum, wanted, 1e-4);
		assert_int_equal(count_edges(&mesh, EDGE_WIRE), count);
		mesh_finish(&mesh);
	}
}

/* Bare triangles, as an STL file has them, with that share of them turned over. */
static struct mesh rebuilt(const char *name, float turned_share)
{
	struct random random = {4};
	struct mesh original = shape_mesh(name);
	struct mesh_builder builder = {.guess_quads = true};
	for (uint32_t i = 0; i < original.header.triangle_count; i++) {
		bool turned = random_between(&random, 0, 1) < turned_share;
		uint32_t corners[3];
		for (int k = 0; k < 3; k++) {
			vec3s at = corner(&original, i, turned ? 2 - k : k);
			corners[k] =
				mesh_builder_add_vertex(&builder, (struct mesh_vertex){{at.x, at.y, at.z}});
		}
		mesh_builder_add_polygon(&builder, corners, 3);
	}
	mesh_finish(&original);
	return finished(&builder);
}

static void winding_is_repaired_and_normals_are_made_up(void **state UNUSED)
{
	struct mesh sphere = rebuilt("sphere", 0.7f), cube = rebuilt("cube", 0.5f);
	assert_true(sphere.header.flags & cube.header.flags & MESH_CLOSED);
	require_near(volume_of(&cube), 8, 1e-5);
	for (uint32_t i = 0; i < sphere.header.vertex_count; i++)
		require_near(glms_vec3_dot(vector_of(sphere.vertices[i].normal),
		                           vector_of(sphere.vertices[i].position)),
		             1, 1e-3);
	assert_int_equal(count_edges(&sphere, EDGE_SHARP), 0);
	assert_int_equal(count_edges(&cube, EDGE_SHARP), 12);
	assert_int_equal(count_edges(&cube, EDGE_WIRE), 12);
	assert_int_equal(cube.header.vertex_count, 24);
	mesh_finish(&sphere);
	mesh_finish(&cube);
}

static void a_room_keeps_facing_inward(void **state UNUSED)
{
	struct mesh room = rebuilt("cube", 1);
	require_near(volume_of(&room), -8, 1e-5);
	assert_false(room.header.flags & MESH_CLOSED);
	mesh_finish(&room);
}

static void damaged_meshes_are_refused(void **state UNUSED)
{
	struct error error;
	struct mesh cube = shape_mesh("cube"), opened;
	size_t size = mesh_bytes(&cube.header);
	uint8_t *block = cube.own_block;
	const void *fields[] = {
		&((struct mesh_header *)cube.own_block)->vertex_count,
		&cube.parts->triangle_count,
		&cube.parts->material.maps[MAP_COLOR].texture,
		&cube.parts->material.shininess,
		&cube.vertices[23].position[2],
		&cube.vertices[5].normal[0],
		&cube.vertices[0].uv[1],
		&cube.triangles[11].corners[2],
		&cube.triangles[3].edges[1],
	};
	/* Too large as an index or a count, and NaN as a number. */
	const uint32_t damage = 0x7fc00018;
	for (size_t i = 0; i < LENGTH_OF(fields); i++) {
		uint32_t held;
		uint8_t *field = block + ((const uint8_t *)fields[i] - block);
		memcpy(&held, field, sizeof(held));
		memcpy(field, &damage, sizeof(damage));
		require_that(!mesh_open(&opened, block, size, &error), "field %zu", i);
		memcpy(field, &held, sizeof(held));
	}
	assert_false(mesh_open(&opened, block, size - 4, &error));
	assert_false(mesh_open(&opened, block, 0, &error));
	require_ok(mesh_open(&opened, block, size, &error), error);
	mesh_finish(&cube);
}

static void vertices_merge_by_value(void **state UNUSED)
{
	const struct mesh_vertex vertices[] = {{{0}}, {{-0.0f}}, {.color = 0x80000000}};
	struct vertex_set set = {0};
	struct error error;
	for (uint32_t i = 0, index; i < LENGTH_OF(vertices); i++) {
		require_ok(vertex_set_add(&set, &vertices[i], &index, &error), error);
		assert_int_equal(index, i / 2);
	}
	vertex_set_finish(&set);
}

/* So many that the table grows, and some that differ have the same hash in their slots. */
static void many_vertices_keep_their_indices(void **state UNUSED)
{
	const uint32_t count = 100000;
	struct vertex_set set = {0};
	struct error error;
	for (uint32_t i = 0, index; i < 2 * count; i++) {
		uint32_t number = i % count, row = number / 300;
		struct mesh_vertex vertex = {{number % 300, row}};
		require_ok(vertex_set_add(&set, &vertex, &index, &error), error);
		assert_int_equal(index, number);
		if (i == count + count / 2)
			vertex_set_drop_table(&set);
	}
	vertex_set_finish(&set);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(vertices_merge_by_value),
		cmocka_unit_test(many_vertices_keep_their_indices),
		cmocka_unit_test(shapes_are_closed_and_fit_the_unit_cube),
		cmocka_unit_test(shapes_have_their_volume_and_no_diagonals_among_their_edges),
		cmocka_unit_test(concave_polygons_are_covered_exactly),
		cmocka_unit_test(winding_is_repaired_and_normals_are_made_up),
		cmocka_unit_test(a_room_keeps_facing_inward),
		cmocka_unit_test(damaged_meshes_are_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
