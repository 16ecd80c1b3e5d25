#pragma once

#include "assets/listing.h"
#include "assets/media_index.h"

/* The files that one scene was made from, those that failed included. */
struct asset_deps;

/* Unless `root` is NULL, no file outside that folder is read, whatever links lead there. */
struct asset_deps *asset_deps_create(struct media_index *index, const char *root,
                                     struct error *error);
/* After its scene. Takes NULL too. */
void asset_deps_destroy(struct asset_deps *deps);
/* Makes its loads fail promptly: for a scene that is no longer wanted. */
void asset_deps_cancel(struct asset_deps *deps);
bool asset_deps_is_cancelled(const struct asset_deps *deps);

/* Without this, those with a root refuse all links: a USB stick's data must not cause a fetch. */
void asset_deps_allow_links(struct asset_deps *deps);
/*
 * For an address that was found in the data of `source`, a path or an address's name: the path to
 * load it by, which lasts as long as `deps`. NULL if it may not be fetched.
 */
const char *asset_deps_follow_link(struct asset_deps *deps, const char *source, const char *link,
                                   struct error *error);

/* Whether making the scene again may end differently: a file has changed and settled, say. */
bool asset_deps_is_stale(const struct asset_deps *deps);

/* What the last load that failed has to blame. Files are logged, and listed as skipped. */
enum asset_fault {
	FAULT_NONE,
	FAULT_UNREADABLE_FILE,
	FAULT_MISSING_FILE,
	FAULT_FILE_IN_USE, /* it loaded, and then let its scene down */
	FAULT_LOADER,      /* of another version, as in the middle of an upgrade */
};

enum asset_fault asset_deps_fault(const struct asset_deps *deps);

static inline bool asset_deps_blames_file(const struct asset_deps *deps)
{
	return asset_deps_fault(deps) != FAULT_NONE && asset_deps_fault(deps) != FAULT_LOADER;
}

/* Before any load: the scene is for this item, which outlives `deps`, of that collection. */
void asset_deps_set_item(struct asset_deps *deps, const struct media_item *item,
                         const char *collection_path);
/* After the scene has been made. Listings will give the item this length, unless it is 0. */
void asset_deps_report_success(struct asset_deps *deps, int64_t length_ns);
/*
 * After a scene could not be made: listings will give the item as broken. Returns false, and does
 * nothing, if another file or the loader is to blame.
 */
bool asset_deps_report_failure(struct asset_deps *deps, const char *cause);

/* For what did not stop the scene, such as a missing texture. Repeats are dropped. */
void asset_deps_warn(struct asset_deps *deps, const char *format, ...) PRINTF_LIKE(2, 3);
/* The warnings in turn; NULL past the last. They last as long as `deps`. */
const char *asset_deps_warning(const struct asset_deps *deps, size_t index);
