#pragma once

#include "scenes/scene.h"

/*
 * For a class's `create`, when the item has a partner: two scenes of that class, one for each,
 * side by side on a wide canvas and one above the other on a tall one.
 */
struct scene *pair_create(const void *config, const struct scene_setup *setup, struct error *error);
