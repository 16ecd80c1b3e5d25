#pragma once

#include "scenes/scene.h"

/* Each folder's classes; the lists end with NULL. */
extern const struct scene_class *const effect_classes[];
extern const struct scene_class *const content_classes[];
extern const struct scene_class *const model_classes[];

/* All of them in turn; NULL past the last. */
const struct scene_class *scene_class_at(size_t index);
