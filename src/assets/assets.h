#pragma once

#include "base/error.h"

/*
 * Everything that touches a user's files. All of it is safe on any thread, and only calls that
 * say so block. Those have a deadline, so a stalled mount is a failure like any other.
 */
struct assets;

/* Runs on one of this folder's threads, under its lock: it may only signal another thread. */
typedef void assets_wake(void *context);

struct assets_options {
	/* For a show that plays on: wait for files to settle, and follow their changes. */
	bool follow;
	/* Log each file's failure, and each warning, once. */
	bool log;
	/* Optional: a deps has gone stale, or a catalog has a new listing. */
	assets_wake *wake;
	void *context;
};

struct assets *assets_create(const struct assets_options *options, struct error *error);
/* Makes every load fail promptly, now and from now on: for shutting down. */
void assets_cancel(struct assets *assets);
/* After its deps and catalogs. */
void assets_destroy(struct assets *assets);

/*
 * A file that failed to load is skipped: until it changes, or trouble such as an I/O error has
 * had time to pass, loading it fails at once. `visit` runs under the lock, so it only copies.
 */
typedef void skipped_visitor(void *context, const char *path, const char *cause);
void assets_visit_skipped(struct assets *assets, skipped_visitor *visit, void *context);
/* For a new show, which may not use those files at all. */
void assets_forget_skipped(struct assets *assets);

/* The files that one scene was made from, those that failed included. */
struct asset_deps;

/* Unless `root` is NULL, no file outside that folder is read, whatever links lead there. */
struct asset_deps *asset_deps_create(struct assets *assets, const char *root, struct error *error);
/* After its scene. */
void asset_deps_destroy(struct asset_deps *deps);
/* Makes the deps's loads fail promptly: for a scene that is no longer wanted. */
void asset_deps_cancel(struct asset_deps *deps);

/* Whether making the scene again may end differently: a file has changed and settled, say. */
bool asset_deps_is_stale(const struct asset_deps *deps);
/* Whether a load failed for a file's sake, which `log` and the skipped files then cover. */
bool asset_deps_has_skipped(const struct asset_deps *deps);

/* For what did not stop the scene, such as a missing texture. Repeats are dropped. */
void asset_deps_warn(struct asset_deps *deps, const char *format, ...) PRINTF_LIKE(2, 3);
/* The warnings in turn; NULL past the last. They last as long as the deps. */
const char *asset_deps_warning(const struct asset_deps *deps, size_t index);
