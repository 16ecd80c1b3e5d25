#pragma once

#include <sys/queue.h>

#include "assets/media_index.h"
#include "base/thread.h"

/* What the parts of the media index share. */

/* A disk or mount that takes this long over one look at a file counts as stalled. */
#define STALL_NS (4 * NS_PER_S)
#define STALL_MESSAGE "the disk or mount does not answer"

#define LOGGED_WARNINGS 256

struct media_index {
	struct media_index_options options;
	struct cancel cancel;
	atomic_uint version;

	/* Of all records, watches, collections and dependencies. No file is touched under it. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	/* The owner's, and one for each watch and collection, whose job may be stuck on a mount. */
	int references;

	void *files, *collections; /* trees of <search.h> */
	TAILQ_HEAD(, watch) watches;
	size_t watch_count;
	TAILQ_HEAD(, spare_copy) spares;
	size_t spare_bytes;
	LIST_HEAD(, data_file) data_files; /* the newest first */

	uint32_t logged[LOGGED_WARNINGS]; /* hashes of the latest */
	size_t logged_count;
};

static inline void index_lock(struct media_index *index)
{
	pthread_mutex_lock(&index->lock);
}

static inline void index_unlock(struct media_index *index)
{
	pthread_mutex_unlock(&index->lock);
}

/* Without the lock. The last one frees the index. */
void index_unref(struct media_index *index);

/* The rest are called with the lock held. */

/* Raises the version, and wakes whoever waits for news. */
void index_announce(struct media_index *index);
/* Waits for news, but only for as long as a cancellation may go unnoticed. */
void index_wait(struct media_index *index);
/* Logs it, unless that was done lately with the same `occasion`. */
void index_warn(struct media_index *index, const char *warning, uint32_t occasion);

/* When to look at files again. Looks that are due at about the same time share one wake-up. */
int64_t index_next_look_ns(int64_t rest_ns);
