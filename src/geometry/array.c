#include "geometry/array.h"

#include "base/log.h"

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	size_t roomy = wanted + wanted / 2 + 16;
	void *grown = reallocarray(items, roomy, item_size);
	if (!grown) {
		log_no_memory();
		return items;
	}
	*capacity = roomy;
	return grown;
}
