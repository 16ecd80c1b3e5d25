#pragma once

#include "assets/copy.h"

/*
 * The folder in which copies last through a restart. Each has two files: KEY, which describes it,
 * and the body that this names. Replacing KEY is the one step that a power cut can come before or
 * after. All of this blocks.
 */

#define COPY_CACHE_MAX_BYTES (INT64_C(2) << 30)
#define COPY_CACHE_MAX_FILES 2000

/* Before any other call. The default is in the user's own cache folder. */
void copy_cache_set_folder(const char *parent, const char *name);

/* NULL if there is no whole one. */
struct copy *copy_cache_restore(uint64_t key);
/* Writes the body only if `with_body`, and drops the oldest copies that are not in use for room. */
bool copy_cache_save(uint64_t key, struct copy *copy, const struct copy_info *info, bool with_body,
                     struct error *error);

/* A file without a name, about to take `size` bytes; or -1. */
int copy_cache_create_file(int64_t size, struct error *error);
/* Counts bytes against the day's allowance, and makes sure that the disk has room to spare. */
bool copy_cache_permit_write(int fd, int64_t size, struct error *error);
