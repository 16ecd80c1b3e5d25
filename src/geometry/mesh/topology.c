#include "geometry/mesh/topology.h"

#include "base/random.h"
#include "geometry/mesh/vertex_set.h"

enum winding {
	WINDING_UNKNOWN,
	WINDING_KEPT,
	WINDING_TURNED,
};

static uint32_t place_of(const struct topology *topology, uint32_t side)
{
	return topology->places[*topology_corner(topology, side)];
}

/* The same in both directions. */
static uint64_t edge_key(const struct topology *topology, uint32_t side)
{
	uint64_t a = place_of(topology, side), b = place_of(topology, side_next(side));
	return a < b ? a << 32 | b : b << 32 | a;
}

/* Where more than two triangles share an edge, they pair off in order of arrival. */
static bool find_twins(struct topology *topology, struct error *error)
{
	uint32_t side_count = 3 * topology->triangle_count;
	size_t slot_count = side_count + side_count / 4 + 1;
	uint32_t *slots = allocate(slot_count, sizeof(*slots), error); /* sides plus one */
	if (!slots)
		return false;
	for (uint32_t side = 0; side < side_count; side++) {
		uint64_t key = edge_key(topology, side);
		size_t at = (uint64_t)hash_pair(key >> 32, key) * slot_count >> 32;
		while (slots[at] && edge_key(topology, slots[at] - 1) != key)
			at = at + 1 == slot_count ? 0 : at + 1;
		uint32_t waiting = slots[at] - 1;
		bool paired =
			slots[at] && topology->twins[waiting] == NO_TWIN &&
			(!topology->keeps_winding || place_of(topology, waiting) != place_of(topology, side));
		topology->twins[side] = paired ? waiting : NO_TWIN;
		if (paired)
			topology->twins[waiting] = side;
		slots[at] = side + 1;
	}
	free(slots);
	return true;
}

static void swap(uint32_t *a, uint32_t *b)
{
	uint32_t held = *a;
	*a = *b;
	*b = held;
}

static void turn_over(struct topology *topology, uint32_t triangle)
{
	uint32_t first = 3 * triangle, last = first + 2;
	swap(topology_corner(topology, first + 1), topology_corner(topology, last));
	swap(topology_edge(topology, first), topology_edge(topology, last));
	swap(&topology->twins[first], &topology->twins[last]);
	for (uint32_t side = first; side <= last; side += 2)
		if (topology->twins[side] != NO_TWIN)
			topology->twins[topology->twins[side]] = side;
}

/* Makes every triangle that can be reached from `seed` agree with it, then chooses the outside. */
static void orient_surface(struct topology *topology, uint32_t seed, uint8_t *windings,
                           uint32_t *queue)
{
	vec3s origin = topology_position(topology, 3 * seed);
	size_t count = 1, turned = 0;
	double volume = 0;
	bool closed = true;
	queue[0] = seed;
	windings[seed] = WINDING_KEPT;
	for (size_t i = 0; i < count; i++) {
		uint32_t first = 3 * queue[i];
		volume += glms_vec3_dot(topology_normal(topology, first),
		                        glms_vec3_sub(topology_position(topology, first), origin));
		for (uint32_t side = first; side < first + 3; side++) {
			uint32_t twin = topology->twins[side];
			bool agrees = twin != NO_TWIN && place_of(topology, twin) != place_of(topology, side);
			if (twin == NO_TWIN || windings[twin / 3] != WINDING_UNKNOWN) {
				closed &= agrees;
				continue;
			}
			queue[count++] = twin / 3;
			windings[twin / 3] = agrees ? WINDING_KEPT : WINDING_TURNED;
			if (!agrees) {
				turn_over(topology, twin / 3);
				turned++;
			}
		}
	}

	/* A closed surface that faces inward throughout is a room, and meant to. */
	bool room = closed && turned == 0 && volume <= 0;
	if (!room && !topology->keeps_winding && (closed ? volume < 0 : 2 * turned > count))
		for (size_t i = 0; i < count; i++)
			turn_over(topology, queue[i]);
	for (size_t i = 0; i < count; i++)
		topology->shells[queue[i]] = closed && !room ? seed : NO_SHELL;
	topology->closed &= closed && !room;
}

static bool orient(struct topology *topology, struct error *error)
{
	uint8_t *windings = allocate(topology->triangle_count + 1, sizeof(*windings), error);
	uint32_t *queue = allocate(topology->triangle_count + 1, sizeof(*queue), error);
	bool ok = windings && queue;
	topology->closed = true;
	for (uint32_t seed = 0; ok && seed < topology->triangle_count; seed++)
		if (windings[seed] == WINDING_UNKNOWN)
			orient_surface(topology, seed, windings, queue);
	free(queue);
	free(windings);
	return ok;
}

bool topology_find_places(struct topology *topology, struct error *error)
{
	topology->places = allocate(topology->vertex_count, sizeof(uint32_t), error);
	return topology->places && vertices_find_places(topology->places, topology->vertices,
	                                                topology->vertex_count, error);
}

bool topology_join(struct topology *topology, struct error *error)
{
	topology->twins = allocate(3 * topology->triangle_count + 1, sizeof(uint32_t), error);
	topology->shells = allocate(topology->triangle_count + 1, sizeof(uint32_t), error);
	return topology->twins && topology->shells && find_twins(topology, error) &&
	       orient(topology, error);
}

void topology_finish(struct topology *topology)
{
	free(topology->shells);
	free(topology->twins);
	free(topology->places);
}
