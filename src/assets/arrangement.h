#pragma once

#include "assets/listing.h"

/* Which of a collection's items one slide plays today, in what order, and with which others. */
struct arrangement {
	bool newest_first;
	int utc_offset_s; /* for files that have only their own time to go by */

	/* YYYYMMDD; 0 if names do not count, and negative to leave out all files with dates. */
	int today;
	const char *pattern; /* the collection's path, whose folders' names do not count */

	enum item_shape paired; /* SHAPE_OTHER for none */
};

/* `listing` is in natural order. NULL without memory. */
const struct listing *listing_arrange(const struct listing *listing,
                                      const struct arrangement *arrangement);

/* The part of an item's path in which dates count. */
const char *dated_part_of(const char *path, const char *pattern);
