/* What a zone shows when none of its slides can play. */

#include "timeline/policy.h"

/* How long the last picture stays once nothing can play, since files come back after a sync. */
#define STANDBY_AFTER_NS (60 * NS_PER_S)
/* The same for a layer; time enough to learn whether all of the show has gone. */
#define EMPTY_AFTER_NS (2 * NS_PER_S)
/* A screen that has no picture yet waits this long for what is only slow. */
#define FIRST_PICTURE_NS (5 * NS_PER_S)

static bool has_picture(const struct zone *zone)
{
	if (!zone->current)
		return !zone->layer && zone->timeline->follows_picture;
	const struct slide *slide = zone->current->cursor.slide;
	/* Rows that have gone must not stay on show. */
	return slide && slide != &zone->timeline->show->blank && zone->reason != REASON_STANDBY &&
	       !media_missing_rows(zone->timeline->media, &slide->requirements);
}

static int64_t patience_ns(const struct zone *zone)
{
	if (has_picture(zone))
		return zone->layer ? EMPTY_AFTER_NS : STANDBY_AFTER_NS;
	return !zone->layer && zone->timeline->media->is_loading ? FIRST_PICTURE_NS : 0;
}

/* The owner's choice, unless that is broken too. A flat colour always works. */
static const struct slide *standby_slide(const struct timeline *timeline)
{
	const struct show *show = timeline->show;
	const struct slide *choices[] = {show->system.standby, &show->standby};
	for (size_t i = 0; i < LENGTH_OF(choices); i++) {
		if (choices[i] && media_can_start(timeline->media, choices[i]))
			return choices[i];
	}
	return &show->blank;
}

/* It is only waiting for a slow disk, or is part of a picture that the screen is keeping. */
static bool stays_as_it_is(const struct zone *zone, const struct sequence *sequence)
{
	const struct zone *screen = zone->timeline->screen;
	if (!zone->current || !has_picture(zone) || zone->reason != REASON_SCHEDULE)
		return false;
	return sequence_availability(sequence, &zone->current->cursor) != MEDIA_BROKEN ||
	       (zone->layer && screen->plan.choice.all_broken && screen->reason == REASON_SCHEDULE);
}

void standby_plan(struct zone *zone, const struct sequence *sequence, int64_t time_ns)
{
	struct plan *plan = &zone->plan;
	if (!zone->layer && zone->reason == REASON_SCHEDULE)
		zone->timeline->requests.steps = 0;
	if (stays_as_it_is(zone, sequence)) {
		plan->move = MOVE_NOWHERE;
		return;
	}
	plan->reason = REASON_STANDBY;
	zone->broken_since_ns = min_int64(zone->broken_since_ns, time_ns);
	const struct slide *slide = zone->layer ? NULL : standby_slide(zone->timeline);
	if (zone->current && zone->reason == REASON_STANDBY && zone->current->cursor.slide == slide) {
		if (slide)
			free_run_go_on(zone, sequence, &zone->current->cursor);
		else
			plan->due_ns = TIME_NEVER;
		return;
	}
	plan->following = (struct cursor){0};
	if (slide)
		free_run_start(zone, sequence, NULL, slide);
	if (patience_ns(zone) > 0)
		plan->due_ns = max_int64(plan->due_ns, zone->broken_since_ns + patience_ns(zone));
}
