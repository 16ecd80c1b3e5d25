#include "geometry/mesh/polygon.h"

#include <stdlib.h>

#include "geometry/vector.h"

#define USUAL_MAX_CORNERS 8

/* A corner of what is left of the polygon, flattened so that it runs counter-clockwise. */
struct corner {
	double x, y;
	uint32_t vertex;
	uint32_t edge; /* to the next */
	struct corner *previous, *next;
};

static double turn(const struct corner *a, const struct corner *b, const struct corner *c)
{
	return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool same_place(const struct corner *a, const struct corner *b)
{
	return a->x == b->x && a->y == b->y;
}

/* Whether the triangle at `tip` lies inside the polygon. */
static bool is_ear(const struct corner *tip)
{
	const struct corner *a = tip->previous, *c = tip->next;
	if (turn(a, tip, c) <= 0)
		return false;
	for (const struct corner *other = c->next; other != a; other = other->next) {
		/* A polygon with a hole passes twice through the ends of the bridge to it. */
		if (same_place(other, a) || same_place(other, tip) || same_place(other, c))
			continue;
		if (turn(a, tip, other) >= 0 && turn(tip, c, other) >= 0 && turn(c, a, other) >= 0)
			return false;
	}
	return true;
}

static void flatten(struct corner *ring, const struct mesh_vertex *vertices,
                    const uint32_t *corners, size_t count)
{
	vec3s first = vector_of(vertices[corners[0]].position), normal = {{0}};
	for (size_t i = 2; i < count; i++)
		normal = glms_vec3_add(normal,
		                       triangle_normal(first, vector_of(vertices[corners[i - 1]].position),
		                                       vector_of(vertices[corners[i]].position)));
	int axis = vector_main_axis(normal);
	for (size_t i = 0; i < count; i++) {
		const float *position = vertices[corners[i]].position;
		ring[i] = (struct corner){
			.x = position[(axis + 1) % 3] * (normal.raw[axis] < 0 ? -1.0 : 1.0),
			.y = position[(axis + 2) % 3],
			.vertex = corners[i],
			.edge = EDGE_WIRE,
			.previous = &ring[(i + count - 1) % count],
			.next = &ring[(i + 1) % count],
		};
	}
}

bool polygon_cut(struct mesh_triangle *triangles, const struct mesh_vertex *vertices,
                 const uint32_t *corners, size_t count, struct error *error)
{
	struct corner few[USUAL_MAX_CORNERS];
	struct corner *ring = count <= LENGTH_OF(few) ? few : allocate(count, sizeof(*ring), error);
	if (!ring)
		return false;
	flatten(ring, vertices, corners, count);

	struct corner *tip = &ring[1];
	for (size_t left = count; left >= 3; left--) {
		/* A polygon that crosses itself may have no ear; then any corner will do. */
		for (size_t tries = 0; left > 3 && tries < left && !is_ear(tip); tries++)
			tip = tip->next;
		struct corner *a = tip->previous, *c = tip->next;
		*triangles++ = (struct mesh_triangle){{a->vertex, tip->vertex, c->vertex},
		                                      {a->edge, tip->edge, left == 3 ? c->edge : 0}};
		a->edge = 0;
		a->next = c;
		c->previous = a;
		tip = c;
	}
	if (ring != few)
		free(ring);
	return true;
}
