#include "scenes/registry.h"

const struct scene_class *const content_classes[] = {
    NULL,
};
