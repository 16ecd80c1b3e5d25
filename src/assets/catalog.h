#pragma once

#include "assets/assets.h"

#define CATALOG_MAX_ITEMS 100000

struct media_item {
	const char *path;
	int page; /* from 0; only documents have more than one */
};

/* What a catalog held at one moment. It never changes, and may outlive the catalog. */
struct listing {
	size_t count;
	const struct media_item *items; /* in natural order */
	const char *problem; /* NULL, or why items are missing; set whenever there are none */
};

/* The pictures that a file, a folder with its subfolders, or a glob names, kept up to date. */
struct catalog;

/* `path` is absolute. `root` is as for a deps. */
struct catalog *catalog_create(struct assets *assets, const char *path, const char *root,
                               struct error *error);
void catalog_destroy(struct catalog *catalog);

/*
 * A reference to the latest listing, which is the same pointer until the items change; NULL
 * until the first is ready. With `wait` it blocks for that, and gives NULL only on a stalled mount.
 */
const struct listing *catalog_listing(struct catalog *catalog, bool wait);

const struct listing *listing_ref(const struct listing *listing);
/* Accepts NULL. */
void listing_unref(const struct listing *listing);

/* The index of the first item that comes after `item`, listed or not; `count` if none does. */
size_t listing_index_after(const struct listing *listing, const struct media_item *item);
