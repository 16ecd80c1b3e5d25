#include "base/pool.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/cpu.h"
#include "base/thread.h"
#include "base/time.h"

/* Waking a thread takes about this long, so a shorter wait is not worth sleeping through. */
#define SPIN_NS 60000

struct worker {
	struct pool *pool;
	pthread_t thread;
	struct scratch scratch;
};

struct batch {
	pool_work *work;
	void *context;
	int count;
	atomic_int next_index;
};

struct pool {
	pthread_mutex_t lock;
	pthread_cond_t batch_opened, workers_left;
	struct batch *_Atomic open_batch; /* NULL once its last index has been taken */
	atomic_int busy_workers;
	bool stopping;

	uint8_t *scratch_memory;
	size_t scratch_bytes;
	int thread_count;
	struct worker workers[]; /* the first stands for the caller */
};

static void take_work(struct batch *batch, struct scratch scratch)
{
	for (int index; (index = atomic_fetch_add(&batch->next_index, 1)) < batch->count;)
		batch->work(batch->context, index, scratch);
}

static bool has_batch(const struct pool *pool)
{
	return pool->open_batch != NULL;
}

static bool is_deserted(const struct pool *pool)
{
	return pool->busy_workers == 0;
}

/* With the lock held, which it releases meanwhile. */
static void spin_until(struct pool *pool, bool (*condition)(const struct pool *))
{
	pthread_mutex_unlock(&pool->lock);
	for (int64_t end_ns = monotonic_ns() + SPIN_NS; !condition(pool) && monotonic_ns() < end_ns;)
		continue;
	pthread_mutex_lock(&pool->lock);
}

static void *run_worker(void *argument)
{
	pthread_setname_np(pthread_self(), "draw");
	struct worker *worker = argument;
	struct pool *pool = worker->pool;

	pthread_mutex_lock(&pool->lock);
	while (!pool->stopping) {
		struct batch *batch = pool->open_batch;
		if (!batch) {
			pthread_cond_wait(&pool->batch_opened, &pool->lock);
			continue;
		}
		pool->busy_workers++;
		pthread_mutex_unlock(&pool->lock);
		take_work(batch, worker->scratch);
		pthread_mutex_lock(&pool->lock);
		pool->open_batch = NULL;
		if (--pool->busy_workers == 0)
			pthread_cond_signal(&pool->workers_left);
		spin_until(pool, has_batch);
	}
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

struct pool *pool_create(int threads, struct error *error)
{
	threads = min_int(threads > 0 ? threads : cpu_count(), POOL_MAX_THREADS);
	struct pool *pool = allocate(1, sizeof(*pool) + threads * sizeof(struct worker), error);
	if (!pool)
		return NULL;
	pool->scratch_bytes = threads * POOL_SCRATCH_BYTES;
	pool->scratch_memory = mmap(NULL, pool->scratch_bytes, PROT_READ | PROT_WRITE,
	                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (pool->scratch_memory == MAP_FAILED) {
		error_set_errno(error, errno, "cannot reserve memory for drawing");
		free(pool);
		return NULL;
	}
	madvise(pool->scratch_memory, pool->scratch_bytes, MADV_NOHUGEPAGE);
	pool->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
	pthread_cond_init(&pool->batch_opened, NULL);
	pthread_cond_init(&pool->workers_left, NULL);

	for (int i = 0; i < threads; i++) {
		uint8_t *memory = pool->scratch_memory + i * POOL_SCRATCH_BYTES;
		struct worker *worker = &pool->workers[i];
		*worker = (struct worker){
			.pool = pool,
			.scratch = {memory, memory + POOL_SCRATCH_BYTES},
		};
		if (i > 0 && !thread_start(&worker->thread, run_worker, worker, error)) {
			pool_destroy(pool);
			return NULL;
		}
		pool->thread_count++;
	}
	return pool;
}

void pool_destroy(struct pool *pool)
{
	if (!pool)
		return;
	pthread_mutex_lock(&pool->lock);
	pool->stopping = true;
	pthread_cond_broadcast(&pool->batch_opened);
	pthread_mutex_unlock(&pool->lock);
	for (int i = 1; i < pool->thread_count; i++)
		pthread_join(pool->workers[i].thread, NULL);

	pthread_cond_destroy(&pool->workers_left);
	pthread_cond_destroy(&pool->batch_opened);
	pthread_mutex_destroy(&pool->lock);
	munmap(pool->scratch_memory, pool->scratch_bytes);
	free(pool);
}

void pool_run(struct pool *pool, int count, pool_work *work, void *context)
{
	struct batch batch = {.work = work, .context = context, .count = count};
	if (count <= 1 || pool->thread_count == 1) {
		take_work(&batch, pool->workers[0].scratch);
		return;
	}

	pthread_mutex_lock(&pool->lock);
	pool->open_batch = &batch;
	pthread_cond_broadcast(&pool->batch_opened);
	pthread_mutex_unlock(&pool->lock);

	take_work(&batch, pool->workers[0].scratch);

	/* A worker that has not woken by now is not waited for. */
	pthread_mutex_lock(&pool->lock);
	pool->open_batch = NULL;
	spin_until(pool, is_deserted);
	while (!is_deserted(pool))
		pthread_cond_wait(&pool->workers_left, &pool->lock);
	pthread_mutex_unlock(&pool->lock);
}
