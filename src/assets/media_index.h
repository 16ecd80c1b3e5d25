#pragma once

#include "base/error.h"

/*
 * What is known of users' files: one record for each, which outlives reloads. Files are touched
 * only by jobs and loaders, so every call is safe on any thread, and only those that say so block.
 * Those have a deadline, which makes a stalled mount a failure like any other.
 */
struct media_index;

struct media_index_options {
	/* For a show that plays on: wait for files to settle, and follow their changes. */
	bool follow;
	/* Log each file's failure, and each warning, once. */
	bool log;
	/* Optional: there is news. It runs on any thread, and may only signal another. */
	void (*wake)(void *context);
	void *context;
};

struct media_index *media_index_create(const struct media_index_options *options,
                                       struct error *error);
/* Makes every load fail promptly, now and from now on: for shutting down. */
void media_index_cancel(struct media_index *index);
/* After its collections and dependencies. Takes NULL too. */
void media_index_destroy(struct media_index *index);

bool media_index_follows(const struct media_index *index);
/* Grows whenever a collection may have a new listing, or some dependencies have gone stale. */
unsigned media_index_version(const struct media_index *index);

/*
 * A file that failed to load is skipped: until it changes, or trouble such as an I/O error has
 * had time to pass, loading it fails at once.
 */
struct skipped_file {
	const char *path, *cause;
	bool kept;       /* its last good version shows instead */
	bool unplayable; /* it merely lies in a folder, and is no picture or video */
};

/* `visit` runs under the index's lock, so it only copies. */
void media_index_visit_skipped(struct media_index *index,
                               void (*visit)(void *context, const struct skipped_file *skipped),
                               void *context);
/* For a new show, which may not use those files at all. */
void media_index_forget_failures(struct media_index *index);
