#include "pixel/tile_jobs.h"

struct tile_jobs {
	const struct tile *whole;
	struct tiling tiling;
	tile_drawer *draw;
	const void *context;
};

static void run_job(void *context, int index, struct scratch scratch)
{
	const struct tile_jobs *jobs = context;
	struct tile tile = tile_part(jobs->whole, tiling_at(&jobs->tiling, index));
	tile.scratch = scratch;
	jobs->draw(jobs->context, &tile);
}

void tile_jobs_run(struct pool *pool, const struct tile *whole, struct rect area, tile_drawer *draw,
                   const void *context)
{
	struct tile_jobs jobs = {whole, tiling_of(area, TILE_BAND), draw, context};
	pool_run(pool, jobs.tiling.count, run_job, &jobs);
}
