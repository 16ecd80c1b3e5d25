#pragma once

#include "pixel/color.h"

/*
 * A light value is an int16_t. At 0 a texel keeps its own colour; toward -LIGHT_FULL it turns
 * into the shadow colour, and toward LIGHT_FULL into the highlight.
 */
#define LIGHT_FULL 32767

struct lighting {
	uint32_t shadow, highlight;
	int16_t darkest, brightest; /* the range in use, which a light table must cover */
};

static inline bool lighting_is_on(const struct lighting *lighting)
{
	return lighting->darkest < lighting->brightest;
}

static inline uint32_t lighting_apply(const struct lighting *lighting, uint32_t texel, int light)
{
	return light < 0 ? color_mix(texel, lighting->shadow, (64 - light) >> 7)
	                 : color_mix(texel, lighting->highlight, (64 + light) >> 7);
}
