#pragma once

/*
 * What a zone shows under `sync = clock`: a function of the wall clock, the show and the lengths of
 * its media, and of nothing that has happened before. All times here are on the wall clock.
 */

#include "timeline/schedule.h"
#include "timeline/sequence.h"

/*
 * A stretch in which the rules leave the same slides, so that its rounds are all equally long. If
 * there are rules, none reaches into another month: that bounds the search for its start.
 */
struct epoch {
	const struct playlist *playlist; /* NULL if there is nothing to show */
	struct rule_moment moment;       /* any in it */
	int64_t start_ns, end_ns;
};

struct timetable {
	const struct playlist_set *set;
	const struct media_snapshot *media; /* with a digest */
	const struct cursor *shown;         /* what is on screen, or NULL */
	uint32_t seed;
	int64_t origin_ns;   /* nothing starts before it */
	struct epoch *known; /* the caller keeps the latest epoch here; zero at first */
};

/* The time that one item has. */
struct slot {
	struct epoch epoch;
	struct cursor cursor; /* no slide if there is nothing to show */
	bool stands_in;       /* the item cannot play here, so the cursor is at the one before */
	int64_t start_ns, end_ns;
	int64_t slide_start_ns; /* of the slide's first item */
	int64_t since_ns;       /* the start, or earlier if the item follows itself */
};

/* `wall_ns` is no earlier than the origin. */
struct slot timetable_slot(const struct timetable *timetable, int64_t wall_ns);

/* Since when the slides have had a layer of the slot's without a break. */
int64_t timetable_layer_since(const struct timetable *timetable, const struct slot *slot,
                              const struct layer *layer, bool in_zone);
