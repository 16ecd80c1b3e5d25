#pragma once

#include "assets/data.h"
#include "assets/deps.h"
#include "assets/loader.h"
#include "assets/watch.h"

/* For the loads of this folder. */

#define DEPS_MAX_WARNINGS 64

/* Data is loaded through dependencies too, so data.c lies above deps.c and supplies these. */
struct data_use_ops {
	bool (*are_stale)(const struct asset_deps *deps);
	void (*destroy)(struct asset_deps *deps);
};

struct asset_deps {
	struct media_index *index;
	char *root;
	const struct media_item *item;
	bool is_in_folder; /* rather than named by the show */
	bool allows_links;
	struct cancel cancel;
	atomic_bool stale;
	_Atomic enum asset_fault fault;
	struct data_scope data_scope;
	struct data_use *data_uses;          /* added to only while its scene is being made */
	const struct data_use_ops *data_ops; /* NULL until there is a use */

	/* Under the index's lock. */
	struct file_use *uses;
	struct followed_link *links;
	struct media_file *culprit; /* of the fault, if a file is */
	uint32_t culprit_part;
	char *warnings[DEPS_MAX_WARNINGS];
	size_t warning_count;
};

/* asset_load with a loader of the caller's own, which keeps running. */
bool asset_load_with(struct asset_deps *deps, struct loader *loader, struct load *load,
                     struct error *error);

/*
 * For a load that succeeded, but whose file then let its scene down: the file is skipped for a
 * while, and the dependencies go stale.
 */
void asset_give_up(struct asset_deps *deps, const struct load *load, const char *cause);

/* These are called with the index's lock held. */

/* The use of that file, which is added if it is new. */
struct file_use *deps_use(struct asset_deps *deps, const char *path, bool brief,
                          struct error *error);
void deps_add_warning(struct asset_deps *deps, const char *warning);
