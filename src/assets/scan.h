#pragma once

#include <stdatomic.h>

#include "assets/stamp.h"
#include "base/arena.h"

/* One walk through what a file, a folder or a glob names. */

struct scan_entry {
	const char *path;
	struct stamp stamp;

	/* Of a file, for the catalog to carry from scan to scan. */
	int64_t steady_since_ns;
	bool listed, counted;
	int pages;
};

struct scan_list {
	struct scan_entry *entries;
	size_t count, capacity;
};

struct scan {
	struct scan_list files; /* in natural order */
	/* While none of these changes, the same files and pages are there: folders and documents. */
	struct scan_list landmarks;
	struct error problem; /* the first; empty if there was none */
	struct arena arena;
};

/* Blocks, and sets `*progress_ns` to the monotonic time as it goes. */
void scan_run(struct scan *scan, const char *pattern, const char *root,
              _Atomic int64_t *progress_ns);
void scan_finish(struct scan *scan);

/* NULL if the scan has no such file. */
const struct scan_entry *scan_find(const struct scan *scan, const char *path);

/* Like strcmp, but numbers go by their value and case only breaks ties. */
int natural_compare(const char *a, const char *b);
