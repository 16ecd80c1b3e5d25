#pragma once

#include "base/util.h"

#define LISTING_MAX_ITEMS 100000

enum item_shape {
	SHAPE_OTHER, /* square, unknown, or not a picture's */
	SHAPE_PORTRAIT,
	SHAPE_LANDSCAPE,
};

struct media_item {
	const char *path;
	int page;                         /* from 0; only documents have more than one */
	bool broken;                      /* it has failed, and is not yet due to be tried again */
	int64_t length_ns;                /* 0 unless it is a video, and has been measured */
	const struct media_item *partner; /* NULL, or another picture that shows beside it */

	/* For arranging. */
	uint32_t rank; /* in its collection's own listing */
	enum item_shape shape;
	int64_t taken_s, modified_s; /* as in picture_probe; and since the Unix epoch */
};

/* What a collection held at one moment. It never changes, and may outlive the collection. */
struct listing {
	size_t count, broken_count;
	const struct media_item *items; /* in natural order, unless they are by date */
	bool has_lengths;               /* some item has one */
	bool is_probed;                 /* otherwise pages and lengths are still being counted */
	const char *problem; /* NULL, or why items are missing; set whenever there are none */
	bool has_details;    /* its items have their dates and shapes */
	bool by_date;
};

/* Both take NULL too. */
const struct listing *listing_ref(const struct listing *listing);
void listing_unref(const struct listing *listing);

/* The index of the first item that comes after `item`, listed or not; `count` if none does. */
size_t listing_index_after(const struct listing *listing, const struct media_item *item);
/* The same page of the same file as `item`, which may be of an older listing; or NULL. */
const struct media_item *listing_find(const struct listing *listing, const struct media_item *item);

/* Either may be NULL. */
bool media_items_equal(const struct media_item *a, const struct media_item *b);

/* Like strcmp, but numbers go by their value and case only breaks ties. */
int natural_compare(const char *a, const char *b);

/* The rows of some data, as the pages of one name. NULL without memory. */
const struct listing *listing_of_rows(const char *name, size_t count);

/* Some of a listing's items, which may have been changed. NULL without memory. */
const struct listing *listing_derive(const struct listing *whole, const struct media_item *items,
                                     size_t count, bool by_date);

/* For the media index: the pages of those files that are listed. NULL without memory. */
struct media_file;
enum listing_details {
	DETAILS_UNWANTED,
	DETAILS_AWAITED, /* items have only their files' times */
	DETAILS_KNOWN,
};
const struct listing *listing_create(struct media_file *const *files, size_t file_count,
                                     bool is_probed, enum listing_details details,
                                     const char *problem);
bool listing_equal(const struct listing *a, const struct listing *b);
