#pragma once

#include "geometry/style.h"
#include "pixel/surface.h"

/* A material whose colour is a function of the point in space. Release it with free(). */
struct solid *solid_create(enum solid_kind kind, struct error *error);

/* The pattern suits a thing that fills the unit sphere. */
void solid_sample(const struct solid *solid, uint32_t *out, const float *x, const float *y,
                  const float *z, int count);
