#include "geometry/mesh/vertex_set.h"

#include <string.h>

#include "base/random.h"

/* A slot has its vertex's index plus one, and enough of its hash that others are seldom read. */
#define SLOT_NUMBER 0x007fffffu
#define SLOT_HASH (~SLOT_NUMBER)
_Static_assert(MESH_MAX_VERTICES <= SLOT_NUMBER, "a slot can name every vertex");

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

/* The products do not wait for each other, as a chain of hashes would. */
static uint32_t hash_of(const struct vertex_words *bits)
{
	uint64_t sum = 0;
	for (size_t i = 0; i < LENGTH_OF(bits->words); i++)
		sum += (uint64_t)bits->words[i] * (hash32(i + 1) | 1);
	return hash_pair(sum >> 32, sum);
}

/* The slot that holds the vertex, or the empty one where it belongs. */
static uint32_t *find_slot(const struct vertex_set *set, const struct vertex_words *wanted,
                           uint32_t hash)
{
	for (uint32_t at = hash;; at++) {
		uint32_t *slot = &set->slots[at & (set->slot_count - 1)];
		if (*slot == 0)
			return slot;
		if ((*slot ^ hash) & SLOT_HASH)
			continue;
		struct vertex_words held = words_of(&set->all.items[(*slot & SLOT_NUMBER) - 1]);
		if (memcmp(&held, wanted, sizeof(held)) == 0)
			return slot;
	}
}

static bool grow_table(struct vertex_set *set, struct error *error)
{
	size_t slot_count = 256;
	while (2 * set->all.count >= slot_count)
		slot_count *= 4;
	uint32_t *slots = allocate(slot_count, sizeof(*slots), error);
	if (!slots)
		return false;
	free(set->slots);
	set->slots = slots;
	set->slot_count = slot_count;
	for (size_t i = 0; i < set->all.count; i++) {
		struct vertex_words bits = words_of(&set->all.items[i]);
		uint32_t hash = hash_of(&bits);
		*find_slot(set, &bits, hash) = (hash & SLOT_HASH) | (i + 1);
	}
	return true;
}

bool vertex_set_add(struct vertex_set *set, const struct mesh_vertex *vertex, uint32_t *index,
                    struct error *error)
{
	if (2 * set->all.count >= set->slot_count && !grow_table(set, error))
		return false;
	struct vertex_words bits = words_of(vertex);
	uint32_t hash = hash_of(&bits), *slot = find_slot(set, &bits, hash);
	if (*slot == 0) {
		if (set->all.count == MESH_MAX_VERTICES)
			return error_set(error, "it has more than %d vertices", MESH_MAX_VERTICES);
		if (!ARRAY_APPEND(set->all, *vertex))
			return error_no_memory(error);
		*slot = (hash & SLOT_HASH) | set->all.count;
	}
	*index = (*slot & SLOT_NUMBER) - 1;
	return true;
}

void vertex_set_drop_table(struct vertex_set *set)
{
	free(set->slots);
	set->slots = NULL;
	set->slot_count = 0;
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
