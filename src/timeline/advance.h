#pragma once

#include "timeline/timeline.h"

/* Carries out a zone's plans. With `ahead`, its next instance is named before that is due. */

/* Names what one of the zone's instances shows in its layers. Returns whether it could be drawn. */
bool instance_prepare(struct zone *zone, struct slide_instance *instance, int64_t time_ns);

/* Names what the zone will show first. Returns whether that could be drawn. */
bool zone_prepare(struct zone *zone, int64_t time_ns);

/*
 * Settles what shows at that time, which is no earlier than the last. Returns false if a change may
 * be due, and waits for a listing or for the next instance.
 */
bool zone_advance(struct zone *zone, int64_t time_ns, bool ahead);
