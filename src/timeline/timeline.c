#include "timeline/timeline.h"

#include "timeline/advance.h"
#include "timeline/buttons.h"
#include "timeline/policy.h"
#include "timeline/tree.h"

bool timeline_init(struct timeline *timeline, const struct show *show,
                   const struct display_config *display, struct size canvas,
                   const struct media_snapshot *media)
{
	*timeline = (struct timeline){show, media, .requests.lingers_until_ns = INT64_MIN,
	                              .step_deadline_ns = TIME_NEVER};
	TAILQ_INIT(&timeline->zones);
	return (timeline->screen = zone_create_screen(timeline, display, canvas));
}

void timeline_finish(struct timeline *timeline)
{
	preloads_finish(timeline);
	zone_release(timeline->screen);
}

void timeline_set_input(struct timeline *timeline, const struct timeline_input *input)
{
	timeline->input = *input;
	timeline->next_ns = TIME_NEVER;
	timeline->in_step = clock_sync_applies(timeline);
}

static void note_next_change(const struct zone *zone)
{
	struct timeline *timeline = zone->timeline;
	int64_t now_ns = timeline->input.now_ns;
	if (zone->outgoing)
		timeline->next_ns = now_ns;
	else if (zone->plan.due_ns > now_ns && !timeline->input.paused)
		timeline->next_ns = min_int64(timeline->next_ns, zone->plan.due_ns);
}

bool timeline_prepare(struct timeline *timeline)
{
	return zone_prepare(timeline->screen, timeline->input.now_ns);
}

static bool update(struct zone *zone, void *context)
{
	zone_advance(zone, zone->timeline->input.now_ns, true);
	note_next_change(zone);
	return zone_visit_layers(zone, update, context);
}

void timeline_update(struct timeline *timeline)
{
	zone_start(timeline->screen, timeline->input.now_ns);
	update(timeline->screen, NULL);
	preloads_update(timeline);
}
