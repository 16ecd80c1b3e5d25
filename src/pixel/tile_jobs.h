#pragma once

#include "base/pool.h"
#include "pixel/tile.h"

typedef void tile_drawer(const void *context, const struct tile *tile);

/* Cuts an area of `whole` into bands, and draws them on the pool's threads, with their scratch. */
void tile_jobs_run(struct pool *pool, const struct tile *whole, struct rect area, tile_drawer *draw,
                   const void *context);
