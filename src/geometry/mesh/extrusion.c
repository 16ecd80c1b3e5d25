#include "geometry/mesh/extrusion.h"

#include <string.h>

#include "geometry/mesh/mesh_builder.h"
#include "pixel/color.h"

/* The bevel is a quarter circle in this many straight steps, with the circle's own normals. */
#define BEVEL_STEPS 2
#define RINGS (2 * (BEVEL_STEPS + 1))
/* In widths of the bevel: how far a sharp corner may stick out. */
#define MITRE_LIMIT 2.0f

struct extruder {
	const struct extrusion *extrusion;
	const struct contour_point *points;
	vec2s middle;
	struct mesh_builder builder;
	uint32_t *cap, *spare; /* the points of a shape's face, which passes through its holes */
	size_t cap_count;
};

static vec2s point_of(const struct extruder *extruder, const struct contour *contour, size_t index)
{
	return extruder->points[contour->first + index % contour->count].at;
}

/* Of the side from that point to the next. */
static vec2s side_normal(const struct extruder *extruder, const struct contour *contour,
                         size_t index)
{
	vec2s along = glms_vec2_normalize(
		glms_vec2_sub(point_of(extruder, contour, index + 1), point_of(extruder, contour, index)));
	return (vec2s){{along.y, -along.x}};
}

/* `offset` is in units. A wall has the colour of the edge that it starts from. */
static uint32_t add_vertex(struct extruder *extruder, vec2s pixel, vec2s offset, float z,
                           vec3s normal)
{
	const struct extrusion *extrusion = extruder->extrusion;
	vec2s at = glms_vec2_muladds(glms_vec2_sub(pixel, extruder->middle), extrusion->units_per_pixel,
	                             offset);
	return mesh_builder_add_vertex(&extruder->builder,
	                               (struct mesh_vertex){{at.x, at.y, z},
	                                                    {normal.x, normal.y, normal.z},
	                                                    {pixel.x / extrusion->picture.width,
	                                                     pixel.y / extrusion->picture.height},
	                                                    COLOR_WHITE});
}

/* One vertex in each ring, from the front to the back. `side` is the normal to use at a corner. */
static void add_profile(struct extruder *extruder, uint32_t out[RINGS],
                        const struct contour *contour, size_t index, vec2s side)
{
	const struct contour_point *point = &extruder->points[contour->first + index % contour->count];
	vec2s sum = glms_vec2_add(side_normal(extruder, contour, index + contour->count - 1),
	                          side_normal(extruder, contour, index));
	float length = max_float(glms_vec2_norm(sum), 1e-6f), bevel = extruder->extrusion->bevel;
	vec2s mitre = glms_vec2_scale(sum, min_float(2 / length, MITRE_LIMIT) / length);
	vec2s normal = glms_vec2_norm2(point->normal) > 0 ? point->normal : side;
	for (int step = 0; step <= BEVEL_STEPS; step++) {
		float outward = sinf(GLM_PI_2f * step / BEVEL_STEPS);
		float forward = sinf(GLM_PI_2f * (BEVEL_STEPS - step) / BEVEL_STEPS);
		float z = extruder->extrusion->thickness / 2 - bevel * (1 - forward);
		for (int sign = 1; sign >= -1; sign -= 2)
			out[sign > 0 ? step : RINGS - 1 - step] =
				add_vertex(extruder, point->at, glms_vec2_scale(mitre, bevel * outward), sign * z,
			               (vec3s){{normal.x * outward, normal.y * outward, sign * forward}});
	}
}

/* Without a bevel its rings coincide, and the builder drops their empty faces. */
static void add_wall(struct extruder *extruder, const struct contour *contour)
{
	for (size_t i = 0; i < contour->count; i++) {
		uint32_t from[RINGS], to[RINGS];
		add_profile(extruder, from, contour, i, side_normal(extruder, contour, i));
		add_profile(extruder, to, contour, i + 1, side_normal(extruder, contour, i));
		for (int ring = 0; ring + 1 < RINGS; ring++)
			mesh_builder_add_polygon(
				&extruder->builder,
				(uint32_t[]){from[ring], from[ring + 1], to[ring + 1], to[ring]}, 4);
	}
}

static double turn(vec2s a, vec2s b, vec2s c)
{
	return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool encloses(const struct extruder *extruder, const struct contour *contour, vec2s point)
{
	bool inside = false;
	for (size_t i = 0; i < contour->count; i++) {
		vec2s a = point_of(extruder, contour, i), b = point_of(extruder, contour, i + 1);
		inside ^= (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0) == (b.y > a.y);
	}
	return inside;
}

static vec2s cap_point(const struct extruder *extruder, size_t index)
{
	return extruder->points[extruder->cap[index % extruder->cap_count]].at;
}

/* Whether the line from one of the cap's corners to a point in it stays in it. */
static bool can_bridge(const struct extruder *extruder, size_t corner, vec2s point)
{
	vec2s before = cap_point(extruder, corner + extruder->cap_count - 1),
		  at = cap_point(extruder, corner);
	vec2s after = cap_point(extruder, corner + 1);
	bool left_of_first = turn(before, at, point) > 0, left_of_second = turn(at, after, point) > 0;
	if (turn(before, at, after) > 0 ? !(left_of_first && left_of_second)
	                                : !(left_of_first || left_of_second))
		return false;
	for (size_t i = 0; i < extruder->cap_count; i++) {
		vec2s a = cap_point(extruder, i), b = cap_point(extruder, i + 1);
		if (!glms_vec2_eqv(a, at) && !glms_vec2_eqv(b, at) &&
		    turn(a, b, at) * turn(a, b, point) < 0 && turn(at, point, a) * turn(at, point, b) <= 0)
			return false;
	}
	return true;
}

struct hole {
	const struct contour *contour, *shape;
	size_t rightmost;
	float right;
};

/* Holes are joined from right to left, so a bridge to the right never meets one that is to come. */
static void join_hole(struct extruder *extruder, const struct hole *hole)
{
	vec2s point = point_of(extruder, hole->contour, hole->rightmost);
	size_t best = extruder->cap_count;
	float least = INFINITY;
	for (size_t i = 0; i < extruder->cap_count; i++) {
		float distance = glms_vec2_distance2(cap_point(extruder, i), point);
		if (cap_point(extruder, i).x > point.x && distance < least &&
		    can_bridge(extruder, i, point)) {
			best = i;
			least = distance;
		}
	}
	if (best == extruder->cap_count)
		return;
	size_t added = hole->contour->count + 2;
	memmove(extruder->cap + best + added, extruder->cap + best,
	        (extruder->cap_count - best) * sizeof(*extruder->cap));
	for (size_t i = 0; i <= hole->contour->count; i++)
		extruder->cap[best + 1 + i] =
			hole->contour->first + (hole->rightmost + i) % hole->contour->count;
	extruder->cap_count += added;
}

static void add_caps(struct extruder *extruder, const struct contour *shape,
                     const struct hole *holes, size_t hole_count)
{
	for (extruder->cap_count = 0; extruder->cap_count < shape->count; extruder->cap_count++)
		extruder->cap[extruder->cap_count] = shape->first + extruder->cap_count;
	for (size_t i = 0; i < hole_count; i++)
		if (holes[i].shape == shape)
			join_hole(extruder, &holes[i]);
	for (int sign = 1; sign >= -1; sign -= 2) {
		for (size_t i = 0; i < extruder->cap_count; i++)
			extruder->spare[sign > 0 ? i : extruder->cap_count - 1 - i] =
				add_vertex(extruder, cap_point(extruder, i), glms_vec2_zero(),
			               sign * extruder->extrusion->thickness / 2, (vec3s){{0, 0, sign}});
		mesh_builder_add_polygon(&extruder->builder, extruder->spare, extruder->cap_count);
	}
}

/* It belongs to the smallest shape round it. */
static struct hole hole_of(const struct extruder *extruder, const struct contour *contour)
{
	const struct contours *contours = extruder->extrusion->contours;
	struct hole hole = {contour};
	for (size_t i = 1; i < contour->count; i++)
		if (point_of(extruder, contour, i).x > point_of(extruder, contour, hole.rightmost).x)
			hole.rightmost = i;
	vec2s point = point_of(extruder, contour, hole.rightmost);
	hole.right = point.x;
	for (const struct contour *shape = contours->all.items;
	     shape < contours->all.items + contours->all.count; shape++)
		if (shape->area > -contour->area && (!hole.shape || shape->area < hole.shape->area) &&
		    encloses(extruder, shape, point))
			hole.shape = shape;
	return hole;
}

static int compare_holes(const void *first, const void *second)
{
	const struct hole *a = first, *b = second;
	return a->right > b->right || (a->right == b->right && a->contour < b->contour) ? -1 : 1;
}

static void add_solids(struct extruder *extruder, struct hole *holes)
{
	const struct contours *contours = extruder->extrusion->contours;
	size_t hole_count = 0;
	for (size_t i = 0; i < contours->all.count; i++)
		if (contours->all.items[i].area < 0)
			holes[hole_count++] = hole_of(extruder, &contours->all.items[i]);
	qsort(holes, hole_count, sizeof(*holes), compare_holes);
	mesh_builder_begin_part(&extruder->builder, extruder->extrusion->material);
	for (size_t i = 0; i < contours->all.count; i++) {
		if (contours->all.items[i].area > 0)
			add_caps(extruder, &contours->all.items[i], holes, hole_count);
		add_wall(extruder, &contours->all.items[i]);
	}
}

bool extrusion_build(const struct extrusion *extrusion, struct mesh *mesh, struct error *error)
{
	const struct contours *contours = extrusion->contours;
	vec2s low, high;
	contours_bounds(contours, &low, &high);
	struct extruder extruder = {extrusion,
	                            contours->points.items,
	                            glms_vec2_lerp(low, high, 0.5f),
	                            {.keeps_winding = true}};
	size_t most = contours->points.count + 2 * contours->all.count;
	extruder.cap = allocate(most, sizeof(*extruder.cap), error);
	extruder.spare = allocate(most, sizeof(*extruder.spare), error);
	struct hole *holes = allocate(contours->all.count, sizeof(*holes), error);
	bool built = extruder.cap && extruder.spare && holes;
	if (built) {
		add_solids(&extruder, holes);
		built = mesh_builder_finish(&extruder.builder, mesh, error);
	}
	free(holes);
	free(extruder.spare);
	free(extruder.cap);
	return built;
}
