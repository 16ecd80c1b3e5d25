#pragma once

#include <stdatomic.h>

#include "assets/stamp.h"
#include "base/arena.h"

/* One walk through what a file, a folder or a glob names. */

#define SCAN_MAX_UNPLAYABLE 20

struct scan_entry {
	const char *path;
	struct stamp stamp;
};

struct scan_list {
	struct scan_entry *entries;
	size_t count, capacity;
};

struct scan {
	struct scan_list files;      /* pictures, documents and videos, or music; in natural order */
	size_t other_count;          /* of files of any other kind, the systems' own litter aside */
	struct scan_list unplayable; /* the first of those that someone may have meant to show */
	/* While none of these changes, the same files and pages are there: folders and documents. */
	struct scan_list landmarks;
	struct error problem; /* the first; empty if there was none */
	struct arena arena;
};

/* These block, and set `*progress_ns` to the monotonic time as they go. */
void scan_run(struct scan *scan, const char *pattern, const char *root, bool for_music,
              _Atomic int64_t *progress_ns);
/* Takes the path for one file's, whatever it holds. */
void scan_run_on_file(struct scan *scan, const char *path, _Atomic int64_t *progress_ns);

void scan_finish(struct scan *scan);
