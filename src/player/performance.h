#pragma once

#include "player/zone.h"

/* What a player lends to its performances. */
struct company {
	struct assets *assets;
	struct builder *builder;
	bool wait;
	uint32_t seed; /* of shuffles */
};

/* One show on one canvas. */
struct performance {
	const struct company *company;
	struct venue venue;
	const struct display_config *display;
	struct zone *screen;
	uint64_t digest;          /* from the survey that `sync = clock` needs; 0 without one */
	int64_t patient_until_ns; /* how long it may wait to start in step */

	struct show *spare_show;   /* for when all of its own is broken; or NULL */
	struct performance *spare; /* playing that */
};

/* A performance, and the one that replaces it as soon as it is ready. */
struct track {
	struct performance *live, *pending;
	bool inherits; /* the pending one is still to take over the live one's place in the show */
};

struct track_clock {
	struct player_clock clock; /* `now_ns` is the show's time */
	int64_t real_ns;           /* goes on in a pause */
	bool paused;
};

/* Returns false if memory ran out. `spare_show`, which may be NULL, outlives the track. */
bool track_replace(struct track *track, const struct company *company, struct show *show,
                   const struct display_config *display, struct size canvas,
                   struct show *spare_show);
void track_finish(struct track *track);

static inline struct performance *track_newest(const struct track *track)
{
	return track->pending ? track->pending : track->live;
}

/*
 * Returns the screen to describe, or NULL if there is none yet. Lowers `next_ns` to when that will
 * change.
 */
const struct zone *track_update(struct track *track, const struct track_clock *clock,
                                int64_t *next_ns);
