#pragma once

#include <assert.h>

#include "base/util.h"

/*
 * A worker's temporary memory, so that drawing allocates nothing. It is passed by value: what a
 * function takes from its own copy is free again when the function returns.
 */
struct scratch {
	uint8_t *next, *end;
};

/* Aligned to a cache line and not cleared. */
static inline void *scratch_take(struct scratch *scratch, size_t bytes)
{
	void *taken = scratch->next;
	bytes = align_up(bytes, 64);
	assert(bytes <= (size_t)(scratch->end - scratch->next));
	scratch->next += bytes;
	return taken;
}
