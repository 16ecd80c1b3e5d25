/* The policy by which each slide follows the last, whenever that happened to start. */

#include <stdlib.h>

#include "timeline/policy.h"

void free_run_start(struct zone *zone, const struct sequence *sequence,
                    const struct playlist *playlist, const struct slide *slide)
{
	struct plan *plan = &zone->plan;
	plan->following = (struct cursor){playlist, zone->fresh_round, .slide = slide};
	plan->move = sequence_start(sequence, &plan->following);
}

void free_run_go_on(struct zone *zone, const struct sequence *sequence, const struct cursor *from)
{
	struct plan *plan = &zone->plan;
	plan->following = *from;
	int steps = zone_steps(zone);
	for (int left = max_int(abs(steps), 1); left > 0 && plan->move == MOVE_DONE; left--)
		plan->move = sequence_move(sequence, &plan->following, steps < 0 ? -1 : 1);

	if (sequence_availability(sequence, from) == MEDIA_BROKEN)
		return;
	if (!zone->overstays || plan->move != MOVE_DONE || cursors_look_alike(from, &plan->following))
		plan->due_ns = zone_ends_ns(zone);
}

static void plan_free(struct zone *zone, int64_t time_ns)
{
	struct plan *plan = &zone->plan;
	struct sequence sequence = zone_sequence(zone, time_ns);
	const struct playlist *playlist = plan->choice.playlist;
	const struct slide *held = zone->layer ? NULL : zone->timeline->requests.held;
	const struct cursor *place = &zone->place;
	bool shows_place = zone->current && zone->reason == REASON_SCHEDULE;

	if (!playlist && !held) {
		plan->following =
			(struct cursor){.slide = zone->layer ? NULL : &zone->timeline->show->blank};
		if (zone->current && cursors_look_alike(&zone->current->cursor, &plan->following))
			plan->due_ns = TIME_NEVER;
	} else if (held ? place->slide != held : place->playlist != playlist) {
		if (held || !bookmark_plan(zone, &sequence, playlist))
			free_run_start(zone, &sequence, playlist, held);
		if (shows_place && place->playlist && playlist &&
		    playlist->start == PLAYLIST_START_AFTER_SLIDE && zone_ends_ns(zone) != TIME_NEVER)
			plan->due_ns = zone_ends_ns(zone);
	} else if (shows_place) {
		free_run_go_on(zone, &sequence, place);
		if (sequence_availability(&sequence, place) == MEDIA_READY && zone->current->loaded)
			zone->broken_since_ns = TIME_NEVER;
	} else {
		plan->following = *place;
		plan->move = sequence_resume(&sequence, &plan->following);
	}
}

const struct policy free_run = {plan_free};
