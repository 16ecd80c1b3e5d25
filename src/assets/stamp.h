#pragma once

#include <sys/stat.h>

#include "base/time.h"
#include "base/util.h"

/* One version of a file. Zero is unknown, and equals no version that a file can have. */
struct stamp {
	int error; /* from stat */
	mode_t mode;
	uint64_t device, inode;
	int64_t size, modified_ns, changed_ns;
};

/* Follows links. On a stalled mount it may never return. */
struct stamp stamp_of(const char *path);
bool stamp_equal(const struct stamp *a, const struct stamp *b);
