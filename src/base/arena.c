#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

/* One block for each allocation, so that the sanitizers still see every bound. */
struct arena_block {
	struct arena_block *older;
	max_align_t data[];
};

void *arena_allocate(struct arena *arena, size_t count, size_t size, struct error *error)
{
	size_t bytes;
	if (__builtin_mul_overflow(count, size, &bytes) ||
	    __builtin_add_overflow(bytes, sizeof(struct arena_block), &bytes)) {
		error_no_memory(error);
		return NULL;
	}
	struct arena_block *block = allocate(1, bytes, error);
	if (!block)
		return NULL;
	block->older = arena->newest;
	arena->newest = block;
	return block->data;
}

char *arena_copy_text(struct arena *arena, const char *text, size_t length, struct error *error)
{
	char *copy = arena_allocate(arena, length + 1, 1, error);
	if (copy)
		memcpy(copy, text, length);
	return copy;
}

void arena_finish(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;
		arena->newest = block->older;
		free(block);
	}
}
