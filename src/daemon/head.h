#pragma once

#include "base/jobs.h"
#include "daemon/screen.h"

/* What the event loop has for one [display]: its screen, and the latest news of it. */
struct head {
	const struct display_config *config; /* of the daemon's show; NULL before the first */
	struct screen *screen;
	struct screen_status seen;    /* as of the last update */
	struct screenshot screenshot; /* only during an update */
	uint64_t screenshot_ticket;   /* of the latest that was asked for */
	int keys_held;
	bool heeds_finger; /* the one that is down did not come in the dark */

	struct job retirement;
	struct head *next_retired;
};

struct head *head_create(const struct screen_options *options, struct error *error);
/* It may block, unless the screen is gone already. */
void head_destroy(struct head *head);

/* Empty for a plain [display]. */
const char *head_name(const struct head *head);

/* Takes in the screen's news, and logs a slide that has started. */
void head_begin_update(struct head *head, const struct show *show);
void head_end_update(struct head *head);
