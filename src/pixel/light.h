#pragma once

#include <stdint.h>

/*
 * A light value is an int16_t. At 0 a texel keeps its own colour; toward -LIGHT_FULL it turns
 * into the shadow colour, and toward LIGHT_FULL into the highlight.
 */
#define LIGHT_FULL 32767

struct lighting {
	uint32_t shadow, highlight;
	int16_t darkest, brightest; /* the range in use, which a light table must cover */
};
