#include "scenes/registry.h"

const struct scene_class *const effect_classes[] = {
    NULL,
};
