#pragma once

#include <sys/queue.h>

#include "assets/copy.h"
#include "assets/fetch_timing.h"
#include "base/jobs.h"
#include "base/thread.h"

/* One request that is made again and again, and the copies that it has brought. */
struct download {
	struct job job;
	TAILQ_ENTRY(download) link;
	struct address address; /* with texts of its own */
	bool is_link;           /* from inside data */
	struct cancel cancel;

	/* What those who have it open ask for. download_update takes in a change. */
	int users;
	bool is_followed, is_awaited;
	int64_t refresh_ns;
	bool has_max_age;

	struct copy *latest, *good; /* NULL for none; they may be the same */
	struct error error;         /* of the last fetch; empty if that went well */
	unsigned error_count;       /* of different ones */
	bool has_answered;          /* there is no first fetch to wait for */
	struct fetch_history history;

	/* The job's own. */
	bool is_restored, is_flushed;
	int64_t created_ns, used_ns;
	int64_t fetched_ns; /* TIME_NEVER before the first */
	struct save_history saves;
	int64_t saved_confirmed_ns;
	uint32_t logged_hash;
	int64_t logged_ns;
};

extern struct download_list {
	/* Of all downloads and their copies. No file is touched under it. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	TAILQ_HEAD(, download) all;
	struct save_history link_saves;
	bool saves_all, doubts_clock, is_finishing;
} download_list;

/* These are called with the lock held. */

/* The one with the address's key, which is added if it is new. It ends itself once it is unused. */
struct download *download_get(const struct address *address, bool is_link, struct error *error);
void download_update(struct download *download);

/* The latest copy, unless loaders have only refused that and there is a good one; or NULL. */
struct copy *download_best_copy(const struct download *download);
int64_t copy_age_ns(const struct copy *copy);
