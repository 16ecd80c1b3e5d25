#pragma once

#include "base/error.h"
#include "base/scratch.h"

#define POOL_MAX_THREADS 64
/* Address space for each worker; only the part that gets used is ever backed by memory. */
#define POOL_SCRATCH_BYTES ((size_t)16 << 20)

struct pool;

typedef void pool_work(void *context, int index, struct scratch scratch);

/* `threads` counts the caller of pool_run; 0 means one for each processor. */
struct pool *pool_create(int threads, struct error *error);
void pool_destroy(struct pool *pool);

/*
 * Calls `work` for each index below `count` and returns when all have finished. One thread at a
 * time may call this, and never from inside that work.
 */
void pool_run(struct pool *pool, int count, pool_work *work, void *context);
