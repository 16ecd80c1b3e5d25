#pragma once

#include "base/task.h"
#include "daemon/screen.h"

/* What the event loop has for one [display]: its screen, and the latest news of it. */
struct station {
	const struct display_config *config; /* of the daemon's show; NULL before the first */
	struct screen *screen;
	struct screen_status seen;    /* as of the last update */
	struct screenshot screenshot; /* only during an update */
	uint64_t screenshot_ticket;   /* of the latest that was asked for */

	struct task retirement;
	struct station *next_retired;
};

struct station *station_create(const struct screen_options *options, struct error *error);
/* It may block. */
void station_destroy(struct station *station);

/* Empty for a plain [display]. */
const char *station_name(const struct station *station);

/* Takes in the screen's news, and logs a slide that has started. */
void station_begin_update(struct station *station, const struct show *show);
void station_end_update(struct station *station);
