#include "scenes/registry.h"

#include "scenes/models/scene3d.h"

const struct scene_class *const model_classes[] = {
	&model_class,
	&solid_text_class,
	&objects_class,
	NULL,
};
