#pragma once

#include "assets/assets.h"
#include "assets/loader.h"
#include "assets/stamp.h"

/* What the files of this folder share. */

/* A disk or mount that takes this long over one look at a file counts as stalled. */
#define STALL_NS (4 * NS_PER_S)
#define STALL_MESSAGE "the disk or mount does not answer"

#define LOGGED_WARNINGS 256
#define DEPS_MAX_WARNINGS 64

/*
 * Users' paths are touched only by loaders and by detached threads, never under the lock, so that
 * one stuck on a stalled mount holds up nobody. The last thread to end frees this.
 */
struct assets {
	struct assets_options options;
	struct cancel cancel;

	pthread_mutex_t lock; /* also of all deps, watches and catalogs */
	pthread_cond_t changed;
	int thread_count;
	bool destroyed;

	struct watch *watches;
	struct skipped *skipped;
	uint32_t logged[LOGGED_WARNINGS]; /* hashes of the latest */
	size_t logged_count;
};

struct asset_deps {
	struct assets *assets;
	char *root;
	struct cancel cancel;
	atomic_bool stale, has_skipped;

	struct file_use *uses;
	char *warnings[DEPS_MAX_WARNINGS];
	size_t warning_count;
};

/* asset_load with a loader that keeps running. */
bool asset_load_with(struct asset_deps *deps, struct loader *loader, struct load *load,
                     struct error *error);

/*
 * For a load that succeeded, but whose file then let its scene down: the file is skipped for a
 * while, and the deps goes stale.
 */
void asset_give_up(struct asset_deps *deps, const struct load *load, const char *cause);

/* The rest are called with the lock held. */

bool assets_start_thread(struct assets *assets, void *(*run)(void *), void *context,
                         struct error *error);
/* Such a thread's last call. It releases the lock. */
void assets_end_thread(struct assets *assets);
void assets_notify(struct assets *assets);
void assets_log_warning(struct assets *assets, const char *warning);
