#pragma once

#include <sys/stat.h>

#include "base/time.h"
#include "base/util.h"

/* How long a file must stay as it is to count as complete; less if it is written in a moment. */
#define SETTLE_NS NS_PER_S
#define BRIEF_SETTLE_NS (100 * NS_PER_MS)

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

/* For a file seen for the first time: since when, on the monotonic clock, it has been as it is. */
int64_t stamp_steady_since_ns(const struct stamp *stamp);
/* Whether it changed within SETTLE_NS of now. */
bool stamp_is_recent(const struct stamp *stamp);
