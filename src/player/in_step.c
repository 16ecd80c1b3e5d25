/* Keeps a zone's turns on its timetable, under `sync = clock`. */

#include "player/zone.h"

static struct timetable timetable_of(struct zone *zone)
{
	return (struct timetable){&zone->repertoire, zone->venue->stock, zone_seed(zone),
	                          zone->origin_ns, &zone->era};
}

/* A layer that is being built for a coming slide is asked about times before its origin. */
static int64_t place_ns(const struct zone *zone, int64_t time_ns)
{
	return max_int64(venue_wall_at(zone->venue, time_ns), zone->origin_ns);
}

static struct slot slot_at(struct zone *zone, int64_t wall_ns)
{
	struct timetable timetable = timetable_of(zone);
	struct slot slot = timetable_slot(&timetable, wall_ns);
	if (!slot.cursor.slide && !zone->layer)
		slot.cursor.slide = &zone->venue->show->blank;
	return slot;
}

bool zone_has_arrived(const struct zone *zone)
{
	return zone->plan.in_step && zone->current &&
	       cursors_look_alike(&zone->current->cursor, &zone->plan.present.cursor);
}

bool zone_retime_plan(struct zone *zone, int64_t time_ns)
{
	struct plan *plan = &zone->plan;
	const struct slot *present = &plan->present;
	plan->due_ns =
		venue_time_at(zone->venue, zone_has_arrived(zone) ? present->end_ns : present->start_ns);
	int64_t wall_ns = place_ns(zone, time_ns);
	return wall_ns >= present->start_ns && wall_ns < present->end_ns;
}

void zone_plan_in_step(struct zone *zone, int64_t time_ns)
{
	struct plan *plan = &zone->plan;
	plan->coming = plan->present = slot_at(zone, place_ns(zone, time_ns));
	if (zone_has_arrived(zone) && plan->present.end_ns != TIME_NEVER)
		plan->coming = slot_at(zone, plan->present.end_ns);
	plan->following = plan->coming.cursor;
	zone_retime_plan(zone, time_ns);
}

/* Layers that `settled`, which may be NULL, has too are left as they are. */
static void set_origins(struct zone *zone, struct turn *turn, const struct slot *slot,
                        const struct turn *settled)
{
	struct timetable timetable = timetable_of(zone);
	for (size_t i = 0; i < turn->layers->count && !slot->stands_in; i++) {
		const struct layer *layer = turn->layers->items[i];
		struct zone *inner = turn->zones[i];
		if (!inner || (settled && layer_list_find(settled->layers, layer) < settled->layers->count))
			continue;
		int64_t origin_ns = timetable_layer_since(&timetable, slot, layer, zone->layer);
		inner->plan.valid &= origin_ns == inner->origin_ns;
		inner->origin_ns = origin_ns;
	}
}

void zone_time_next(struct zone *zone)
{
	zone->next->start_ns = venue_time_at(zone->venue, zone->plan.coming.since_ns);
	set_origins(zone, zone->next, &zone->plan.coming, zone->current);
}

void zone_align(struct zone *zone)
{
	struct plan *plan = &zone->plan;
	if (!zone_has_arrived(zone))
		return;
	/* In every frame, as the wall clock may be stepped by less than a slot. */
	zone->lap_ns = venue_time_at(zone->venue, plan->present.start_ns);
	if (!plan->present.stands_in)
		zone->current->start_ns = venue_time_at(zone->venue, plan->present.since_ns);
	if (!plan->aligned) {
		turn_move(zone->current, &plan->present.cursor);
		set_origins(zone, zone->current, &plan->present, NULL);
	}
	plan->aligned = true;
}

bool zone_strays(struct zone *screen, int64_t time_ns)
{
	if (screen->called || screen->steps != 0)
		return true;
	screen->commanded &= time_ns < zone_ends_ns(screen) || screen->plan.following_is_called;
	return screen->commanded;
}
