#pragma once

#include "base/error.h"

/* For a loader that keeps a file from one request to the next, or must not wait for it. */

/* Tells a file from any other, and from what it was before a change. */
struct file_version {
	uint64_t device, inode, size;
	int64_t modified_s, modified_ns, changed_s, changed_ns;
};

struct file_version file_version_of(int fd);
bool file_version_equal(const struct file_version *a, const struct file_version *b);

/*
 * Makes `fd` stand for a copy of its file in memory, at the same position. Nothing that is done
 * with it can then stall, or keep a disk from being unmounted.
 */
bool file_move_to_memory(int fd, struct error *error);
