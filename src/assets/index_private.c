#include "assets/index_private.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/random.h"

#define LOOK_GRID_NS (100 * NS_PER_MS)

void index_unref(struct media_index *index)
{
	index_lock(index);
	bool is_last = --index->references == 0;
	pthread_cond_broadcast(&index->changed);
	index_unlock(index);
	if (!is_last)
		return;
	pthread_cond_destroy(&index->changed);
	pthread_mutex_destroy(&index->lock);
	free(index);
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
