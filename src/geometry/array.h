#pragma once

#include <stdlib.h>

#include "base/util.h"

/* An array that only grows, so that refilling it soon allocates nothing. Zero is empty. */
#define ARRAY_OF(type)          \
	struct {                    \
		type *items;            \
		size_t count, capacity; \
	}

/* Returns the items, moved if need be; `capacity` stays too small if memory runs out. */
void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Whether there is now room for `wanted` items in all. */
#define ARRAY_RESERVE(array, wanted)                                                        \
	((wanted) <= (array).capacity ||                                                        \
	 ((array).items =                                                                       \
	      array_grow((array).items, &(array).capacity, (wanted), sizeof((array).items[0])), \
	  (wanted) <= (array).capacity))

/* Whether there was room. */
#define ARRAY_APPEND(array, item) \
	(ARRAY_RESERVE(array, (array).count + 1) && ((array).items[(array).count++] = (item), true))
