#pragma once

#include "timeline/timeline.h"

/* How a zone chooses what comes next, and when. Policies change a zone's plan, not its tree. */
struct policy {
	/* Sets `move`, `following` and `due_ns`. The plan has its choice, and is due at once. */
	void (*plan)(struct zone *zone, int64_t time_ns);

	/* Optional, for a policy that dictates when each instance starts, however late it is loaded. */
	bool (*retime_plan)(struct zone *zone, int64_t time_ns); /* false if it has expired */
	void (*time_next)(struct zone *zone);
	void (*time_current)(struct zone *zone);
};

extern const struct policy free_run, clock_sync;

/* plan.c: makes the zone's plan hold for that time. */
void zone_plan(struct zone *zone, int64_t time_ns);

/* zone.c */
struct sequence zone_sequence(const struct zone *zone, int64_t time_ns);
/* When the current slide's time runs out, which visitors may put off. It may be TIME_NEVER. */
int64_t zone_ends_ns(const struct zone *zone);
/* The local time at a time of the show. It lasts until the next call. */
const struct rule_moment *timeline_moment(struct timeline *timeline, int64_t time_ns);

static inline void zone_forget_plan(struct zone *zone)
{
	zone->plan.policy = NULL;
}

static inline int zone_steps(const struct zone *zone)
{
	return zone->layer ? 0 : zone->timeline->requests.steps;
}

static inline bool trail_came_by_tap(const struct trail *trail)
{
	return trail->depth > trail->starts_untapped;
}

/* From a time of the show to the wall clock's, and back, as the two stand in the input. */
static inline int64_t timeline_wall_at(const struct timeline *timeline, int64_t time_ns)
{
	return timeline->input.wall_ns + (time_ns - timeline->input.now_ns);
}

static inline int64_t timeline_time_at(const struct timeline *timeline, int64_t wall_ns)
{
	return wall_ns == TIME_NEVER ? TIME_NEVER
	                             : timeline->input.now_ns + (wall_ns - timeline->input.wall_ns);
}

/* free_run.c: these plan to start a playlist or a lone slide, and to go on from an item. */
void free_run_start(struct zone *zone, const struct sequence *sequence,
                    const struct playlist *playlist, const struct slide *slide);
void free_run_go_on(struct zone *zone, const struct sequence *sequence, const struct cursor *from);

/* clock_sync.c: whether the zones are to follow their timetables, given the latest input. */
bool clock_sync_applies(struct timeline *timeline);

/* calls.c: plans in place of the policy, if there is a call to serve. */
bool calls_plan(struct zone *screen, const struct sequence *sequence);

/* standby.c: plans in place of the policy, when nothing can play. */
void standby_plan(struct zone *zone, const struct sequence *sequence, int64_t time_ns);

/* bookmark.c: plans to resume the playlist, if a bookmark fits it. */
bool bookmark_plan(struct zone *zone, const struct sequence *sequence,
                   const struct playlist *playlist);
