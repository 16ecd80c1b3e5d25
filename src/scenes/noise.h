#pragma once

#include <stdint.h>

/*
 * Smooth noise of about -1 to 1 that repeats when `u` or `v` grows by 1. It has `cells` bumps to
 * a repeat, which is a power of two, and each further octave adds bumps of half the size and
 * height.
 */
float noise_at(float u, float v, int cells, int octaves, uint32_t seed);
