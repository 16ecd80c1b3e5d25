/* Finds, by their names, the turns of one show in another. */

#include <string.h>

#include "player/zone.h"

static const struct slide *same_slide(const struct zone *zone, const struct slide *old)
{
	if (!old)
		return NULL;
	if (zone->layer && !zone->layer->is_zone)
		return &zone->layer->content;
	struct error error;
	return show_find_slide(zone->venue->show, old->heading.name, &error);
}

static const char *collection_path(const struct slide *slide)
{
	const struct source *source = &slide->source;
	return source->class->collection ? source->class->collection(source->config).path : "";
}

/* MOVE_PENDING if the slide has another collection now, and that is still being listed. */
static enum move translate(const struct zone *zone, const struct cursor *old, struct cursor *cursor)
{
	*cursor = (struct cursor){NULL, old->round, old->position, same_slide(zone, old->slide)};
	if (!cursor->slide)
		return MOVE_NOWHERE;

	struct sequence sequence = zone_sequence(zone, zone->venue->clock.now_ns);
	if (strcmp(collection_path(cursor->slide), collection_path(old->slide)) == 0) {
		cursor->step = old->step;
		cursor->listing = old->listing;
		cursor->item = old->item;
	} else {
		enum move move = sequence_start(&sequence, cursor);
		if (move != MOVE_DONE)
			return move;
	}
	if (zone->plan.choice.playlist)
		sequence_adopt(&sequence, cursor, zone->plan.choice.playlist);
	return MOVE_DONE;
}

static struct turn *inherit_turn(struct zone *zone, const struct turn *old,
                                 const struct turn *neighbour)
{
	struct cursor cursor;
	struct turn *turn = old && translate(zone, &old->cursor, &cursor) == MOVE_DONE
	                        ? turn_create(zone, &cursor, neighbour)
	                        : NULL;
	if (!turn)
		return NULL;
	for (size_t i = 0; i < turn->layers->count; i++) {
		for (size_t j = 0; j < old->layers->count; j++) {
			if (turn->zones[i] && !turn->zones[i]->started && old->zones[j] &&
			    show_names_equal(turn->layers->items[i]->heading.name,
			                     old->layers->items[j]->heading.name))
				zone_inherit(turn->zones[i], old->zones[j]);
		}
	}
	turn_start(turn, old->start_ns);
	turn->seed = old->seed;
	return turn;
}

bool zone_inherit(struct zone *zone, const struct zone *old)
{
	if (!old->current)
		return true;
	int64_t now_ns = zone->venue->clock.now_ns;
	zone_plan(zone, now_ns);
	struct cursor cursor;
	if (translate(zone, &old->current->cursor, &cursor) == MOVE_PENDING)
		return false;
	zone->current = inherit_turn(zone, old->current, NULL);
	if (!zone->current)
		return true;
	zone->outgoing = inherit_turn(zone, old->outgoing, zone->current);
	zone_start(zone, now_ns);
	zone->lap_ns = old->lap_ns;
	zone->fresh_round = old->fresh_round;
	zone->origin_ns = old->origin_ns;

	zone->commanded = old->commanded;
	zone->current_is_called = old->current_is_called;
	if (zone->current_is_called) {
		zone->current->cursor.playlist = NULL;
		zone->current->cursor.position = 0;
		if (translate(zone, &old->interrupted, &cursor) == MOVE_DONE)
			cursor_keep(&zone->interrupted, &cursor);
	}
	return true;
}
