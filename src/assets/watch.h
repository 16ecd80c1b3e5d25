#pragma once

#include "assets/media_file.h"

/*
 * A file that is in use, or has failed, is looked at a few times a second. Unlike inotify, that
 * sees remote writes, late mounts and a link swapped anywhere along the path. All of this is called
 * with the index's lock held.
 */

/* One scene's interest in a file. */
struct file_use {
	struct media_file *file;
	LIST_ENTRY(file_use) link; /* among the file's */
	struct file_use *next;     /* among the scene's */
	bool brief;                /* as for history_settles_ns */
	atomic_bool *stale;

	/* Once armed, it sets `*stale` when another version has settled, or at `retry_ns`. */
	bool armed;
	struct stamp stamp;
	int64_t retry_ns;
	bool loaded; /* that version, or the spare copy */
};

struct file_use *file_use_create(struct media_index *index, const char *path, bool brief,
                                 atomic_bool *stale, struct error *error);
void file_use_destroy(struct file_use *use);

/* The first version that was used is the one that counts. */
void file_use_arm(struct file_use *use, const struct stamp *stamp, int64_t retry_ns);

/*
 * Brings the file's record up to date; meanwhile the lock is released. Returns false if the disk
 * does not answer, or the wait is cancelled.
 */
bool file_use_look(struct file_use *use, const struct cancel *cancel);

void watches_visit_failures(struct media_index *index,
                            void (*visit)(void *context, const struct skipped_file *skipped),
                            void *context);
void watches_forget_failures(struct media_index *index);
