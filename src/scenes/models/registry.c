#include "scenes/registry.h"

const struct scene_class *const model_classes[] = {
	NULL,
};
