#include <stdlib.h>

#include "base/random.h"
#include "player/zone.h"

#define REPRIEVE_NS (5 * NS_PER_S)

void cursor_keep(struct cursor *kept, const struct cursor *cursor)
{
	if (cursor->listing)
		listing_ref(cursor->listing);
	listing_unref(kept->listing);
	*kept = *cursor;
}

void turn_move(struct turn *turn, const struct cursor *cursor)
{
	cursor_keep(&turn->cursor, cursor);
	turn->source.order.listing = cursor->listing;
	turn->source.order.item = cursor->item;
}

static uint32_t hash_place(const struct cursor *cursor)
{
	return hash_pair(hash_pair(cursor->round, (uint32_t)cursor->position), (uint32_t)cursor->step);
}

static void place_orders(const struct zone *zone, struct turn *turn)
{
	const struct slide *slide = turn->cursor.slide;
	bool is_plain_layer = zone->layer && !zone->layer->is_zone;
	turn->source.order = (struct build_order){
		.show = zone->venue->show,
		.source = &slide->source,
		.size = rect_size(zone->area),
		.stage = zone->stage,
		.role = is_plain_layer ? SCENE_ROLE_LAYER : SCENE_ROLE_SLIDE,
		.duration_ns = is_plain_layer && !turn->cursor.item ? 0 : slide->duration_ns,
		.listing = turn->cursor.listing,
		.item = turn->cursor.item,
	};
	turn->caption.order = build_order_for_caption(&turn->source.order, &slide->caption);
}

struct turn *turn_create(struct zone *zone, const struct cursor *cursor,
                         const struct turn *neighbour)
{
	static const struct layer_list no_layers;
	const struct slide *slide = cursor->slide;
	const struct layer_list *layers = !slide        ? &no_layers
	                                  : zone->layer ? &slide->zone_layers
	                                                : &slide->layers;
	struct turn *turn = calloc(1, sizeof(*turn) + layers->count * sizeof(struct zone *));
	if (!turn)
		return NULL;
	turn_move(turn, cursor);
	turn->layers = layers;
	turn->start_ns = turn->reprieve_ends_ns = TIME_NEVER;
	if (slide) {
		turn->duration_ns = stock_duration_ns(zone->venue->stock, slide, cursor->item);
		place_orders(zone, turn);
	}

	for (size_t i = 0; i < layers->count; i++) {
		size_t shared = neighbour ? layer_list_find(neighbour->layers, layers->items[i]) : 0;
		if (neighbour && shared < neighbour->layers->count && neighbour->zones[shared]) {
			turn->zones[i] = neighbour->zones[shared];
			turn->zones[i]->references++;
		} else {
			turn->zones[i] = zone_create_layer(zone, layers->items[i], hash_place(cursor));
		}
		/* A layer past the limit is left out. One that lacks memory may have it next time. */
		if (!turn->zones[i] && zone->venue->zone_count < ZONES_MAX) {
			turn_drop(&turn);
			return NULL;
		}
	}
	return turn;
}

void turn_drop(struct turn **place)
{
	struct turn *turn = *place;
	if (!turn)
		return;
	*place = NULL;
	for (size_t i = 0; i < turn->layers->count; i++)
		zone_release(turn->zones[i]);
	actor_finish(&turn->source);
	actor_finish(&turn->caption);
	listing_unref(turn->cursor.listing);
	free(turn);
}

/* A copy over the file on screen may only have stalled, so its last good version stays a while. */
static bool is_reprieved(struct venue *venue, struct turn *turn)
{
	if (venue->wait || !actor_scene(&turn->source))
		return false;
	turn->reprieve_ends_ns = min_int64(turn->reprieve_ends_ns, venue->clock.now_ns + REPRIEVE_NS);
	if (venue->clock.now_ns >= turn->reprieve_ends_ns)
		return false;
	venue->next_ns = min_int64(venue->next_ns, turn->reprieve_ends_ns);
	return true;
}

/* A source that fails costs its item, until its files change. Returns whether there is a scene. */
static bool prepare_source(struct venue *venue, struct turn *turn)
{
	const struct slide *slide = turn->cursor.slide;
	size_t index;
	if (stock_find(venue->stock, slide, turn->cursor.item, &index) &&
	    !stock_is_broken(venue->stock, slide, index) &&
	    actor_prepare(&turn->source, venue->builder, venue->stock, slide)) {
		if (!turn->source.failed) {
			stock_mark_good(venue->stock, slide, index, actor_scene(&turn->source));
			turn->reprieve_ends_ns = TIME_NEVER;
		} else if (!is_reprieved(venue, turn)) {
			stock_mark_broken(venue->stock, slide, index, actor_take_failure(&turn->source));
		}
		turn->duration_ns = stock_duration_ns(venue->stock, slide, turn->cursor.item);
	}
	return actor_scene(&turn->source);
}

bool turn_prepare(struct zone *zone, struct turn *turn, int64_t time_ns)
{
	struct venue *venue = zone->venue;
	const struct slide *slide = turn->cursor.slide;
	turn->source.order.start_ns = time_ns > turn->start_ns ? time_ns - turn->start_ns : 0;
	bool ready = !slide || prepare_source(venue, turn);
	ready &= actor_prepare(&turn->caption, venue->builder, venue->stock, slide);
	for (size_t i = 0; i < turn->layers->count; i++) {
		if (turn->zones[i] && !turn->ready &&
		    zone_shows_layer(zone, turn->layers->items[i], time_ns))
			ready &= zone_prepare(turn->zones[i], time_ns);
	}
	turn->ready |= ready;
	return turn->ready;
}

void turn_start(struct turn *turn, int64_t time_ns)
{
	turn->start_ns = time_ns;
	turn->seed = hash_place(&turn->cursor);
	for (size_t i = 0; i < turn->layers->count; i++) {
		if (turn->zones[i])
			zone_start(turn->zones[i], time_ns);
	}
}
