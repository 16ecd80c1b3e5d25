#pragma once

#include "timeline/schedule.h"

/* What the rules will choose, if the clock is right and every file is good. */

/* A stretch of time in which no rule changes. */
struct forecast {
	int64_t start_ns, end_ns; /* on the wall clock; the end may be TIME_NEVER */
	struct rule_moment moment;
	bool screen_on;
	const struct playlist *playlist; /* NULL if the rules leave nothing */
};

/* The stretch that starts at `wall_ns`. `on` is the display's rule. */
struct forecast forecast_at(const struct playlist_set *set, const struct rule *on, int64_t wall_ns);

/* Adds a warning for all that has expired, and for each playlist that will never be chosen. */
void forecast_find_idle(const struct show *show, int64_t wall_ns, struct problems *warnings);
