#pragma once

#include "geometry/kernels/fill.h"
#include "geometry/renderer.h"

/* What lies behind and under the objects: the background, a halo on it, and a shadow over both. */
struct ground {
	uint32_t color;
	struct halo_shape halo;
	const struct texture *shadow;
	struct rect shadow_bounds; /* empty if none is seen */
	/* From a pixel to a point in the shadow's square, as x and z times q, and q. */
	quad at, dx, dy;
	int shift; /* the shadow is sampled at every 2^shift columns */
};

struct ground ground_for(const struct render_params *params, const struct lens *lens,
                         const mat4s *view, struct size canvas);

/* Part of a row. It reads none of the pixels. */
void ground_paint(const struct ground *ground, uint32_t *out, int x, int y, int count,
                  bool with_shadow);
