#pragma once

#include "scenes/scene.h"

/* For a class's `create`, if its look has a caption: where that will lie. It may block. */
struct rect scene_caption_bounds(const struct scene_setup *setup);
