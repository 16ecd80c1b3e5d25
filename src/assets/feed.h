#pragma once

#include "assets/load.h"
#include "assets/picture.h"
#include "base/time.h"

/*
 * A picture that may change with time, such as an animation or a clock. A thread keeps a loader
 * running and fetches the next picture ahead. One that never changes needs neither.
 */
struct feed;

/* A reading of a scene's own clock and of the wall clock. */
struct moment {
	int64_t time_ns, wall_ns;
};

struct feed_item {
	struct picture picture;
	struct moment from, until; /* it holds while both clocks lie between; at first, for ever */

	/* For the feed's owner: where the picture lies. */
	int64_t x;
	int y;
	bool reversed;
};

/* Makes the item that holds at a moment, with feed_load. Calls never overlap. */
typedef bool feed_fetch(void *context, struct feed *feed, struct moment at, struct feed_item *item,
                        struct error *error);

/* Blocks for the item at time 0 and the present wall time. */
struct feed *feed_create(struct asset_claim *claim, feed_fetch *fetch, void *context,
                         struct error *error);
void feed_destroy(struct feed *feed);

/* Like asset_load. */
bool feed_load(struct feed *feed, struct load *load, struct error *error);
/* A whole fetch for a picture file, which may be an animation. */
bool feed_load_picture(struct feed *feed, const struct picture_request *request, int64_t time_ns,
                       struct feed_item *item, struct error *error);

/* The item that the last call to feed_seek chose, or else the first. */
const struct feed_item *feed_current(const struct feed *feed);

/*
 * Makes the item for a moment current, or the nearest thing at hand unless told to `wait`. Returns
 * whether that is another item than before, and says how soon to ask again.
 */
bool feed_seek(struct feed *feed, struct moment at, bool wait, int64_t *still_ns);
