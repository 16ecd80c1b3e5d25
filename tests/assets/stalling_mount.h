#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * A real mount, served by a thread through FUSE, on which a read past a point never returns. It
 * has one file, which goes by any name.
 */

/* Before any thread starts: makes mounts private to this process and its children. */
void stalling_mount_isolate(void);

/* Mounts on a new folder, or skips the test where that is not allowed. */
void stalling_mount_start(const char *folder, const char *contents_path, size_t good_bytes);
bool stalling_mount_has_stalled(void);
/* Fails the reads that wait, and unmounts. */
void stalling_mount_stop(void);
