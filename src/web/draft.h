#pragma once

#include <sys/types.h>

#include "base/error.h"

/*
 * A file that gets its name only once it is whole and on the disk. Until then it has none, or a
 * hidden one on a file system that cannot do that. Failures leave their cause in errno too.
 */
struct draft {
	int fd, folder;
	char name[32]; /* empty while it has none */
};

/* `folder` must stay open, and be on the file system where the file is to end up. */
bool draft_open(struct draft *draft, int folder, mode_t mode, struct error *error);
bool draft_write(struct draft *draft, const void *bytes, size_t size, struct error *error);
bool draft_commit(struct draft *draft, int folder, const char *name, struct error *error);
/* Discards it unless it was committed. */
void draft_close(struct draft *draft);

/* All of those in one. */
bool file_replace(int folder, const char *name, mode_t mode, const void *bytes, size_t size,
                  struct error *error);

/* A plain file's bytes, with a NUL after them, for the caller to free. `size` is optional. */
char *file_read(int folder, const char *name, size_t limit, size_t *size, struct error *error);

/* Opens a folder, after making it if `mode` is not 0. It follows no link. */
int folder_open(int parent, const char *name, mode_t mode);
