#pragma once

#include "assets/stamp.h"

/*
 * The one rule for when a file may be used. A version has settled once it has stayed the same for
 * a while. A file that never rests would then never show, so after a second of changes any version
 * counts that does not look like a copy in progress.
 */

#define SETTLE_NS NS_PER_S
/* For a text, which is written in a moment. */
#define BRIEF_SETTLE_NS (100 * NS_PER_MS)

/* A file's latest version, and how it came about. Times are monotonic. Zero is never seen. */
struct file_history {
	struct stamp stamp;
	int64_t seen_ns;
	int64_t steady_since_ns, restless_since_ns;
	bool looks_whole;
	bool is_address; /* whose copies are whole from the start */
};

/* Takes in a look that began at `seen_ns`. Returns whether it found another version. */
bool history_add(struct file_history *history, const char *path, const struct stamp *stamp,
                 int64_t seen_ns);

/* When the latest version settles, if it stays. */
int64_t history_settles_ns(const struct file_history *history, bool brief);

/* Whether it changed within SETTLE_NS of now. */
bool stamp_is_recent(const struct stamp *stamp);
