/* What the policies and the tree ask of a zone at some time. None of it changes a plan. */

#include "base/random.h"
#include "timeline/policy.h"

bool timeline_follows_clock(const struct timeline *timeline)
{
	return timeline->show->system.sync == SYSTEM_SYNC_CLOCK && !timeline->requests.held;
}

const struct rule_moment *timeline_moment(struct timeline *timeline, int64_t time_ns)
{
	int64_t minute = timeline_wall_at(timeline, time_ns) / NS_PER_MINUTE;
	if (minute != timeline->moment_minute || timeline->moment.today.date == 0) {
		timeline->moment = rule_moment_at(minute * NS_PER_MINUTE);
		timeline->moment_minute = minute;
	}
	return &timeline->moment;
}

struct sequence zone_sequence(const struct zone *zone, int64_t time_ns)
{
	struct timeline *timeline = zone->timeline;
	/* The machines of a wall must shuffle alike, whichever day they started on. */
	uint32_t seed = timeline_follows_clock(timeline) ? 0 : timeline->input.seed;
	return (struct sequence){
		.media = timeline->media,
		.moment = zone->plan.choice.knows_time ? timeline_moment(timeline, time_ns) : NULL,
		.seed = hash_pair(seed, zone->layer ? (uint32_t)zone->layer->content.index + 1 : 0),
	};
}

bool zone_shows_layer(const struct zone *zone, const struct layer *layer, int64_t time_ns)
{
	const struct moving *opacity = &layer->movement.opacity;
	return (opacity->keyframes || opacity->constant[0] > 0) &&
	       !media_missing_rows(zone->timeline->media, &layer->content.requirements) &&
	       rule_holds(&layer->when, zone_sequence(zone, time_ns).moment);
}

int64_t zone_ends_ns(const struct zone *zone)
{
	const struct requests *requests = &zone->timeline->requests;
	int64_t duration_ns = zone->current ? zone->current->duration_ns : 0;
	if (duration_ns != DURATION_FOREVER)
		return max_int64(zone->lap_ns + duration_ns,
		                 zone->layer ? INT64_MIN : requests->lingers_until_ns);
	int64_t patience_ns = zone->timeline->show->system.resume_after_ns;
	bool runs_out =
		zone->reason == REASON_CALL && trail_came_by_tap(&requests->trail) && patience_ns > 0;
	return runs_out ? max_int64(zone->lap_ns, requests->visited_ns) + patience_ns : TIME_NEVER;
}
