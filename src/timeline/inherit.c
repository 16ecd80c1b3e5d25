/* Finds, by their names, the instances of one show in another. */

#include <string.h>

#include "timeline/policy.h"
#include "timeline/tree.h"

static const struct slide *same_slide(const struct zone *zone, const struct slide *old)
{
	if (!old)
		return NULL;
	if (zone->layer && !zone->layer->is_zone)
		return &zone->layer->content;
	struct error error;
	return show_find_slide(zone->timeline->show, old->heading.name, &error);
}

static bool have_same_items(const struct slide *a, const struct slide *b)
{
	if (a->each || b->each)
		return a->each && b->each && strcmp(a->each->name, b->each->name) == 0;
	return strcmp(a->items.path ? a->items.path : "", b->items.path ? b->items.path : "") == 0;
}

/* MOVE_PENDING if the slide has another collection now, and that is yet to be listed. */
static enum move translate(const struct zone *zone, const struct cursor *old, struct cursor *cursor)
{
	*cursor = *old;
	cursor->playlist = NULL;
	if (!(cursor->slide = same_slide(zone, old->slide)))
		return MOVE_NOWHERE;
	if (!have_same_items(cursor->slide, old->slide)) {
		struct sequence sequence = zone_sequence(zone, zone->timeline->input.now_ns);
		enum move move = sequence_start(&sequence, cursor);
		if (move != MOVE_DONE)
			return move;
		cursor->seed = old->seed;
		cursor->position = old->position;
	}
	const struct playlist *playlist = zone->plan.choice.playlist;
	if (!old->playlist || !playlist || !sequence_adopt(cursor, playlist))
		cursor->position = 0;
	return MOVE_DONE;
}

static bool inherit_zone(struct zone *zone, const struct zone *old);

static struct slide_instance *inherit_instance(struct zone *zone, const struct slide_instance *old,
                                               const struct slide_instance *neighbour)
{
	struct cursor cursor;
	struct slide_instance *instance = old && translate(zone, &old->cursor, &cursor) == MOVE_DONE
	                                      ? instance_create(zone, &cursor, neighbour)
	                                      : NULL;
	if (!instance)
		return NULL;
	for (size_t i = 0; i < instance->layers->count; i++) {
		for (size_t j = 0; j < old->layers->count; j++) {
			struct zone *inner = instance->zones[i];
			if (inner && !inner->started && old->zones[j] &&
			    show_names_equal(inner->layer->heading.name, old->layers->items[j]->heading.name))
				inherit_zone(inner, old->zones[j]);
		}
	}
	instance_start(instance, old->start_ns);
	instance->seed = old->seed;
	return instance;
}

/* Returns false, having changed only the plan, if that needs a listing. */
static bool inherit_zone(struct zone *zone, const struct zone *old)
{
	int64_t now_ns = zone->timeline->input.now_ns;
	zone_forget_plan(zone);
	zone_plan(zone, now_ns);
	/* Until then it is not known which playlist plays. A layer does not hold up the screen. */
	if (!zone->layer && zone_awaited_slide(zone))
		return false;
	struct cursor place;
	enum move move = translate(zone, &old->place, &place);
	if (move == MOVE_PENDING) {
		zone->plan.move = move;
		zone->plan.following = (struct cursor){.slide = place.slide};
		return false;
	}
	if (move == MOVE_DONE)
		cursor_keep(&zone->place, &place);
	zone->fresh_round = old->fresh_round;
	if (old->reason != REASON_STANDBY)
		zone->current = inherit_instance(zone, old->current, NULL);
	zone_forget_plan(zone);
	if (!zone->current)
		return true;
	zone->outgoing = inherit_instance(zone, old->outgoing, zone->current);
	zone_start(zone, now_ns);
	zone->reason = old->reason;
	zone->since_ns = old->since_ns;
	zone->lap_ns = old->lap_ns;
	zone->origin_ns = old->origin_ns;
	return true;
}

static struct trail inherit_trail(const struct zone *screen, const struct trail *old)
{
	struct trail trail = {.starts_untapped = old->starts_untapped,
	                      .playlist = screen->plan.choice.playlist};
	for (int i = 0; i < old->depth; i++) {
		if ((trail.slides[trail.depth] = same_slide(screen, old->slides[i])))
			trail.depth++;
		else if (i == 0)
			trail.starts_untapped = false;
	}
	return trail;
}

bool timeline_inherit(struct timeline *timeline, const struct timeline *old)
{
	const struct zone *screen = old->screen;
	timeline->follows_picture = screen->current && screen->reason != REASON_STANDBY &&
	                            screen->current->cursor.slide != &old->show->blank &&
	                            rect_equal(screen->area, timeline->screen->area);
	if (!inherit_zone(timeline->screen, screen))
		return false;
	timeline->requests.strays = timeline->screen->current && old->requests.strays;
	timeline->requests.trail = inherit_trail(timeline->screen, &old->requests.trail);
	timeline->requests.visited_ns = old->requests.visited_ns;
	return true;
}
