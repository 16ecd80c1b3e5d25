#pragma once

#include "assets/shared.h"

/* The files that failed. All of this is called with the lock held. */

/* A part tells apart the ways in which one path can fail. Those of loads are odd. */
#define PART_CATALOG 0

struct skipped {
	struct skipped *next;
	uint32_t part;
	struct stamp stamp;
	int attempts;
	int64_t retry_ns; /* on the monotonic clock; TIME_NEVER until the file changes */
	char *cause;
	char path[];
};

/* NULL unless that version of the file has failed. */
const struct skipped *skipped_find(struct assets *assets, const char *path, uint32_t part,
                                   const struct stamp *stamp);

/* Logs the cause if it is new. Returns when to try again, which backs off after each trouble. */
int64_t skipped_add(struct assets *assets, const char *path, uint32_t part,
                    const struct stamp *stamp, enum outcome outcome, const char *cause);

/* Puts off the next try of a file that has been added. */
void skipped_postpone(struct assets *assets, const char *path, uint32_t part, int64_t retry_ns);

void skipped_remove(struct assets *assets, const char *path, uint32_t part);
void skipped_remove_if(struct assets *assets, bool (*test)(const struct skipped *, const void *),
                       const void *context);
void skipped_clear(struct assets *assets);
