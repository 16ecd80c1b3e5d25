#pragma once

#include "pixel/surface.h"

#define PATTERN_SIDE 512

/* A built-in texture: procedural, square, opaque and seamless. */
struct pattern;

/* In turn; NULL past the last. */
const struct pattern *pattern_at(size_t index);
const char *pattern_name(const struct pattern *pattern);

/* Fills the surface with one repeat. */
void pattern_draw(const struct pattern *pattern, uint32_t seed, const struct surface *surface);
