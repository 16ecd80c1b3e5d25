#include "scenes/filters/filters.h"

void *filter_create(const struct scene_class *class, size_t bytes, struct scene *inner,
                    struct error *error)
{
	struct scene *scene = allocate(1, bytes, error);
	if (!scene) {
		scene_destroy(inner);
		return NULL;
	}
	scene_adopt(scene, class, inner->size);
	scene->inner = inner;
	scene->palette = inner->palette;
	return scene;
}
