#pragma once

#include "base/pool.h"
#include "base/rect.h"
#include "geometry/style.h"

/* Each mapper once, and `triangles` at three tolerances. */
#define MAPPER_TRIAL_COUNT (MAPPING_COUNT + 2)

struct mapper_result {
	const char *mapping;    /* the value of `mapping` */
	float tolerance_pixels; /* 0 if it has none */
	double frame_ms;        /* the median */
	double mean_error_texels, worst_error_texels;
};

/*
 * Draws a steeply tilted face with a 256-texel texture on a canvas of `size` through each mapper,
 * and compares the texture coordinates with a ray caster's. It takes about a second at 1080p.
 */
bool mapper_trial_run(struct mapper_result results[MAPPER_TRIAL_COUNT], struct size size,
                      struct pool *pool, struct error *error);
