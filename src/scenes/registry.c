#include "scenes/registry.h"

const struct scene_class *scene_class_at(size_t index)
{
	static const struct scene_class *const *const lists[] = {
		effect_classes,
		content_classes,
		model_classes,
	};
	for (size_t list = 0; list < LENGTH_OF(lists); list++) {
		for (const struct scene_class *const *entry = lists[list]; *entry; entry++) {
			if (index-- == 0)
				return *entry;
		}
	}
	return NULL;
}
