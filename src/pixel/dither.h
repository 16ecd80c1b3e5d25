#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DITHER_SIDE 8
#define DITHER_LEVELS 64

/*
 * Ordered-dither thresholds below DITHER_LEVELS for the DITHER_SIDE pixels from (x, y) of the
 * canvas rightward, after which they repeat.
 */
const uint8_t *dither_at(int x, int y);

/* In the same form: one half everywhere, which rounds to nearest. */
extern const uint8_t dither_none[DITHER_SIDE];

static inline const uint8_t *dither_if(bool wanted, int x, int y)
{
	return wanted ? dither_at(x, y) : dither_none;
}
