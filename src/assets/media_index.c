
#include "assets/collection.h"
#include "assets/index_private.h"
#include "assets/loader_pool.h"
#include "assets/spare_copy.h"
#include "assets/watch.h"

#define JOB_GRACE_NS (300 * NS_PER_MS)

struct media_index *media_index_create(const struct media_index_options *options,
                                       struct error *error)
{
	struct media_index *index = allocate(1, sizeof(*index), error);
	if (!index)
		return NULL;
	index->options = *options;
	index->references = 1;
	pthread_mutex_init(&index->lock, NULL);
	pthread_cond_init(&index->changed, NULL);
	TAILQ_INIT(&index->watches);
	TAILQ_INIT(&index->spares);
	return index;
}

void media_index_cancel(struct media_index *index)
{
	index->cancel.requested = true;
}

void media_index_destroy(struct media_index *index)
{
	if (!index)
		return;
	media_index_forget_failures(index);
	int64_t deadline_ns = monotonic_ns() + JOB_GRACE_NS;
	index_lock(index);
	index->options.wake = NULL;
	while (!TAILQ_EMPTY(&index->spares))
		spare_copy_drop(index, TAILQ_FIRST(&index->spares)->file);
	while (index->references > 1 && monotonic_ns() < deadline_ns)
		index_wait(index);
	index_unlock(index);
	index_unref(index);
	loader_pool_stop_idle();
}

bool media_index_follows(const struct media_index *index)
{
	return index->options.follow;
}

unsigned media_index_version(const struct media_index *index)
{
	return index->version;
}

void media_index_visit_skipped(struct media_index *index,
                               void (*visit)(void *context, const struct skipped_file *skipped),
                               void *context)
{
	index_lock(index);
	collections_visit_problems(index, visit, context);
	watches_visit_failures(index, visit, context);
	index_unlock(index);
}

void media_index_forget_failures(struct media_index *index)
{
	index_lock(index);
	watches_forget_failures(index);
	index->logged_count = 0;
	index_unlock(index);
}
