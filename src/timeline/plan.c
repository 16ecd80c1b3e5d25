/* Keeps a zone's plan up to date, by whichever policy or override applies. */

#include "timeline/policy.h"

static struct choice choose(struct zone *zone, int64_t time_ns)
{
	struct timeline *timeline = zone->timeline;
	const struct slide *held = zone->layer ? NULL : timeline->requests.held;
	bool trusted = timeline->input.wall_trusted;
	if (held)
		return (struct choice){NULL, trusted, !media_can_start(timeline->media, held)};
	return schedule_choose(&zone->playlists, timeline_moment(timeline, time_ns), trusted,
	                       timeline->media);
}

static const struct policy *policy_for(const struct zone *zone)
{
	return zone->timeline->in_step && !zone->plan.choice.all_broken ? &clock_sync : &free_run;
}

static bool plan_holds(struct zone *zone, int64_t time_ns)
{
	const struct timeline *timeline = zone->timeline;
	const struct plan *plan = &zone->plan;
	return plan->policy == policy_for(zone) &&
	       plan->minute == timeline_wall_at(timeline, time_ns) / NS_PER_MINUTE &&
	       plan->trusted == timeline->input.wall_trusted &&
	       plan->media_version == timeline->media->version &&
	       (!plan->policy->retime_plan || plan->policy->retime_plan(zone, time_ns));
}

/* A video's length, or that of a table's pages, is known only once it has been loaded. */
static void update_duration(const struct media_snapshot *media, struct slide_instance *instance)
{
	const struct cursor *cursor = instance ? &instance->cursor : NULL;
	const struct listing *listing =
		cursor && cursor->item ? media_of(media, cursor->slide)->listing : NULL;
	const struct media_item *item = listing ? listing_find(listing, cursor->item) : NULL;
	if (item || (cursor && cursor->slide && !cursor->item))
		instance->duration_ns = media_duration_ns(media, cursor->slide, item);
}

void zone_plan(struct zone *zone, int64_t time_ns)
{
	if (plan_holds(zone, time_ns))
		return;
	const struct timeline *timeline = zone->timeline;
	struct plan *plan = &zone->plan;
	update_duration(timeline->media, zone->current);
	update_duration(timeline->media, zone->next);
	*plan = (struct plan){
		.minute = timeline_wall_at(timeline, time_ns) / NS_PER_MINUTE,
		.trusted = timeline->input.wall_trusted,
		.media_version = timeline->media->version,
		.choice = choose(zone, time_ns),
		.due_ns = zone->current ? time_ns : min_int64(time_ns, zone->decided_ns),
	};
	plan->policy = policy_for(zone);

	struct sequence sequence = zone_sequence(zone, time_ns);
	if (zone->layer || plan->policy == &clock_sync || !calls_plan(zone, &sequence)) {
		plan->move = MOVE_DONE;
		if (plan->choice.all_broken)
			standby_plan(zone, &sequence, time_ns);
		else
			plan->policy->plan(zone, time_ns);
	}
	if (plan->move != MOVE_DONE)
		plan->due_ns = TIME_NEVER;
	else if (zone_steps(zone) != 0)
		plan->due_ns = time_ns;
}
