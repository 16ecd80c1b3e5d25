#include "geometry/mesh/shapes.h"

#include <string.h>

#include "base/maths.h"
#include "geometry/mesh/mesh_builder.h"
#include "geometry/vector.h"
#include "pixel/color.h"

#define GOLDEN 1.618034f

struct surface_point {
	vec3s position, normal;
};

/* A sheet of quads. Seen from the front, `s` runs rightward and `t` upward, from 0 to 1. */
struct sheet {
	struct surface_point (*at)(float s, float t);
	int columns, rows;
	float u_repeats, v_repeats;
};

static uint32_t add_vertex(struct mesh_builder *builder, vec3s position, vec3s normal, float u,
                           float v)
{
	return mesh_builder_add_vertex(builder, (struct mesh_vertex){
												{position.x, position.y, position.z},
												{normal.x, normal.y, normal.z},
												{u, v},
												COLOR_WHITE,
											});
}

/* Exact at whole and half turns, so that a sheet's seams and poles meet. */
static vec2s circle_at(float turns)
{
	float part = turns - floorf(turns);
	return part == 0.5f ? (vec2s){{-1, 0}} : (vec2s){{cosf(TAU * part), sinf(TAU * part)}};
}

static void add_sheet(struct mesh_builder *builder, struct sheet sheet)
{
	for (int column = 0; column < sheet.columns; column++) {
		for (int row = 0; row < sheet.rows; row++) {
			uint32_t corners[4];
			for (int k = 0; k < 4; k++) {
				float s = (float)(column + (k == 1 || k == 2)) / sheet.columns;
				float t = (float)(row + (k >= 2)) / sheet.rows;
				struct surface_point point = sheet.at(s, t);
				corners[k] = add_vertex(builder, point.position, point.normal, s * sheet.u_repeats,
				                        t * sheet.v_repeats);
			}
			mesh_builder_add_polygon(builder, corners, 4);
		}
	}
}

/* A point of a profile, swept about the Y axis from the back round by the left. */
static struct surface_point revolved(float s, float radius, float y, float normal_out,
                                     float normal_up)
{
	vec2s around = circle_at(s);
	return (struct surface_point){{{-radius * around.y, y, -radius * around.x}},
	                              {{-normal_out * around.y, normal_up, -normal_out * around.x}}};
}

static struct surface_point sphere_at(float s, float t)
{
	vec2s meridian = circle_at(t / 2);
	return revolved(s, meridian.y, -meridian.x, meridian.y, -meridian.x);
}

static struct surface_point torus_at(float s, float t)
{
	const float tube = 0.3f;
	vec2s section = circle_at(t + 0.5f);
	return revolved(s, 1 - tube + tube * section.x, tube * section.y, section.x, section.y);
}

static struct surface_point cylinder_at(float s, float t)
{
	return revolved(s, 1, 2 * t - 1, 1, 0);
}

static struct surface_point cone_at(float s, float t)
{
	return revolved(s, 1 - t, 2 * t - 1, 2, 1);
}

/* A trefoil: twice round the axis while it winds three times through the ring. */
static vec3s knot_path(float s)
{
	vec2s around = circle_at(2 * s), through = circle_at(3 * s);
	float radius = 0.56f + 0.26f * through.x;
	return (vec3s){{radius * around.y, radius * around.x, 0.3f * through.y}};
}

static struct surface_point knot_at(float s, float t)
{
	const float tube = 0.17f, step = 1 / 1024.0f;
	s -= floorf(s);
	vec3s along = vector_unit(glms_vec3_sub(knot_path(s + step), knot_path(s - step)));
	vec3s side = vector_unit(glms_vec3_cross(along, (vec3s){{0, 0, 1}}));
	vec3s up = glms_vec3_cross(side, along);
	vec2s section = circle_at(t);
	vec3s normal = glms_vec3_add(glms_vec3_scale(side, section.x), glms_vec3_scale(up, section.y));
	return (struct surface_point){glms_vec3_add(knot_path(s), glms_vec3_scale(normal, tube)),
	                              normal};
}

/* A flat, regular face, with the texture upright across it. */
static void add_face(struct mesh_builder *builder, const vec3s *points, int count)
{
	enum {
		MAX_CORNERS = 64
	};
	vec3s normal = vector_unit(triangle_normal(points[0], points[1], points[2]));
	vec3s right = vector_unit(glms_vec3_sub(points[1], points[0]));
	vec3s up = glms_vec3_cross(normal, right);
	vec2s flat[MAX_CORNERS], low = {{INFINITY, INFINITY}}, high = {{-INFINITY, -INFINITY}};
	for (int i = 0; i < count; i++) {
		flat[i] = (vec2s){{glms_vec3_dot(points[i], right), glms_vec3_dot(points[i], up)}};
		low = glms_vec2_minv(low, flat[i]);
		high = glms_vec2_maxv(high, flat[i]);
	}
	uint32_t corners[MAX_CORNERS];
	for (int i = 0; i < count; i++)
		corners[i] = add_vertex(builder, points[i], normal, (flat[i].x - low.x) / (high.x - low.x),
		                        (flat[i].y - low.y) / (high.y - low.y));
	mesh_builder_add_polygon(builder, corners, count);
}

#define ROUND_SIDES 64

static void add_cap(struct mesh_builder *builder, float y)
{
	vec3s points[ROUND_SIDES];
	for (int i = 0; i < ROUND_SIDES; i++) {
		int step = y > 0 ? i : ROUND_SIDES - i;
		points[i] = revolved((float)step / ROUND_SIDES, 1, y, 0, 0).position;
	}
	add_face(builder, points, ROUND_SIDES);
}

/* Front, back, right, left, top and bottom. A corner's bits are its x, y and z. */
static const uint8_t box_faces[6][4] = {
	{4, 5, 7, 6}, {1, 0, 2, 3}, {5, 1, 3, 7}, {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4},
};

static vec3s box_corner(int bits, vec3s half)
{
	return (vec3s){
		{bits & 1 ? half.x : -half.x, bits & 2 ? half.y : -half.y, bits & 4 ? half.z : -half.z}};
}

static void add_box_face(struct mesh_builder *builder, int face, vec3s half)
{
	vec3s points[4];
	for (int k = 0; k < 4; k++)
		points[k] = box_corner(box_faces[face][k], half);
	add_face(builder, points, 4);
}

static void build_cube(struct mesh_builder *builder, float aspect UNUSED)
{
	for (int face = 0; face < 6; face++)
		add_box_face(builder, face, (vec3s){{1, 1, 1}});
}

static void build_slab(struct mesh_builder *builder, float aspect)
{
	vec3s half = {{min_float(aspect, 1), min_float(1 / aspect, 1)}};
	half.z = 0.07f * sqrtf(half.x * half.y);
	add_box_face(builder, 0, half);
	add_box_face(builder, 1, half);

	/* The rim carries on the colours just inside the picture's border. */
	const float inset = 0.49f;
	for (int face = 2; face < 6; face++) {
		uint32_t corners[4];
		for (int k = 0; k < 4; k++) {
			vec3s point = box_corner(box_faces[face][k], half);
			corners[k] = add_vertex(builder, point, (vec3s){{0}}, 0.5f + inset * point.x / half.x,
			                        0.5f + inset * point.y / half.y);
		}
		mesh_builder_add_polygon(builder, corners, 4);
	}
}

static void build_plane(struct mesh_builder *builder, float aspect UNUSED)
{
	add_box_face(builder, 0, (vec3s){{1, 1, 0}});
}

static void build_pyramid(struct mesh_builder *builder, float aspect UNUSED)
{
	vec3s half = {{1, 1, 1}};
	for (int face = 0; face < 4; face++) {
		vec3s points[] = {box_corner(box_faces[face][0], half),
		                  box_corner(box_faces[face][1], half),
		                  {{0, 1, 0}}};
		add_face(builder, points, 3);
	}
	add_box_face(builder, 5, half);
}

static void build_sphere(struct mesh_builder *builder, float aspect UNUSED)
{
	add_sheet(builder, (struct sheet){sphere_at, ROUND_SIDES, ROUND_SIDES / 2, 1, 1});
}

static void add_torus(struct mesh_builder *builder, int rings, int sides)
{
	add_sheet(builder, (struct sheet){torus_at, rings, sides, 3, 1});
}

static void build_torus(struct mesh_builder *builder, float aspect UNUSED)
{
	add_torus(builder, 72, 36);
}

static void build_knot(struct mesh_builder *builder, float aspect UNUSED)
{
	add_sheet(builder, (struct sheet){knot_at, 216, 24, 8, 1});
}

static void build_cylinder(struct mesh_builder *builder, float aspect UNUSED)
{
	add_sheet(builder, (struct sheet){cylinder_at, ROUND_SIDES, 1, 2, 1});
	add_cap(builder, 1);
	add_cap(builder, -1);
}

static void build_cone(struct mesh_builder *builder, float aspect UNUSED)
{
	add_sheet(builder, (struct sheet){cone_at, ROUND_SIDES, 8, 1, 1});
	add_cap(builder, -1);
}

/* Every triple of points that are all `edge` apart is a face. */
static void add_deltahedron(struct mesh_builder *builder, const vec3s *points, int count,
                            float edge)
{
	for (int a = 0; a < count; a++) {
		for (int b = a + 1; b < count; b++) {
			for (int c = a + 1; c < count; c++) {
				vec3s face[] = {points[a], points[b], points[c]};
				bool regular = true;
				for (int k = 0; k < 3; k++)
					regular &= fabsf(glms_vec3_distance(face[k], face[(k + 1) % 3]) - edge) < 0.01f;
				if (regular &&
				    glms_vec3_dot(triangle_normal(face[0], face[1], face[2]), face[0]) > 0)
					add_face(builder, face, 3);
			}
		}
	}
}

static void build_octahedron(struct mesh_builder *builder, float aspect UNUSED)
{
	vec3s points[6] = {0};
	for (int i = 0; i < 6; i++)
		points[i].raw[i / 2] = i % 2 ? 1 : -1;
	add_deltahedron(builder, points, 6, (float)M_SQRT2);
}

static void build_icosahedron(struct mesh_builder *builder, float aspect UNUSED)
{
	vec3s points[12] = {0};
	for (int i = 0; i < 12; i++) {
		points[i].raw[i / 4] = (i & 1 ? 1 : -1) / GOLDEN;
		points[i].raw[(i / 4 + 1) % 3] = i & 2 ? 1 : -1;
	}
	add_deltahedron(builder, points, 12, 2 / GOLDEN);
}

/* A ring whose rounded square section turns by three quarters on its way round. */
static struct surface_point twist_at(float s, float t)
{
	const float tube = 0.2f, bulge = 0.17f;
	vec2s section = circle_at(t + 0.5f);
	float radius = tube * (1 + bulge * circle_at(4 * t + 3 * s).x);
	return revolved(s, 0.76f + radius * section.x, radius * section.y, 0, 0);
}

static void build_twist(struct mesh_builder *builder, float aspect UNUSED)
{
	add_sheet(builder, (struct sheet){twist_at, 128, 64, 4, 1});
}

static const struct shape shapes[SHAPE_COUNT] = {
	{"cube", "the whole texture on each face", build_cube, true, "glass", true},
	{"slab", "a thin box in the proportions of its texture", build_slab, false, "mosaic", true},
	{"plane", "a square that faces along Z", build_plane, false, "checker", true},
	{"pyramid", "on a square base", build_pyramid, false, "bricks", true},
	{"sphere", "takes a map of the world", build_sphere, false, "marble"},
	{"cylinder", "with both ends closed, and the texture twice round it", build_cylinder, false,
     "mosaic"},
	{"cone", "with its base closed", build_cone, false, "stripes"},
	{"torus", "a ring round the Y axis", build_torus, true, "hexagons"},
	{"twist", "a ring with twisted ridges", build_twist, true, "marble"},
	{"knot", "a trefoil", build_knot, true, "scales"},
	{"octahedron", "eight triangles", build_octahedron, true, "mosaic"},
	{"icosahedron", "twenty triangles", build_icosahedron, true, "marble"},
};

const struct shape *shape_at(size_t index)
{
	return index < LENGTH_OF(shapes) ? &shapes[index] : NULL;
}

const struct shape *shape_named(const char *name)
{
	for (size_t i = 0; i < LENGTH_OF(shapes); i++)
		if (strcmp(shapes[i].name, name) == 0)
			return &shapes[i];
	return NULL;
}

bool shape_build(const struct shape *shape, float aspect, struct mesh *mesh, struct error *error)
{
	struct mesh_builder builder = {0};
	shape->build(&builder, aspect);
	return mesh_builder_finish(&builder, mesh, error);
}

bool shape_build_torus(int rings, int sides, struct mesh *mesh, struct error *error)
{
	struct mesh_builder builder = {0};
	add_torus(&builder, rings, sides);
	return mesh_builder_finish(&builder, mesh, error);
}
