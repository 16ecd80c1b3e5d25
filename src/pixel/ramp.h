#pragma once

#include "base/util.h"

#define RAMP_SIZE 256

/* A smooth run through some colours, evenly spaced. */
struct ramp {
	uint32_t colors[RAMP_SIZE];
};

/* At least one stop; their alpha is ignored. */
void ramp_init(struct ramp *ramp, const uint32_t *stops, int count);

/* From the first stop at 0 to the last at 1. */
static inline uint32_t ramp_at(const struct ramp *ramp, float position)
{
	return ramp->colors[(int)(clamp_float(position, 0, 1) * (RAMP_SIZE - 1) + 0.5f)];
}
