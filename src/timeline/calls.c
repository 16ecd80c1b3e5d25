/* Slides that a command, a key or a button has asked for, and the way back from them. */

#include <string.h>

#include "timeline/policy.h"

/* How long a slide outstays its time after a visitor was last busy with it. */
#define LINGER_NS (3 * NS_PER_S)

static void set_call(struct timeline *timeline, const struct slide *slide, bool by_tap)
{
	struct overrides *overrides = &timeline->overrides;
	overrides->called = slide;
	overrides->by_tap = by_tap;
	overrides->steps = overrides->levels_back = 0;
	zone_forget_plan(timeline->screen);
}

void timeline_call(struct timeline *timeline, const struct slide *slide)
{
	set_call(timeline, slide, false);
}

/* Zero unless the current slide was called. */
static struct trail trail_of(const struct zone *screen)
{
	bool is_called = screen->current && screen->reason == REASON_CALL;
	return is_called ? screen->timeline->overrides.trail : (struct trail){0};
}

void timeline_go_back(struct timeline *timeline, int levels)
{
	int depth = trail_of(timeline->screen).depth;
	set_call(timeline, NULL, false);
	timeline->overrides.levels_back = min_int(levels, depth);
	timeline->overrides.strays &= levels < depth;
}

void timeline_tap(struct timeline *timeline, const struct slide *slide)
{
	const struct zone *screen = timeline->screen;
	if (screen->current && slide == screen->current->cursor.slide)
		set_call(timeline, NULL, false);
	else if (screen->reason == REASON_CALL && slide == screen->place.slide)
		timeline_go_back(timeline, TRAIL_MAX_DEPTH);
	else
		set_call(timeline, slide, true);
}

void timeline_note_visitor(struct timeline *timeline, int64_t time_ns, bool is_busy)
{
	timeline->overrides.visited_ns = time_ns;
	if (is_busy)
		timeline->overrides.lingers_until_ns = time_ns + LINGER_NS;
	zone_forget_plan(timeline->screen);
}

const struct slide *timeline_slide_before(const struct timeline *timeline)
{
	struct trail trail = trail_of(timeline->screen);
	return trail.depth > 1 ? trail.slides[trail.depth - 2] : timeline->screen->place.slide;
}

static bool came_by_tap(const struct trail *trail)
{
	return trail->depth > trail->starts_untapped;
}

int64_t zone_ends_ns(const struct zone *zone)
{
	const struct overrides *overrides = &zone->timeline->overrides;
	int64_t duration_ns = zone->current ? zone->current->duration_ns : 0;
	if (duration_ns != DURATION_FOREVER)
		return max_int64(zone->lap_ns + duration_ns,
		                 zone->layer ? INT64_MIN : overrides->lingers_until_ns);
	int64_t patience_ns = zone->timeline->show->system.resume_after_ns;
	bool runs_out =
		zone->reason == REASON_CALL && came_by_tap(&overrides->trail) && patience_ns > 0;
	return runs_out ? max_int64(zone->lap_ns, overrides->visited_ns) + patience_ns : TIME_NEVER;
}

/* A slide that is on the trail already is gone back to. A full trail loses its start. */
static struct trail trail_to_call(const struct zone *screen)
{
	const struct overrides *overrides = &screen->timeline->overrides;
	struct trail trail = overrides->by_tap ? trail_of(screen) : (struct trail){0};
	if (trail.depth == 0)
		trail = (struct trail){.starts_untapped = !overrides->by_tap,
		                       .playlist = screen->plan.choice.playlist};
	int place = 0;
	while (place < trail.depth && trail.slides[place] != overrides->called)
		place++;
	if (place == TRAIL_MAX_DEPTH) {
		memmove(trail.slides, trail.slides + 1, --place * sizeof(void *));
		trail.starts_untapped = false;
	}
	trail.slides[place] = overrides->called;
	trail.depth = place + 1;
	return trail;
}

/* To the deepest of that many that can play. Returns false if that leaves the schedule. */
static bool plan_return(struct zone *screen, const struct sequence *sequence, int depth)
{
	struct trail trail = trail_of(screen);
	while (depth > 0 && !media_can_start(sequence->media, trail.slides[depth - 1]))
		depth--;
	if (depth <= 0)
		return false;
	trail.depth = depth;
	screen->plan.trail = trail;
	free_run_start(screen, sequence, NULL, trail.slides[depth - 1]);
	return true;
}

static bool plan_after_call(struct zone *screen, const struct sequence *sequence)
{
	const struct overrides *overrides = &screen->timeline->overrides;
	const struct trail *trail = &overrides->trail;
	const struct cursor *cursor = &screen->current->cursor;
	struct plan *plan = &screen->plan;
	if (overrides->levels_back > 0)
		return plan_return(screen, sequence, trail->depth - overrides->levels_back);

	if (screen->current->duration_ns == DURATION_FOREVER && overrides->steps == 0 &&
	    sequence_availability(sequence, cursor) != MEDIA_BROKEN) {
		if (came_by_tap(trail) || plan->choice.playlist == trail->playlist)
			plan->due_ns = zone_ends_ns(screen);
		/* The visitor has left, so the menus on the way are passed over. */
		return came_by_tap(trail) && plan_return(screen, sequence, trail->starts_untapped);
	}
	free_run_go_on(screen, sequence, cursor);
	if (plan->move != MOVE_PENDING &&
	    (plan->move != MOVE_DONE || plan->following.round != cursor->round))
		return plan_return(screen, sequence, trail->depth - 1);
	plan->trail = *trail;
	return true;
}

static bool plans_call(struct zone *screen, const struct sequence *sequence)
{
	struct overrides *overrides = &screen->timeline->overrides;
	/* The show goes on while a slow one loads. */
	if (overrides->called && media_availability(sequence->media, overrides->called) == MEDIA_BROKEN)
		overrides->called = NULL;
	if (overrides->called && media_can_start(sequence->media, overrides->called)) {
		screen->plan.trail = trail_to_call(screen);
		free_run_start(screen, sequence, NULL, overrides->called);
		return true;
	}
	return screen->current && screen->reason == REASON_CALL && plan_after_call(screen, sequence);
}

bool calls_plan(struct zone *screen, const struct sequence *sequence)
{
	bool calls = plans_call(screen, sequence);
	screen->plan.reason = calls ? REASON_CALL : REASON_SCHEDULE;
	return calls;
}
