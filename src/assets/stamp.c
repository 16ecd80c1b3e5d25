#include "assets/stamp.h"

#include <errno.h>

#include "assets/download.h"

/* Wraps for dates that nanoseconds cannot count, which still tells versions apart. */
static int64_t ns_from_timespec(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec);
}

struct stamp stamp_of(const char *path)
{
	if (path_is_address(path))
		return download_stamp(path);
	struct stat status;
	if (stat(path, &status) != 0)
		return (struct stamp){.error = errno};
	return (struct stamp){.mode = status.st_mode,
	                      .device = status.st_dev,
	                      .inode = status.st_ino,
	                      .size = status.st_size,
	                      .modified_ns = ns_from_timespec(status.st_mtim),
	                      .changed_ns = ns_from_timespec(status.st_ctim)};
}

bool stamp_equal(const struct stamp *a, const struct stamp *b)
{
	return a->error == b->error && a->mode == b->mode && a->device == b->device &&
	       a->inode == b->inode && a->size == b->size && a->modified_ns == b->modified_ns &&
	       a->changed_ns == b->changed_ns;
}
