/*
 * Half-edge collapses, each judged by what the removed vertex would have shown. The quadrics of
 * Debian 12's meshoptimizer see positions only, and would smear a bevel's normals over a flat face.
 */

#include "geometry/mesh/simplify.h"

#include <stdlib.h>
#include <string.h>

#include "pixel/color.h"

#define MAX_FAN 16
#define MAX_PASSES 64
#define TRIES 3
/* In radians. Faces only a few tolerances wide may be off by as much as the second over that. */
#define NORMAL_TOLERANCE 0.06f
#define NARROW_NORMAL_TOLERANCE 0.8f
/* A slipped texture shows sooner than a moved surface, so it has this share of the tolerance. */
#define TEXTURE_TOLERANCE 0.4f
#define COLOR_TOLERANCE 6.0f /* levels */
#define GONE UINT32_MAX

enum place_state {
	PLACE_UNTRIED,
	PLACE_STAYS,   /* until a neighbour goes */
	PLACE_CHANGED, /* in this pass, so its fan is out of date */
};

struct simplifier {
	struct topology *topology;
	float tolerance;
	uint16_t *parts;         /* of each triangle */
	uint32_t *firsts, *fans; /* for each place, where its corners start among the fans */
	float *errors;           /* of each place: how much of the tolerance its faces have used */
	uint8_t *states;
};

/* A face at the place that is to go, with that corner first. */
struct fan_face {
	uint32_t corner, vertices[3], places[3];
	int part;

	/* For the collapse that is being tried. */
	uint32_t replacement; /* its vertex at the target; its own, if that has to move there */
	struct mesh_vertex moved;
};

struct fan {
	int count;
	struct fan_face faces[MAX_FAN];
};

static vec3s position_at(const struct simplifier *self, uint32_t vertex)
{
	return vector_of(self->topology->vertices[vertex].position);
}

static void gather_fan(const struct simplifier *self, uint32_t place, struct fan *fan)
{
	fan->count = (int)(self->firsts[place + 1] - self->firsts[place]);
	for (int i = 0; i < fan->count; i++) {
		struct fan_face *face = &fan->faces[i];
		uint32_t corner = face->corner = self->fans[self->firsts[place] + i];
		face->part = self->parts[corner / 3];
		for (int k = 0; k < 3; k++, corner = side_next(corner)) {
			face->vertices[k] = *topology_corner(self->topology, corner);
			face->places[k] = self->topology->places[face->vertices[k]];
		}
	}
}

/* Which of its other corners is at the place; or 0. */
static int corner_at(const struct fan_face *face, uint32_t place)
{
	return face->places[1] == place ? 1 : face->places[2] == place ? 2 : 0;
}

/* Faces on the same side of every seam through the place. */
static bool same_wedge(const struct fan_face *a, const struct fan_face *b)
{
	return a->vertices[0] == b->vertices[0] && a->part == b->part;
}

static bool same_paint(const struct mesh_vertex *a, const struct mesh_vertex *b)
{
	return a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] && a->second_uv[0] == b->second_uv[0] &&
	       a->second_uv[1] == b->second_uv[1] && a->color == b->color;
}

/*
 * Where only the normal tells it from a face that reaches the target, it takes all else from that.
 */
static void move_vertex(const struct simplifier *self, const struct fan *fan, struct fan_face *face,
                        uint32_t target)
{
	const struct mesh_vertex *vertices = self->topology->vertices,
							 *own = &vertices[face->vertices[0]];
	face->replacement = face->vertices[0];
	face->moved = *own;
	for (const struct fan_face *other = fan->faces; other < fan->faces + fan->count; other++) {
		int k = corner_at(other, target);
		if (k && same_paint(own, &vertices[other->vertices[0]]))
			face->moved = vertices[other->vertices[k]];
		else if (k)
			memcpy(face->moved.position, vertices[other->vertices[k]].position,
			       sizeof(own->position));
	}
	memcpy(face->moved.normal, own->normal, sizeof(own->normal));
}

/* Fails if a seam begins at the target, so that a face would have two to choose from. */
static bool find_replacements(const struct simplifier *self, struct fan *fan, uint32_t target)
{
	for (struct fan_face *face = fan->faces; face < fan->faces + fan->count; face++) {
		face->replacement = GONE;
		for (const struct fan_face *other = fan->faces; other < fan->faces + fan->count; other++) {
			int k = corner_at(other, target);
			if (!k || !same_wedge(other, face))
				continue;
			if (face->replacement != GONE && face->replacement != other->vertices[k])
				return false;
			face->replacement = other->vertices[k];
		}
		if (face->replacement == GONE)
			move_vertex(self, fan, face, target);
	}
	return true;
}

/*
 * The corners' shares in the triangle's nearest point to the origin, and the square of its
 * distance.
 */
static float nearest_point(const vec3s at[3], vec3s normal, float shares[3])
{
	float inverse = 1 / glms_vec3_norm2(normal), least = INFINITY;
	for (int k = 0; k < 3; k++)
		shares[k] =
			glms_vec3_dot(glms_vec3_cross(at[(k + 1) % 3], at[(k + 2) % 3]), normal) * inverse;
	if (shares[0] >= 0 && shares[1] >= 0 && shares[2] >= 0)
		return glms_vec3_dot(at[0], normal) * glms_vec3_dot(at[0], normal) * inverse;
	for (int k = 0; k < 3; k++) {
		vec3s side = glms_vec3_sub(at[(k + 1) % 3], at[k]);
		float along = clamp_float(-glms_vec3_dot(at[k], side) / glms_vec3_norm2(side), 0, 1);
		float square = glms_vec3_norm2(glms_vec3_muladds(side, along, at[k]));
		if (square < least) {
			least = square;
			shares[k] = 1 - along;
			shares[(k + 1) % 3] = along;
			shares[(k + 2) % 3] = 0;
		}
	}
	return least;
}

/*
 * A face as it would be, and its point nearest the vertex that has gone. Lengths are in tolerances.
 */
struct trial_face {
	const struct mesh_vertex *corners[3];
	float shares[3], square, perimeter, width;
};

static float coordinate_error(const struct trial_face *face, const float *own,
                              const float *const uv[3])
{
	float off[] = {-own[0], -own[1]}, perimeter = 1e-20f;
	for (int k = 0; k < 3; k++) {
		glm_vec2_muladds((float *)uv[k], face->shares[k], off);
		perimeter += glm_vec2_distance((float *)uv[k], (float *)uv[(k + 1) % 3]);
	}
	/* Where all three are the same, only rounding is left. */
	return max_float(glm_vec2_norm(off) - 1e-6f, 0) * face->perimeter /
	       (perimeter * TEXTURE_TOLERANCE);
}

static float error_of(const struct trial_face *face, const struct mesh_vertex *own,
                      float normal_tolerance)
{
	// NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): only tried faces are near enough
	const struct mesh_vertex *a = face->corners[0], *b = face->corners[1], *c = face->corners[2];
	vec3s normal = {{0}};
	for (int k = 0; k < 3; k++)
		normal = glms_vec3_muladds(vector_of(face->corners[k]->normal), face->shares[k], normal);
	float error = max_float(
		sqrtf(face->square),
		glms_vec3_distance(glms_vec3_normalize(normal), vector_of(own->normal)) / normal_tolerance);
	error =
		max_float(error, coordinate_error(face, own->uv, (const float *[]){a->uv, b->uv, c->uv}));
	error = max_float(
		error, coordinate_error(face, own->second_uv,
	                            (const float *[]){a->second_uv, b->second_uv, c->second_uv}));
	for (int channel = 0; channel < 4; channel++) {
		float off = (float)-color_channel(own->color, channel);
		for (int k = 0; k < 3; k++)
			off += face->shares[k] * color_channel(face->corners[k]->color, channel);
		error = max_float(error, fabsf(off) / COLOR_TOLERANCE);
	}
	return error;
}

/* Returns false if the face would turn far, or over. */
static bool try_face(const struct simplifier *self, const struct fan_face *face,
                     struct trial_face *out)
{
	vec3s origin = position_at(self, face->vertices[0]), at[3];
	for (int k = 0; k < 3; k++) {
		out->corners[k] =
			k == 0 && face->replacement == face->vertices[0]
				? &face->moved
				: &self->topology->vertices[k ? face->vertices[k] : face->replacement];
		at[k] = glms_vec3_scale(glms_vec3_sub(vector_of(out->corners[k]->position), origin),
		                        1 / self->tolerance);
	}
	vec3s before = glms_vec3_cross(at[1], at[2]), after = triangle_normal(at[0], at[1], at[2]);
	if (!(glms_vec3_dot(before, after) > 0.7f * glms_vec3_norm(before) * glms_vec3_norm(after)))
		return false;
	out->square = nearest_point(at, after, out->shares);
	out->perimeter = glms_vec3_distance(at[0], at[1]) + glms_vec3_distance(at[1], at[2]) +
	                 glms_vec3_distance(at[2], at[0]);
	out->width = 2 * glms_vec3_norm(after) / out->perimeter;
	return true;
}

/* The worst, over the wedges, of what the best face near by would give; in tolerances. */
static float collapse_error(const struct simplifier *self, const struct fan *fan, uint32_t target)
{
	struct trial_face trial_faces[MAX_FAN];
	float width = 1;
	for (int i = 0; i < fan->count; i++) {
		trial_faces[i].square = INFINITY;
		if (corner_at(&fan->faces[i], target))
			continue;
		if (!try_face(self, &fan->faces[i], &trial_faces[i]))
			return INFINITY;
		width = max_float(trial_faces[i].width, width);
	}
	float worst = 0, for_normals = max_float(NARROW_NORMAL_TOLERANCE / width, NORMAL_TOLERANCE);
	for (int i = 0; i < fan->count && worst <= 1; i++) {
		const struct fan_face *face = &fan->faces[i];
		bool is_new = true;
		for (int k = 0; k < i; k++)
			is_new &= !same_wedge(&fan->faces[k], face);
		float least = is_new ? INFINITY : 0;
		for (int k = 0; k < fan->count && least > worst; k++)
			if (trial_faces[k].square <= 1 && fan->faces[k].part == face->part)
				least =
					min_float(error_of(&trial_faces[k],
				                       &self->topology->vertices[face->vertices[0]], for_normals),
				              least);
		worst = max_float(least, worst);
	}
	return worst;
}

/*
 * A neighbour of both ends that is in neither of their common faces would make the surface pinch.
 */
static bool would_pinch(const struct simplifier *self, const struct fan *fan, uint32_t target)
{
	uint32_t apart[2 * MAX_FAN];
	int count = 0;
	for (int i = 0; i < 2 * fan->count; i++) {
		uint32_t place = fan->faces[i / 2].places[1 + i % 2];
		bool shared = false;
		for (int k = 0; k < fan->count; k++)
			shared |= corner_at(&fan->faces[k], target) && corner_at(&fan->faces[k], place);
		apart[count] = place;
		count += !shared;
	}
	/*
	 * It is they, and not the target, whose fans are looked through: a disc's middle has thousands.
	 */
	for (int i = 0; i < count; i++) {
		uint32_t first = self->firsts[apart[i]], end = self->firsts[apart[i] + 1];
		if (end - first > 4 * MAX_FAN)
			continue;
		for (const uint32_t *corner = self->fans + first; corner < self->fans + end; corner++) {
			const uint32_t *vertices = self->topology->triangles[*corner / 3].corners;
			for (int k = 0; vertices[0] != GONE && k < 3; k++)
				if (self->topology->places[vertices[k]] == target)
					return true;
		}
	}
	return false;
}

static void collapse(struct simplifier *self, const struct fan *fan, uint32_t target, float error)
{
	for (const struct fan_face *face = fan->faces; face < fan->faces + fan->count; face++) {
		if (corner_at(face, target)) {
			self->topology->triangles[face->corner / 3].corners[0] = GONE;
		} else if (face->replacement == face->vertices[0]) {
			self->topology->vertices[face->replacement] = face->moved;
			self->topology->places[face->replacement] = target;
		} else {
			*topology_corner(self->topology, face->corner) = face->replacement;
		}
		for (int k = 1; k < 3; k++)
			self->states[face->places[k]] = PLACE_CHANGED;
	}
	self->errors[target] = max_float(self->errors[target], error);
}

/* The nearest neighbour that is farther than `*square`, which it updates; or GONE. */
static uint32_t next_neighbour(const struct simplifier *self, const struct fan *fan, float *square)
{
	vec3s own = position_at(self, fan->faces[0].vertices[0]);
	uint32_t nearest = GONE;
	float least = INFINITY;
	for (int i = 0; i < 2 * fan->count; i++) {
		float distance =
			glms_vec3_distance2(own, position_at(self, fan->faces[i / 2].vertices[1 + i % 2]));
		if (distance > *square && distance < least) {
			least = distance;
			nearest = fan->faces[i / 2].places[1 + i % 2];
		}
	}
	*square = least;
	return nearest;
}

static bool try_to_remove(struct simplifier *self, uint32_t place)
{
	uint32_t count = self->firsts[place + 1] - self->firsts[place], target;
	self->states[place] = PLACE_STAYS;
	if (count < 2 || count > MAX_FAN)
		return false;
	struct fan fan;
	gather_fan(self, place, &fan);
	float square = 0;
	for (int tries = 0; tries < TRIES && (target = next_neighbour(self, &fan, &square)) != GONE;
	     tries++) {
		if (!find_replacements(self, &fan, target))
			continue;
		/* The vertices that went before lie between this one and the edge of its fan. */
		float own = collapse_error(self, &fan, target);
		float error = max_float(own, self->errors[place] + own / 2);
		if (error <= 1 && !would_pinch(self, &fan, target)) {
			collapse(self, &fan, target, error);
			return true;
		}
	}
	return false;
}

static void list_fans(struct simplifier *self)
{
	const struct topology *topology = self->topology;
	uint32_t corner_count = 3 * topology->triangle_count;
	memset(self->firsts, 0, (topology->vertex_count + 2) * sizeof(*self->firsts));
	for (uint32_t corner = 0; corner < corner_count; corner++)
		self->firsts[topology->places[*topology_corner(topology, corner)] + 2]++;
	for (size_t place = 2; place < topology->vertex_count + 2; place++)
		self->firsts[place] += self->firsts[place - 1];
	for (uint32_t corner = 0; corner < corner_count; corner++)
		self->fans[self->firsts[topology->places[*topology_corner(topology, corner)] + 1]++] =
			corner;
}

static void drop_triangles(struct simplifier *self, struct mesh_part *parts)
{
	struct topology *topology = self->topology;
	size_t kept = 0;
	for (size_t i = 0; i < topology->triangle_count; i++) {
		if (topology->triangles[i].corners[0] == GONE) {
			parts[self->parts[i]].triangle_count--;
			continue;
		}
		topology->triangles[kept] = topology->triangles[i];
		self->parts[kept++] = self->parts[i];
	}
	topology->triangle_count = kept;
}

static size_t run_pass(struct simplifier *self, struct mesh_part *parts)
{
	size_t removed = 0, count = self->topology->vertex_count;
	list_fans(self);
	for (uint32_t place = 0; place < count; place++)
		removed += self->states[place] == PLACE_UNTRIED && try_to_remove(self, place);
	for (uint32_t place = 0; place < count; place++)
		self->states[place] =
			self->states[place] == PLACE_CHANGED ? PLACE_UNTRIED : self->states[place];
	drop_triangles(self, parts);
	return removed;
}

bool simplify(struct topology *topology, struct mesh_part *parts, size_t part_count,
              float tolerance, struct error *error)
{
	struct simplifier self = {
		topology,
		tolerance,
		allocate(topology->triangle_count, sizeof(*self.parts), error),
		allocate(topology->vertex_count + 2, sizeof(*self.firsts), error),
		allocate(topology->triangle_count, 3 * sizeof(*self.fans), error),
		allocate(topology->vertex_count, sizeof(*self.errors), error),
		allocate(topology->vertex_count, sizeof(*self.states), error),
	};
	bool ok = self.parts && self.firsts && self.fans && self.errors && self.states;
	for (size_t part = 0, at = 0; ok && part < part_count; part++)
		for (uint32_t i = 0; i < parts[part].triangle_count; i++)
			self.parts[at++] = part;
	for (int pass = 0; ok && pass < MAX_PASSES; pass++)
		if (run_pass(&self, parts) <= topology->triangle_count / 400)
			break;
	free(self.states);
	free(self.errors);
	free(self.fans);
	free(self.firsts);
	free(self.parts);
	return ok;
}
