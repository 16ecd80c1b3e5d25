#pragma once

#include "pixel/surface.h"

#define PATTERN_MAX_SIDE 2048

/* A built-in texture: procedural, square, opaque and seamless. */
struct pattern;

/* In turn; NULL past the last. */
const struct pattern *pattern_at(size_t index);
const char *pattern_name(const struct pattern *pattern);

/* The texels that a side needs, if one repeat spans about so many pixels. */
int pattern_side(const struct pattern *pattern, int pixels);

/* Fills a surface no wider than PATTERN_MAX_SIDE with one repeat. */
void pattern_draw(const struct pattern *pattern, uint32_t seed, const struct surface *surface);
