#include "geometry/array.h"

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	size_t roomy = wanted + wanted / 2 + 16;
	void *grown = reallocarray(items, roomy, item_size);
	if (!grown)
		return items;
	*capacity = roomy;
	return grown;
}
