/* Decides what a zone shows next, and from when. */

#include <stdlib.h>

#include "base/random.h"
#include "player/zone.h"

const struct rule_moment *venue_moment(struct venue *venue, int64_t time_ns)
{
	int64_t minute = venue_wall_at(venue, time_ns) / NS_PER_MINUTE;
	if (minute != venue->moment_minute || venue->moment.today.date == 0) {
		venue->moment = rule_moment_at(minute * NS_PER_MINUTE);
		venue->moment_minute = minute;
	}
	return &venue->moment;
}

uint32_t zone_seed(const struct zone *zone)
{
	return hash_pair(zone->venue->seed, zone->layer ? (uint32_t)zone->layer->content.index + 1 : 0);
}

struct sequence zone_sequence(const struct zone *zone, int64_t time_ns)
{
	struct venue *venue = zone->venue;
	return (struct sequence){
		.stock = venue->stock,
		.moment = zone->plan.choice.knows_time ? venue_moment(venue, time_ns) : NULL,
		.seed = zone_seed(zone),
	};
}

static void choose(struct zone *zone, int64_t time_ns)
{
	struct venue *venue = zone->venue;
	if (zone->held)
		zone->plan.choice = (struct choice){NULL, venue->clock.wall_trusted,
		                                    !stock_can_play(venue->stock, zone->held)};
	else
		zone->plan.choice = schedule_choose(&zone->repertoire, venue_moment(venue, time_ns),
		                                    venue->clock.wall_trusted, venue->stock);
}

/* Goes on in the playlist, or the lone slide, of the current turn. */
static void plan_to_go_on(struct zone *zone, const struct sequence *sequence)
{
	struct plan *plan = &zone->plan;
	plan->following = zone->current->cursor;
	if (sequence_allows(sequence, &plan->following))
		plan->due_ns = zone_ends_ns(zone);
	int direction = zone->steps < 0 ? -1 : 1;
	for (int left = max_int(abs(zone->steps), 1); left > 0 && plan->move == MOVE_DONE; left--)
		plan->move = sequence_move(sequence, &plan->following, direction);
}

static void plan_to_start(struct zone *zone, const struct sequence *sequence,
                          const struct playlist *playlist, const struct slide *slide)
{
	struct plan *plan = &zone->plan;
	plan->following = (struct cursor){playlist, zone->fresh_round, .slide = slide};
	plan->move = sequence_start(sequence, &plan->following);
}

/* Returns false if there is no slide that was called up, or nothing left of it. */
static bool plan_call(struct zone *zone, const struct sequence *sequence)
{
	struct plan *plan = &zone->plan;
	if (zone->called) {
		plan_to_start(zone, sequence, NULL, zone->called);
		if (plan->move != MOVE_NOWHERE)
			return true;
		zone->called = NULL;
		plan->move = MOVE_DONE;
	}
	if (!zone->current || !zone->current_is_called)
		return false;
	plan_to_go_on(zone, sequence);
	return plan->move == MOVE_PENDING ||
	       (plan->move == MOVE_DONE && plan->following.round == zone->current->cursor.round);
}

static void plan_programme(struct zone *zone, const struct sequence *sequence)
{
	struct plan *plan = &zone->plan;
	const struct playlist *playlist = plan->choice.playlist;
	const struct cursor *current = zone->current ? &zone->current->cursor : NULL;
	plan->move = MOVE_DONE;

	if (plan->choice.all_broken && !zone->layer) {
		plan->move = MOVE_NOWHERE;
	} else if (!playlist && !zone->held) {
		plan->following = (struct cursor){.slide = zone->layer ? NULL : &zone->venue->show->blank};
		if (current && cursors_look_alike(current, &plan->following))
			plan->due_ns = TIME_NEVER;
	} else if (zone->current_is_called && zone->interrupted.slide &&
	           zone->interrupted.playlist == playlist &&
	           sequence_allows(sequence, &zone->interrupted)) {
		plan->following = zone->interrupted;
	} else if (current && !zone->current_is_called && current->playlist == playlist) {
		plan_to_go_on(zone, sequence);
	} else {
		plan_to_start(zone, sequence, playlist, zone->held);
		if (current && current->playlist && playlist &&
		    playlist->start == PLAYLIST_START_AFTER_SLIDE)
			plan->due_ns = zone_ends_ns(zone);
	}
}

static bool keeps_timetable(const struct zone *zone)
{
	return zone->venue->in_step && (zone->layer || !zone->plan.choice.all_broken);
}

static void make_plan(struct zone *zone, int64_t time_ns)
{
	struct plan *plan = &zone->plan;
	choose(zone, time_ns);
	plan->in_step = keeps_timetable(zone);
	if (plan->in_step) {
		zone_plan_in_step(zone, time_ns);
		return;
	}
	struct sequence sequence = zone_sequence(zone, time_ns);
	plan->following_is_called = plan_call(zone, &sequence);
	if (!plan->following_is_called)
		plan_programme(zone, &sequence);
}

void zone_plan(struct zone *zone, int64_t time_ns)
{
	struct venue *venue = zone->venue;
	struct plan *plan = &zone->plan;
	int64_t minute = venue_wall_at(venue, time_ns) / NS_PER_MINUTE;
	if (plan->valid && plan->move != MOVE_PENDING && plan->minute == minute &&
	    plan->trusted == venue->clock.wall_trusted &&
	    plan->stock_version == stock_version(venue->stock) &&
	    plan->in_step == keeps_timetable(zone) &&
	    (!plan->in_step || zone_retime_plan(zone, time_ns)))
		return;

	/* Asking the stock about a slide may teach it something that changes the choice. */
	do {
		*plan = (struct plan){
			.valid = true,
			.minute = minute,
			.trusted = venue->clock.wall_trusted,
			.stock_version = stock_version(venue->stock),
			.due_ns = zone->current ? time_ns : min_int64(time_ns, zone->decided_ns),
		};
		make_plan(zone, time_ns);
	} while (plan->stock_version != stock_version(venue->stock));

	if (plan->move != MOVE_DONE)
		plan->due_ns = TIME_NEVER;
	else if (zone->steps != 0)
		plan->due_ns = time_ns;
}
