#pragma once

#include "timeline/timeline.h"

/* The making and ending of zones and instances. What is made is NULL if memory ran out. */

struct zone *zone_create_screen(struct timeline *timeline, const struct display_config *display,
                                struct size canvas);
/* Takes NULL too. */
void zone_release(struct zone *zone);
void zone_start(struct zone *zone, int64_t time_ns);
/* For a layer whose rule fails: it gives up its instances, and starts afresh when that holds. */
void zone_hide(struct zone *zone, int64_t time_ns);

/* It shares the layers that `neighbour`, which may be NULL, has too. */
struct slide_instance *instance_create(struct zone *zone, const struct cursor *cursor,
                                       const struct slide_instance *neighbour);
/*
 * Makes one that has not started share its layers with the zone's current one, and with no other.
 * Returns false if that cannot be done.
 */
bool instance_share_layers(struct zone *zone, struct slide_instance *instance);
/* Sets the pointer, which may be NULL already, to NULL. */
void instance_drop(struct slide_instance **pointer);
void instance_start(struct slide_instance *instance, int64_t time_ns);

/* Calls `visit` for each layer of the zone that shows, and hides the others. Stops at a false. */
bool zone_visit_layers(struct zone *zone, bool (*visit)(struct zone *layer, void *context),
                       void *context);

/* NULL if that slide has none. Without a slide, a vacant one. */
struct preload *preloads_find(struct timeline *timeline, const struct slide *slide);
/* Hands over the preloaded instance for that cursor, or returns NULL. */
struct slide_instance *preloads_take(struct timeline *timeline, const struct cursor *cursor);
