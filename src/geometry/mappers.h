#pragma once

/* The ways to find each pixel's position in a texture. None depends on where a run starts. */

#include "geometry/block.h"

/*
 * Along a row, for every mapping but exact, which is the `sweep` kernel, and constant-z.
 * `triangles` is affine here, since its faces were split when they were binned. It may write
 * FILL_SLACK positions too many. `changes` has room for as many numbers as the stretch has pixels.
 */
void map_stretch(uint32_t *positions, const struct block *block, const struct stretch *stretch,
                 int *changes);

/* Along slanted lines of equal depth, to the block's positions where its pixels hold `id`. */
void map_constant_z(const struct block *block, uint32_t id);
