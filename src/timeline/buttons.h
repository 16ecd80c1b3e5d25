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

/* Makes the timeline's targets those of its buttons. They are named one by one, as each loads. */
void targets_update(struct timeline *timeline);
/* Hands over the one for that cursor, or returns NULL. */
struct slide_instance *targets_take(struct timeline *timeline, const struct cursor *cursor);
void targets_finish(struct timeline *timeline);
