#pragma once

#include "compose/frame.h"
#include "compose/transform.h"
#include "timeline/buttons.h"

/* Where on the canvas a frame's buttons and 3D scenes lie, however they have been moved. */

#define HOTSPOTS_MAX (BUTTONS_MAX + 16)

struct hotspot {
	const struct layer *button; /* NULL for a 3D scene */
	uint64_t scene_serial;      /* 0 for a button */
	struct size size;
	struct transform to_canvas;
	struct rect box; /* around what is seen of it */
};

/* From the bottom up. */
struct hotspot_list {
	int count;
	struct hotspot items[HOTSPOTS_MAX];
};

/* Of the buttons, only those that are listed; and nothing of a slide that is going out. */
void hotspots_find(struct hotspot_list *hotspots, const struct frame *frame,
                   const struct button_list *buttons);

/* These return NULL if there is none. A button comes before any scene. */
const struct hotspot *hotspot_at(const struct hotspot_list *hotspots, int x, int y);
const struct hotspot *hotspot_of(const struct hotspot_list *hotspots, const struct layer *button);
/* The nearest button in a direction: one of `across` and `down` is 1 or -1, and the other 0. */
const struct hotspot *hotspot_beside(const struct hotspot_list *hotspots,
                                     const struct hotspot *from, int across, int down);
/* The next button (1) or the one before (-1), round and round. With no `from`, the first. */
const struct hotspot *hotspot_in_order(const struct hotspot_list *hotspots,
                                       const struct hotspot *from, int direction);
