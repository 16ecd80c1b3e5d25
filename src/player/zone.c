/* Carries out a zone's plans as time goes by. */

#include "player/zone.h"

#include <stdlib.h>

#include "base/log.h"

/* A turn that is ready but starts later than this, as after off hours, gets its whole duration. */
#define PUNCTUAL_NS (250 * NS_PER_MS)
/* The next turn is built once the outgoing one is gone, unless it is due sooner than this after. */
#define BUILD_AHEAD_NS (2 * NS_PER_S)

static struct zone *create(struct venue *venue, struct repertoire repertoire, struct rect area)
{
	struct zone *zone = venue->zone_count < ZONES_MAX ? malloc(sizeof(*zone)) : NULL;
	if (!zone)
		return NULL;
	venue->zone_count++;
	*zone = (struct zone){
		.venue = venue,
		.references = 1,
		.repertoire = repertoire,
		.area = area,
		.stage = rect_size(area),
		.decided_ns = TIME_NEVER,
	};
	return zone;
}

struct zone *zone_create_screen(struct venue *venue, const struct display_config *display,
                                struct size canvas)
{
	return create(venue, (struct repertoire){&display->playlists, &venue->show->unlisted},
	              rect_of_size(canvas));
}

struct zone *zone_create_layer(const struct zone *parent, const struct layer *layer,
                               uint32_t first_round)
{
	struct zone *zone = create(parent->venue, (struct repertoire){&layer->playlists},
	                           area_rect(&layer->area, rect_size(parent->area)));
	if (!zone)
		return NULL;
	zone->layer = layer;
	zone->fresh_round = first_round;
	if (!layer->is_zone)
		zone->stage = rect_size(parent->area);
	if (layer->has_backdrop)
		zone->backdrop.order = (struct build_order){zone->venue->show, &layer->content.source,
		                                            zone->stage, zone->stage, SCENE_ROLE_LAYER};
	return zone;
}

void zone_clear(struct zone *zone)
{
	turn_drop(&zone->outgoing);
	turn_drop(&zone->current);
	turn_drop(&zone->next);
	zone->current_is_called = false;
	zone->plan.valid = false;
}

void zone_release(struct zone *zone)
{
	if (!zone || --zone->references > 0)
		return;
	zone_clear(zone);
	actor_finish(&zone->backdrop);
	listing_unref(zone->interrupted.listing);
	zone->venue->zone_count--;
	free(zone);
}

void zone_start(struct zone *zone, int64_t time_ns)
{
	if (zone->started)
		return;
	zone->started = true;
	zone->decided_ns = time_ns;
	zone->plan.valid = false;
}

bool zone_shows_layer(const struct zone *zone, const struct layer *layer, int64_t time_ns)
{
	return layer->opacity > 0 && rule_holds(&layer->when, zone_sequence(zone, time_ns).moment);
}

static void ask_for_frame(struct venue *venue, int64_t time_ns)
{
	venue->next_ns = min_int64(venue->next_ns, time_ns);
}

static bool just_goes_on(const struct zone *zone)
{
	return zone->current && cursors_look_alike(&zone->current->cursor, &zone->plan.following);
}

/* A seek needs no scene for what it passes over, once it knows that one could be made. */
static bool can_pass_over(const struct zone *zone, int64_t time_ns)
{
	const struct venue *venue = zone->venue;
	const struct cursor *cursor = &zone->plan.following;
	size_t index;
	return venue->wait && time_ns < venue->clock.now_ns && cursor->slide &&
	       stock_find(venue->stock, cursor->slide, cursor->item, &index) &&
	       stock_is_proven(venue->stock, cursor->slide, index);
}

static bool wants_next(const struct zone *zone, int64_t time_ns)
{
	const struct venue *venue = zone->venue;
	if (!zone->current)
		return true;
	if (venue->frozen)
		return false;
	if (zone->plan.due_ns <= time_ns)
		return true;
	return !venue->wait && (!zone->outgoing || zone->plan.due_ns - time_ns < BUILD_AHEAD_NS);
}

/* Plans, and builds what the plan needs. Returns whether that is ready. */
static bool prepare_next(struct zone *zone, int64_t time_ns)
{
	const struct plan *plan = &zone->plan;
	bool ready;
	do {
		zone_plan(zone, time_ns);
		if (plan->move == MOVE_PENDING)
			ask_for_frame(zone->venue, time_ns + LISTING_POLL_NS);
		if (plan->move != MOVE_DONE || just_goes_on(zone) || !wants_next(zone, time_ns)) {
			if (plan->move == MOVE_NOWHERE || zone->venue->frozen)
				turn_drop(&zone->next);
			return plan->move == MOVE_DONE && just_goes_on(zone);
		}
		if (zone->next && !cursors_look_alike(&zone->next->cursor, &plan->following))
			turn_drop(&zone->next);
		if (!zone->next) {
			zone->next = turn_create(zone, &plan->following, zone->current);
			if (!zone->next)
				log_no_memory();
			else if (plan->in_step)
				zone_time_next(zone);
		}
		ready =
			zone->next && (can_pass_over(zone, time_ns) || turn_prepare(zone, zone->next, time_ns));
	} while (plan->stock_version != stock_version(zone->venue->stock));
	return ready;
}

/* A turn that was inherited or passed over may turn out to have nothing to show. */
static bool prepare_shown(struct zone *zone, struct turn **turn, int64_t time_ns)
{
	if (!*turn || turn_prepare(zone, *turn, time_ns))
		return true;
	struct cursor alone = (*turn)->cursor;
	alone.playlist = NULL;
	struct sequence sequence = zone_sequence(zone, time_ns);
	if (alone.slide && !sequence_allows(&sequence, &alone)) {
		if (turn == &zone->current)
			zone_clear(zone);
		turn_drop(turn);
	}
	return !*turn;
}

static bool prepare_present(struct zone *zone, int64_t time_ns)
{
	struct venue *venue = zone->venue;
	zone_plan(zone, time_ns);
	bool ready = !zone->layer || actor_prepare(&zone->backdrop, venue->builder, venue->stock,
	                                           &zone->layer->content);
	ready &= prepare_shown(zone, &zone->current, time_ns);
	return prepare_shown(zone, &zone->outgoing, time_ns) && ready;
}

bool zone_prepare(struct zone *zone, int64_t time_ns)
{
	/* Offline, a layer that runs already is brought up to date by its own seek. */
	if (zone->venue->wait && zone->started && zone->layer)
		return true;
	bool ready = prepare_present(zone, time_ns);
	return (zone->current || prepare_next(zone, time_ns)) && ready;
}

static void follow_plan(struct zone *zone, int64_t time_ns)
{
	const struct plan *plan = &zone->plan;
	struct cursor following = {0};
	cursor_keep(&following, &plan->following);
	if (plan->following_is_called && !zone->current_is_called)
		cursor_keep(&zone->interrupted,
		            zone->current ? &zone->current->cursor : &(struct cursor){0});

	if (just_goes_on(zone)) {
		turn_drop(&zone->next);
		turn_move(zone->current, &following);
	} else {
		turn_drop(&zone->outgoing);
		zone->outgoing = zone->current;
		zone->current = zone->next;
		zone->next = NULL;
		turn_move(zone->current, &following);
		turn_start(zone->current, time_ns);
		zone->turn_count += following.slide && following.slide != &zone->venue->show->blank;
	}
	listing_unref(following.listing);

	if (following.round >= zone->fresh_round)
		zone->fresh_round = following.round + 1;
	zone->lap_ns = time_ns;
	zone->commanded = plan->following_is_called || zone->steps != 0;
	zone->current_is_called = plan->following_is_called;
	zone->called = NULL;
	zone->steps = 0;
	zone->plan.valid = false;
}

static void end_transition(struct zone *zone, int64_t time_ns)
{
	if (!zone->outgoing)
		return;
	if (!zone->outgoing->cursor.slide || zone->venue->paused ||
	    time_ns - zone->current->start_ns >= turn_transition_ns(zone->current))
		turn_drop(&zone->outgoing);
}

static bool may_change(const struct zone *zone)
{
	const struct venue *venue = zone->venue;
	if (!zone->current)
		return true;
	/* A pause holds the slide only against its own time running out. */
	return !venue->frozen &&
	       (!venue->paused || zone->plan.due_ns != zone_ends_ns(zone) || zone->steps);
}

/* Settles what shows at that time, which is no earlier than the last. */
static void decide(struct zone *zone, int64_t time_ns)
{
	end_transition(zone, time_ns);
	bool was_ready = zone->next ? zone->next->ready : zone->current != NULL;
	if (prepare_next(zone, time_ns) && zone->plan.due_ns <= time_ns && may_change(zone)) {
		bool punctual =
			zone->plan.in_step || (was_ready && time_ns - zone->plan.due_ns < PUNCTUAL_NS);
		follow_plan(zone, punctual ? zone->plan.due_ns : time_ns);
		end_transition(zone, time_ns);
		prepare_next(zone, time_ns);
	}
	zone_align(zone);
	end_transition(zone, time_ns);
	zone->decided_ns = time_ns;
}

/* When the rules may next choose differently. */
static int64_t steady_until(struct zone *zone, int64_t time_ns)
{
	struct venue *venue = zone->venue;
	const struct rule_moment *moment = venue_moment(venue, time_ns);
	int minutes = schedule_steady_minutes(&zone->repertoire, moment);
	if (zone->layer)
		minutes = min_int(minutes, rule_steady_minutes(&zone->layer->when, moment));
	return venue_time_at(venue,
	                     rule_wall_after(venue->moment_minute * NS_PER_MINUTE, moment, minutes));
}

/*
 * Takes every turn that is due before `until_ns`, while the rules hold still. Rounds are then all
 * equally long, so after timing one it leaps over the others. It leaves one whole round to walk,
 * in which whatever has to start again does.
 */
static void walk(struct zone *zone, int64_t until_ns)
{
	int64_t round_start_ns = TIME_NEVER;
	uint64_t version = 0;
	while (zone->current && zone->plan.due_ns < until_ns) {
		int64_t time_ns = max_int64(zone->plan.due_ns, zone->decided_ns);
		struct cursor before = zone->current->cursor;
		decide(zone, time_ns);
		struct cursor *cursor = &zone->current->cursor;
		if (zone->plan.due_ns <= time_ns)
			return; /* out of memory */
		if (cursor->playlist != before.playlist || cursor->round != before.round + 1)
			continue;

		int64_t round_ns = round_start_ns < time_ns ? time_ns - round_start_ns : TIME_NEVER;
		int64_t rounds = (until_ns - time_ns) / round_ns - 2;
		if (rounds > 0 && version == zone->plan.stock_version) {
			sequence_skip_rounds(cursor, (uint32_t)rounds);
			time_ns += rounds * round_ns;
			zone->lap_ns = time_ns - zone->current->duration_ns;
			zone->plan.valid = false;
			decide(zone, time_ns);
		}
		round_start_ns = time_ns;
		version = zone->plan.stock_version;
	}
}

/* A layer whose rule fails gives up its scenes, and starts afresh when the rule holds again. */
static void hide(struct zone *zone, int64_t time_ns)
{
	zone_clear(zone);
	zone->decided_ns = time_ns;
}

/* The timetable says what shows, but a transition also needs what showed before. */
static void seek_in_step(struct zone *zone, int64_t now_ns)
{
	zone_plan(zone, now_ns);
	const struct slot *slot = &zone->plan.present;
	int64_t since_ns = venue_time_at(zone->venue, slot->since_ns);
	if (slot->cursor.slide && now_ns - since_ns < slot->cursor.slide->transition_ns &&
	    slot->since_ns > zone->origin_ns &&
	    !(zone_has_arrived(zone) && zone->current->start_ns == since_ns))
		decide(zone, since_ns - 1);
}

static void seek(struct zone *zone, int64_t now_ns)
{
	for (int64_t time_ns = zone->decided_ns; time_ns < now_ns;) {
		if (!zone->layer || rule_holds(&zone->layer->when, venue_moment(zone->venue, time_ns)))
			decide(zone, time_ns);
		else
			hide(zone, time_ns);
		time_ns = min_int64(steady_until(zone, time_ns), now_ns);
		walk(zone, time_ns);
	}
}

static void update_layers(struct zone *zone, const struct turn *turn, const struct turn *updated)
{
	for (size_t i = 0; turn && i < turn->layers->count; i++) {
		const struct layer *layer = turn->layers->items[i];
		bool shared = updated && layer_list_find(updated->layers, layer) < updated->layers->count;
		int64_t now_ns = zone->venue->clock.now_ns;
		if (!turn->zones[i] || shared)
			continue;
		if (zone_shows_layer(zone, layer, now_ns))
			zone_update(turn->zones[i]);
		else
			hide(turn->zones[i], now_ns);
	}
}

void zone_update(struct zone *zone)
{
	struct venue *venue = zone->venue;
	int64_t now_ns = venue->clock.now_ns;
	if (venue->wait && venue->in_step)
		seek_in_step(zone, now_ns);
	else if (venue->wait)
		seek(zone, now_ns);
	else
		prepare_present(zone, now_ns);
	decide(zone, now_ns);
	if (venue->wait) {
		prepare_present(zone, now_ns);
		decide(zone, now_ns);
	}

	update_layers(zone, zone->current, NULL);
	update_layers(zone, zone->outgoing, zone->current);
	if (zone->outgoing)
		ask_for_frame(venue, now_ns);
	else if (zone->plan.due_ns > now_ns && !venue->paused)
		ask_for_frame(venue, zone->plan.due_ns);
}
