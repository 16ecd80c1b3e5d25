#include <stdlib.h>

#include "assets/collection.h"
#include "assets/index_private.h"
#include "assets/loader_pool.h"
#include "assets/spare_copy.h"
#include "assets/watch.h"
#include "base/log.h"
#include "base/random.h"

#define JOB_GRACE_NS (300 * NS_PER_MS)
#define LOOK_GRID_NS (100 * NS_PER_MS)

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

void index_unref(struct media_index *index)
{
	index_lock(index);
	bool is_last = --index->references == 0;
	pthread_cond_broadcast(&index->changed);
	index_unlock(index);
	if (!is_last)
		return;
	while (!TAILQ_EMPTY(&index->spares))
		spare_copy_drop(index, TAILQ_FIRST(&index->spares)->file);
	pthread_cond_destroy(&index->changed);
	pthread_mutex_destroy(&index->lock);
	free(index);
}

void media_index_destroy(struct media_index *index)
{
	if (!index)
		return;
	media_index_forget_failures(index);
	int64_t deadline_ns = monotonic_ns() + JOB_GRACE_NS;
	index_lock(index);
	index->options.wake = NULL;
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

void index_announce(struct media_index *index)
{
	index->version++;
	pthread_cond_broadcast(&index->changed);
	if (index->options.wake)
		index->options.wake(index->options.context);
}

void index_wait(struct media_index *index)
{
	condition_wait_until(&index->changed, &index->lock, monotonic_ns() + CANCEL_POLL_NS);
}

/* A slide is made anew each time that it plays, and gives the same warnings each time. */
void index_warn(struct media_index *index, const char *warning, uint32_t occasion)
{
	uint32_t hash = hash_pair(hash_text(warning), occasion);
	for (size_t i = 0; i < index->logged_count && i < LOGGED_WARNINGS; i++) {
		if (index->logged[i] == hash)
			return;
	}
	index->logged[index->logged_count++ % LOGGED_WARNINGS] = hash;
	if (index->options.log)
		log_warning("%s", warning);
}

int64_t index_next_look_ns(int64_t rest_ns)
{
	return (monotonic_ns() + rest_ns + LOOK_GRID_NS / 2) / LOOK_GRID_NS * LOOK_GRID_NS;
}
