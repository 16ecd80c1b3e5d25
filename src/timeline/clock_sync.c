/* The policy of `sync = clock`, which keeps a zone's instances on its timetable. */

#include "timeline/policy.h"

/* A show that cannot start in step in this time starts anyhow. */
#define PATIENCE_NS (5 * NS_PER_S)

bool timeline_awaits_digest(const struct timeline *timeline)
{
	return timeline_follows_clock(timeline) && !timeline->media->digest &&
	       timeline->input.real_ns < timeline->step_deadline_ns;
}

/* Whether a command still keeps the screen off its timetable. */
static bool strays(struct timeline *timeline)
{
	struct requests *requests = &timeline->requests;
	const struct zone *screen = timeline->screen;
	if (requests->called || requests->steps != 0)
		return true;
	requests->strays &=
		timeline->input.now_ns < zone_ends_ns(screen) || screen->plan.reason == REASON_CALL;
	return requests->strays;
}

bool clock_sync_applies(struct timeline *timeline)
{
	const struct timeline_input *input = &timeline->input;
	if (!timeline_follows_clock(timeline))
		return false;
	timeline->step_deadline_ns =
		min_int64(timeline->step_deadline_ns, input->real_ns + PATIENCE_NS);
	/* Slides that take longer to load than to play could otherwise never start. */
	bool gives_up = !timeline->screen->current && input->real_ns >= timeline->step_deadline_ns;
	return timeline->media->digest && input->wall_trusted && !input->paused && !strays(timeline) &&
	       !gives_up;
}

static struct timetable timetable_of(struct zone *zone)
{
	return (struct timetable){
		.set = &zone->playlists,
		.media = zone->timeline->media,
		.shown = zone->current && zone->current->loaded ? &zone->current->cursor : NULL,
		.seed = zone_sequence(zone, zone->timeline->input.now_ns).seed,
		.origin_ns = zone->origin_ns,
		.known = &zone->epoch,
	};
}

/* A layer that is being loaded for a coming slide is asked about times before its origin. */
static int64_t wall_at(const struct zone *zone, int64_t time_ns)
{
	return max_int64(timeline_wall_at(zone->timeline, time_ns), zone->origin_ns);
}

static struct slot slot_at(struct zone *zone, int64_t wall_ns)
{
	struct timetable timetable = timetable_of(zone);
	struct slot slot = timetable_slot(&timetable, wall_ns);
	if (!slot.cursor.slide && !zone->layer)
		slot.cursor.slide = &zone->timeline->show->blank;
	return slot;
}

static bool has_arrived(const struct zone *zone)
{
	return zone->plan.policy == &clock_sync && zone->current &&
	       cursors_look_alike(&zone->current->cursor, &zone->plan.present.cursor);
}

bool timeline_is_in_step(const struct timeline *timeline)
{
	return has_arrived(timeline->screen);
}

static bool retime_plan(struct zone *zone, int64_t time_ns)
{
	struct plan *plan = &zone->plan;
	const struct slot *present = &plan->present;
	plan->due_ns =
		timeline_time_at(zone->timeline, has_arrived(zone) ? present->end_ns : present->start_ns);
	int64_t wall_ns = wall_at(zone, time_ns);
	return wall_ns >= present->start_ns && wall_ns < present->end_ns;
}

static void plan_in_step(struct zone *zone, int64_t time_ns)
{
	struct plan *plan = &zone->plan;
	plan->coming = plan->present = slot_at(zone, wall_at(zone, time_ns));
	if (has_arrived(zone) && plan->present.end_ns != TIME_NEVER)
		plan->coming = slot_at(zone, plan->present.end_ns);
	plan->following = plan->coming.cursor;
	retime_plan(zone, time_ns);
}

/* Layers that `settled`, which may be NULL, has too are left as they are. */
static void set_origins(struct zone *zone, struct slide_instance *instance, const struct slot *slot,
                        const struct slide_instance *settled)
{
	struct timetable timetable = timetable_of(zone);
	for (size_t i = 0; i < instance->layers->count && !slot->stands_in; i++) {
		const struct layer *layer = instance->layers->items[i];
		struct zone *inner = instance->zones[i];
		if (!inner || (settled && layer_list_find(settled->layers, layer) < settled->layers->count))
			continue;
		int64_t origin_ns = timetable_layer_since(&timetable, slot, layer, zone->layer);
		if (origin_ns != inner->origin_ns)
			zone_forget_plan(inner);
		inner->origin_ns = origin_ns;
	}
}

static void time_next(struct zone *zone)
{
	zone->next->start_ns = timeline_time_at(zone->timeline, zone->plan.coming.since_ns);
	set_origins(zone, zone->next, &zone->plan.coming, zone->current);
}

static void time_current(struct zone *zone)
{
	struct plan *plan = &zone->plan;
	if (!has_arrived(zone))
		return;
	/* In every frame, as the wall clock may be stepped by less than a slot. */
	zone->lap_ns = timeline_time_at(zone->timeline, plan->present.start_ns);
	/* A layer that plays one thing begins anew with it, as when its rule lets it show again. */
	bool plays_one = zone->layer && !zone->layer->is_zone && !plan->present.cursor.item;
	zone->since_ns =
		timeline_time_at(zone->timeline, plays_one ? plan->present.since_ns : zone->origin_ns);
	if (!plan->present.stands_in)
		zone->current->start_ns = timeline_time_at(zone->timeline, plan->present.since_ns);
	if (!plan->aligned) {
		cursor_keep(&zone->current->cursor, &plan->present.cursor);
		cursor_keep(&zone->place, &plan->present.cursor);
		zone->reason = REASON_SCHEDULE;
		zone->broken_since_ns = TIME_NEVER;
		set_origins(zone, zone->current, &plan->present, NULL);
	}
	plan->aligned = true;
}

const struct policy clock_sync = {plan_in_step, retime_plan, time_next, time_current};
