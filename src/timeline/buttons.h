#pragma once

#include "timeline/timeline.h"

/* The layers with a `tap` that are on the screen, and the slides that are loaded ahead for them. */

#define BUTTONS_MAX 128

struct button_list {
	int count;
	const struct layer *items[BUTTONS_MAX];
};

/* From the bottom up, zones' included. Some may have yet to enter. */
void buttons_find(const struct timeline *timeline, struct button_list *buttons);

/* Preloads the slides that the buttons lead to. They are named one by one, as each loads. */
void preloads_update(struct timeline *timeline);
void preloads_finish(struct timeline *timeline);
