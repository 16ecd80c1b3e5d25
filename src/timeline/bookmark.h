#pragma once

#include "base/util.h"

/* A zone's place in a folder, by names, so that it can outlast the daemon. */
struct bookmark {
	const char *layer; /* empty for the screen */
	const char *slide;
	const char *folder, *file;
	int page;
	uint32_t round, seed, position, step;

	bool used;        /* a zone has resumed at it */
	int64_t round_ns; /* how long a round of its playlist takes, as far as that is known */
	struct bookmark *next;
};

/* A copy in one allocation, to release with free(). NULL without memory. */
struct bookmark *bookmark_copy(const struct bookmark *bookmark);
