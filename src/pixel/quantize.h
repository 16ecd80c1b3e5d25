#pragma once

#include "pixel/nearest.h"

/*
 * Chooses opaque colours that stand for the samples with little squared error, and returns how
 * many there are: at most NEAREST_MAX_COLORS. The first `pinned` of `colors` are given and stay.
 * The samples get reordered; `finder` is working space.
 */
int quantize(uint32_t *colors, int pinned, uint32_t *samples, int sample_count,
             struct nearest_finder *finder);
