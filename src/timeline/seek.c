/* Takes a timeline to a later time, and leaves it as playing up to that would have. */

#include "timeline/advance.h"
#include "timeline/policy.h"
#include "timeline/tree.h"

/* Notes when the rules may next choose differently. */
static void begin_steady_stretch(struct zone *zone, int64_t time_ns)
{
	struct timeline *timeline = zone->timeline;
	const struct rule_moment *moment = timeline_moment(timeline, time_ns);
	int minutes = schedule_steady_minutes(&zone->playlists, moment);
	if (zone->layer)
		minutes = min_int(minutes, rule_steady_minutes(&zone->layer->when, moment));
	zone->steady_until_ns = timeline_time_at(
		timeline, rule_wall_after(timeline->moment_minute * NS_PER_MINUTE, moment, minutes));
	zone->round_start_ns = TIME_NEVER;
}

/*
 * At the start of a round. While the rules hold still rounds are all equally long, so after timing
 * one it leaps over the others. It leaves one whole round to walk, in which whatever has to start
 * again does.
 */
static bool leap(struct zone *zone, int64_t until_ns)
{
	int64_t time_ns = zone->decided_ns;
	int64_t round_ns = zone->round_start_ns < time_ns ? time_ns - zone->round_start_ns : TIME_NEVER;
	int64_t rounds = (until_ns - time_ns) / round_ns - 2;
	bool leaps = rounds > 0 && zone->round_version == zone->timeline->media->version;
	zone->round_start_ns = time_ns;
	zone->round_version = zone->timeline->media->version;
	if (leaps) {
		sequence_skip_rounds(&zone->place, (uint32_t)rounds);
		zone->decided_ns = time_ns + rounds * round_ns;
		zone->lap_ns = zone->decided_ns - zone->current->duration_ns;
		zone_forget_plan(zone);
	}
	return leaps;
}

static bool walk(struct zone *zone, int64_t now_ns)
{
	while (zone->decided_ns < now_ns) {
		int64_t time_ns = zone->decided_ns;
		struct cursor before = zone->place;
		if (time_ns >= zone->steady_until_ns)
			begin_steady_stretch(zone, time_ns);
		if (zone->layer &&
		    !rule_holds(&zone->layer->when, timeline_moment(zone->timeline, time_ns)))
			zone_hide(zone, time_ns);
		else if (!zone_advance(zone, time_ns, false))
			return false;

		int64_t until_ns = min_int64(zone->steady_until_ns, now_ns);
		bool is_new_round = before.slide && zone->place.playlist == before.playlist &&
		                    zone->place.round == before.round + 1;
		if (is_new_round && leap(zone, until_ns))
			continue;
		bool changes = zone->current && zone->plan.due_ns > time_ns;
		zone->decided_ns = changes ? min_int64(zone->plan.due_ns, until_ns) : until_ns;
	}
	return true;
}

/* The timetable says what shows, but a transition also needs what showed before. */
static bool catch_up_in_step(struct zone *zone, int64_t now_ns)
{
	zone_plan(zone, now_ns);
	const struct slot *slot = &zone->plan.present;
	int64_t since_ns = timeline_time_at(zone->timeline, slot->since_ns);
	bool lacks_outgoing = slot->cursor.slide && slot->since_ns > zone->origin_ns &&
	                      now_ns - since_ns < slot->cursor.slide->transition_ns;
	bool has_started = zone->current && zone->current->start_ns == since_ns &&
	                   cursors_look_alike(&zone->current->cursor, &slot->cursor);
	return !lacks_outgoing || has_started || zone_advance(zone, since_ns - 1, false);
}

static bool seek(struct zone *zone, void *obstacle)
{
	int64_t now_ns = zone->timeline->input.now_ns;
	*(struct zone **)obstacle = zone;
	return (zone->timeline->in_step ? catch_up_in_step(zone, now_ns) : walk(zone, now_ns)) &&
	       zone_advance(zone, now_ns, false) && zone_visit_layers(zone, seek, obstacle);
}

struct zone *timeline_seek(struct timeline *timeline)
{
	struct zone *obstacle;
	zone_start(timeline->screen, timeline->input.now_ns);
	return seek(timeline->screen, &obstacle) ? NULL : obstacle;
}
