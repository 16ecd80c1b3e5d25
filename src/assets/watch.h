#pragma once

#include "assets/shared.h"

/*
 * Each file in use has a thread that looks at it a few times a second. Unlike inotify, that sees
 * remote writes, late mounts and a link swapped anywhere along the path. All of this is called
 * with the lock held.
 */

/* A deps's interest in a file. */
struct file_use {
	struct asset_deps *deps;
	struct watch *watch;
	struct file_use *next_of_claim, *next_of_watch;
	int64_t settle_ns;

	/* Once armed, the deps goes stale when another version has settled, or at `retry_ns`. */
	bool armed;
	struct stamp stamp;
	int64_t retry_ns;
};

/* The deps's use of that file, which is added if it is new. */
struct file_use *file_use_get(struct asset_deps *deps, const char *path, int64_t settle_ns,
                              struct error *error);
/* Ends all of a deps's uses. */
void file_uses_release(struct asset_deps *deps);

enum sight {
	SIGHT_SETTLED,
	SIGHT_CHANGING,
	SIGHT_STALLED, /* or cancelled */
};

/*
 * Waits for a fresh look at the file and, if `patient`, once for it to settle; meanwhile the lock
 * is released. The stamp is zero unless the file has settled.
 */
enum sight file_use_look(struct file_use *use, bool patient, struct stamp *stamp);

/* The first version that a deps used is the one that counts. */
void file_use_arm(struct file_use *use, const struct stamp *stamp, int64_t retry_ns);
