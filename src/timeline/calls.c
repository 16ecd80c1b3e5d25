/* What commands, keys and buttons ask of the screen, and the way back from a called slide. */

#include <string.h>

#include "timeline/policy.h"

/* How long a slide outstays its time after a visitor was last busy with it. */
#define LINGER_NS (3 * NS_PER_S)
#define STEPS_MAX 1000

void timeline_hold(struct timeline *timeline, const struct slide *slide)
{
	timeline->requests.held = slide;
	zone_forget_plan(timeline->screen);
}

void timeline_step(struct timeline *timeline, int steps)
{
	struct requests *requests = &timeline->requests;
	requests->steps = clamp_int(requests->steps + steps, -STEPS_MAX, STEPS_MAX);
	requests->called = NULL;
	zone_forget_plan(timeline->screen);
}

static void set_call(struct timeline *timeline, const struct slide *slide, bool by_tap)
{
	struct requests *requests = &timeline->requests;
	requests->called = slide;
	requests->by_tap = by_tap;
	requests->steps = requests->levels_back = 0;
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
	return is_called ? screen->timeline->requests.trail : (struct trail){0};
}

void timeline_go_back(struct timeline *timeline, int levels)
{
	int depth = trail_of(timeline->screen).depth;
	set_call(timeline, NULL, false);
	timeline->requests.levels_back = min_int(levels, depth);
	timeline->requests.strays &= levels < depth;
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
	timeline->requests.visited_ns = time_ns;
	if (is_busy)
		timeline->requests.lingers_until_ns = time_ns + LINGER_NS;
	zone_forget_plan(timeline->screen);
}

const struct slide *timeline_slide_before(const struct timeline *timeline)
{
	struct trail trail = trail_of(timeline->screen);
	return trail.depth > 1 ? trail.slides[trail.depth - 2] : timeline->screen->place.slide;
}

/* A slide that is on the trail already is gone back to. A full trail loses its start. */
static struct trail trail_to_call(const struct zone *screen)
{
	const struct requests *requests = &screen->timeline->requests;
	struct trail trail = requests->by_tap ? trail_of(screen) : (struct trail){0};
	if (trail.depth == 0)
		trail = (struct trail){.starts_untapped = !requests->by_tap,
		                       .playlist = screen->plan.choice.playlist};
	int place = 0;
	while (place < trail.depth && trail.slides[place] != requests->called)
		place++;
	if (place == TRAIL_MAX_DEPTH) {
		memmove(trail.slides, trail.slides + 1, --place * sizeof(void *));
		trail.starts_untapped = false;
	}
	trail.slides[place] = requests->called;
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
	const struct requests *requests = &screen->timeline->requests;
	const struct trail *trail = &requests->trail;
	const struct cursor *cursor = &screen->current->cursor;
	struct plan *plan = &screen->plan;
	if (requests->levels_back > 0)
		return plan_return(screen, sequence, trail->depth - requests->levels_back);

	if (screen->current->duration_ns == DURATION_FOREVER && requests->steps == 0 &&
	    sequence_availability(sequence, cursor) != MEDIA_BROKEN) {
		if (trail_came_by_tap(trail) || plan->choice.playlist == trail->playlist)
			plan->due_ns = zone_ends_ns(screen);
		/* The visitor has left, so the menus on the way are passed over. */
		return trail_came_by_tap(trail) && plan_return(screen, sequence, trail->starts_untapped);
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
	struct requests *requests = &screen->timeline->requests;
	/* The show goes on while a slow one loads. */
	if (requests->called && media_availability(sequence->media, requests->called) == MEDIA_BROKEN)
		requests->called = NULL;
	if (requests->called && media_can_start(sequence->media, requests->called)) {
		screen->plan.trail = trail_to_call(screen);
		free_run_start(screen, sequence, NULL, requests->called);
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
