#pragma once

#include "pixel/surface.h"

/* A small, blurred and dimmed copy of the picture's middle, to stretch over a canvas. */
bool backdrop_init(struct surface *backdrop, const struct surface *picture, struct size canvas,
                   struct error *error);
