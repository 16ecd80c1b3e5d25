#pragma once

/* The ways to find each pixel's position in a texture. None depends on where a run starts. */

#include "geometry/facet.h"

/*
 * Along a row, for every mapping but exact, which is the `sweep` kernel, and constant-z.
 * `triangles` is affine here, since its faces were split when they were binned. It may write
 * FILL_SLACK positions too many.
 */
void map_stretch(uint32_t *positions, const struct stretch *stretch, struct mapper mapper);

/*
 * Along slanted lines of equal depth, to the pixels of `buffer` that hold `id`. `positions` is
 * laid out as the buffer is.
 */
void map_constant_z(uint32_t *positions, const struct depth_buffer *buffer,
                    const struct facet *facet, uint32_t id);
