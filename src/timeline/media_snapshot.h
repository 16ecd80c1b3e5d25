#pragma once

#include "assets/data.h"
#include "assets/listing.h"
#include "show/show.h"

/*
 * All that a timeline knows of one show's media, as plain data. Each slide has items, which are
 * its collection's, or else just one, which is NULL.
 */

/* From worst to best. */
enum availability {
	MEDIA_BROKEN,
	MEDIA_SLOW,    /* what is on screen may stay, but nothing more can start for now */
	MEDIA_PENDING, /* a collection is yet to be listed */
	MEDIA_READY,
};

/* Zero is a slide of which nothing is known yet. */
struct slide_media {
	bool answered; /* its collection has been listed, or waited for long enough */
	bool probing;  /* its pages are still being counted, and are worth waiting for */
	const struct listing *listing;
	bool broken, slow;                  /* all of its items are */
	const struct media_item *late_item; /* one that is passed over while it loads */
	int64_t pages_ns; /* how long its table takes to show all its pages, if there are several */

	/* What its layers come to. Zones multiply, so each is worked out once for a version. */
	uint64_t judged_version, measured_version;
	enum availability layers;
	int64_t longest_pages_ns;
};

struct data_state {
	bool has_rows;
	const struct data_report *report; /* NULL until it has been read */
};

struct media_snapshot {
	uint64_t version; /* grows with every change, from 1 */
	bool is_loading;  /* something is being passed over that may yet arrive */
	uint64_t digest;  /* under `sync = clock`, of the show and its listings; 0 until known */
	struct slide_media *slides;    /* by their index */
	const struct data_state *data; /* likewise */
};

static inline const struct slide_media *media_of(const struct media_snapshot *media,
                                                 const struct slide *slide)
{
	return &media->slides[slide->index];
}

/* The first of those that has no rows; NULL if all have. */
const struct data_config *media_missing_rows(const struct media_snapshot *media,
                                             const struct data_list *requirements);

size_t media_item_count(const struct media_snapshot *media, const struct slide *slide);

/* That of its best item. A slide of only layers is no better than the best of those. */
enum availability media_availability(const struct media_snapshot *media, const struct slide *slide);
/* The item may be of an older listing. */
enum availability media_item_availability(const struct media_snapshot *media,
                                          const struct slide *slide, const struct media_item *item);

static inline bool media_can_start(const struct media_snapshot *media, const struct slide *slide)
{
	return media_availability(media, slide) >= MEDIA_PENDING;
}

/* Whether its items may differ in how long they play. */
bool media_has_clips(const struct media_snapshot *media, const struct slide *slide);
/* How long an item plays: a video, once it is measured, for its length; a table for its pages. */
int64_t media_duration_ns(const struct media_snapshot *media, const struct slide *slide,
                          const struct media_item *item);
/* Of all the items, broken or not. An empty collection counts as one, as it may be a lost file. */
int64_t media_total_ns(const struct media_snapshot *media, const struct slide *slide);
