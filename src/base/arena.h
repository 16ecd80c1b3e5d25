#pragma once

#include "base/error.h"

/* Many allocations that end together, such as all of a show's. Zero is an empty arena. */
struct arena {
	struct arena_block *newest;
};

/* Zeroed, aligned for any type, and never moved. Sets `error` and returns NULL on failure. */
void *arena_allocate(struct arena *arena, size_t count, size_t size, struct error *error);
/* Copies `length` bytes and terminates them. */
char *arena_copy_text(struct arena *arena, const char *text, size_t length, struct error *error);
void arena_finish(struct arena *arena);
