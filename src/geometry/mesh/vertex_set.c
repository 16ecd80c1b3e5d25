#include "geometry/mesh/vertex_set.h"

#include <string.h>

#include "base/random.h"

/* A vertex as bits, in which form two can be compared. */
struct vertex_words {
	uint32_t words[sizeof(struct mesh_vertex) / sizeof(uint32_t)];
};

static struct vertex_words words_of(const struct mesh_vertex *vertex)
{
	const uint32_t negative_zero = 0x80000000;
	struct vertex_words bits;
	memcpy(&bits, vertex, sizeof(bits));
	for (size_t i = 0; i < LENGTH_OF(bits.words); i++)
		bits.words[i] = bits.words[i] == negative_zero ? 0 : bits.words[i];
	/* It is the one member that is no float and can have those bits. */
	bits.words[offsetof(struct mesh_vertex, color) / sizeof(uint32_t)] = vertex->color;
	return bits;
}

/* The slot that holds the vertex, or the empty one where it belongs. */
static uint32_t *find_slot(const struct vertex_set *set, const struct mesh_vertex *vertex)
{
	struct vertex_words wanted = words_of(vertex);
	uint32_t hash = 0;
	for (size_t i = 0; i < LENGTH_OF(wanted.words); i++)
		hash = hash32(hash ^ wanted.words[i]);
	for (;; hash++) {
		uint32_t *slot = &set->slots[hash & (set->slot_count - 1)];
		if (*slot == 0)
			return slot;
		struct vertex_words held = words_of(&set->all.items[*slot - 1]);
		if (memcmp(&held, &wanted, sizeof(held)) == 0)
			return slot;
	}
}

static bool grow_table(struct vertex_set *set, struct error *error)
{
	size_t slot_count = set->slot_count ? 4 * set->slot_count : 256;
	uint32_t *slots = allocate(slot_count, sizeof(*slots), error);
	if (!slots)
		return false;
	free(set->slots);
	set->slots = slots;
	set->slot_count = slot_count;
	for (size_t i = 0; i < set->all.count; i++)
		*find_slot(set, &set->all.items[i]) = i + 1;
	return true;
}

bool vertex_set_add(struct vertex_set *set, const struct mesh_vertex *vertex, uint32_t *index,
                    struct error *error)
{
	if (2 * set->all.count >= set->slot_count && !grow_table(set, error))
		return false;
	uint32_t *slot = find_slot(set, vertex);
	if (*slot == 0) {
		if (set->all.count == MESH_MAX_VERTICES)
			return error_set(error, "it has more than %d vertices", MESH_MAX_VERTICES);
		if (!ARRAY_APPEND(set->all, *vertex))
			return error_no_memory(error);
		*slot = set->all.count;
	}
	*index = *slot - 1;
	return true;
}

void vertex_set_finish(struct vertex_set *set)
{
	free(set->all.items);
	free(set->slots);
	*set = (struct vertex_set){0};
}

bool vertices_find_places(uint32_t *places, const struct mesh_vertex *vertices, size_t count,
                          struct error *error)
{
	struct vertex_set positions = {0};
	bool ok = true;
	for (size_t i = 0; ok && i < count; i++) {
		struct mesh_vertex bare = {0};
		memcpy(bare.position, vertices[i].position, sizeof(bare.position));
		ok = vertex_set_add(&positions, &bare, &places[i], error);
	}
	vertex_set_finish(&positions);
	return ok;
}
