#include "timeline/advance.h"

#include "base/log.h"
#include "timeline/policy.h"
#include "timeline/tree.h"

/* One that is ready but starts later than this, as after off hours, gets its whole duration. */
#define PUNCTUAL_NS (250 * NS_PER_MS)
/* The next is named once the outgoing one is gone, unless it is due sooner than this after. */
#define AHEAD_NS (2 * NS_PER_S)

bool instance_prepare(struct zone *zone, struct slide_instance *instance, int64_t time_ns)
{
	if (instance->ready || instance->vouched)
		return true;
	bool ready = instance->loaded;
	for (size_t i = 0; i < instance->layers->count; i++) {
		struct zone *inner = instance->zones[i];
		bool plays_already =
			inner && inner->started && instance != zone->current && instance != zone->outgoing;
		if (inner && !plays_already && zone_shows_layer(zone, inner->layer, time_ns))
			ready &= zone_prepare(inner, time_ns);
	}
	return instance->ready = ready;
}

static bool just_goes_on(const struct zone *zone)
{
	return zone->current && cursors_look_alike(&zone->current->cursor, &zone->plan.following);
}

static bool wants_next(const struct zone *zone, int64_t time_ns, bool ahead)
{
	int64_t due_ns = zone->plan.due_ns;
	if (!zone->current)
		return true;
	if (zone->timeline->input.frozen)
		return false;
	return due_ns <= time_ns || (ahead && (!zone->outgoing || due_ns - time_ns < AHEAD_NS));
}

/* Returns whether what follows is ready. */
static bool prepare_next(struct zone *zone, int64_t time_ns, bool ahead)
{
	const struct plan *plan = &zone->plan;
	zone_plan(zone, time_ns);
	bool changes = plan->move == MOVE_DONE && !just_goes_on(zone);
	bool is_outdated = zone->next && plan->move != MOVE_PENDING &&
	                   !(changes && cursors_look_alike(&zone->next->cursor, &plan->following));
	if (is_outdated || (zone->current && zone->timeline->input.frozen))
		instance_drop(&zone->next);
	if (!changes || !wants_next(zone, time_ns, ahead))
		return plan->move == MOVE_DONE && !changes;

	if (!zone->next) {
		zone->next = zone->layer ? NULL : preloads_take(zone->timeline, &plan->following);
		if (!zone->next && !(zone->next = instance_create(zone, &plan->following, zone->current)))
			log_no_memory();
		else if (plan->policy->time_next)
			plan->policy->time_next(zone);
	}
	return zone->next && instance_prepare(zone, zone->next, time_ns);
}

/* One that was inherited, or that a seek passed over, may turn out to have nothing to show. */
static bool cannot_load(const struct zone *zone, const struct slide_instance *instance)
{
	return instance && !instance->loaded &&
	       media_item_availability(zone->timeline->media, instance->cursor.slide,
	                               instance->cursor.item) < MEDIA_PENDING;
}

static void drop_what_cannot_load(struct zone *zone)
{
	if (cannot_load(zone, zone->outgoing) || cannot_load(zone, zone->current))
		instance_drop(&zone->outgoing);
	if (cannot_load(zone, zone->current)) {
		instance_drop(&zone->current);
		zone_forget_plan(zone);
	}
}

bool zone_prepare(struct zone *zone, int64_t time_ns)
{
	drop_what_cannot_load(zone);
	zone_plan(zone, time_ns);
	if (!zone->current)
		return prepare_next(zone, time_ns, false) && zone->plan.due_ns <= time_ns && zone->loaded;
	bool ready = instance_prepare(zone, zone->current, time_ns);
	return (!zone->outgoing || instance_prepare(zone, zone->outgoing, time_ns)) && ready &&
	       zone->loaded;
}

static void note_change_on_screen(struct timeline *timeline, const struct plan *plan, bool is_new)
{
	struct requests *requests = &timeline->requests;
	bool is_owners =
		plan->reason != REASON_STANDBY && plan->following.slide != &timeline->show->blank;
	timeline->slide_starts += is_new && is_owners;
	requests->strays = plan->reason == REASON_CALL || requests->steps != 0;
	requests->steps = requests->levels_back = 0;
	requests->trail = plan->trail;
	requests->lingers_until_ns = INT64_MIN;
	if (requests->called == plan->following.slide)
		requests->called = NULL;
}

static void follow_plan(struct zone *zone, int64_t time_ns)
{
	const struct plan *plan = &zone->plan;
	const struct cursor *following = &plan->following, *place = &zone->place;
	bool is_new = !just_goes_on(zone);
	zone->overstays = !is_new && zone->timeline->media->is_loading &&
	                  following->position == place->position && following->step == place->step;
	if (plan->reason == REASON_SCHEDULE) {
		cursor_keep(&zone->place, following);
		zone->broken_since_ns = TIME_NEVER;
	}
	if (!zone->current)
		zone->since_ns = time_ns;
	if (is_new) {
		instance_drop(&zone->outgoing);
		zone->outgoing = zone->current;
		zone->current = zone->next;
		zone->next = NULL;
	}
	cursor_keep(&zone->current->cursor, following);
	if (is_new)
		instance_start(zone->current, time_ns);

	if (!zone->layer)
		note_change_on_screen(zone->timeline, plan, is_new);
	if (plan->bookmark)
		plan->bookmark->used = true;
	if (following->round >= zone->fresh_round)
		zone->fresh_round = following->round + 1;
	zone->reason = plan->reason;
	zone->lap_ns = time_ns;
	zone_forget_plan(zone);
}

static void end_transition(struct zone *zone, int64_t time_ns)
{
	if (zone->outgoing &&
	    (!zone->outgoing->cursor.slide || zone->timeline->input.paused ||
	     time_ns - zone->current->start_ns >= instance_transition_ns(zone->current)))
		instance_drop(&zone->outgoing);
}

static bool change_is_due(const struct zone *zone, int64_t time_ns)
{
	const struct timeline_input *input = &zone->timeline->input;
	if (zone->plan.due_ns > time_ns)
		return false;
	/* A pause holds the slide only against its own time running out. */
	bool is_held = input->paused && zone->plan.due_ns == zone_ends_ns(zone) && !zone_steps(zone) &&
	               (zone->layer || !zone->timeline->requests.called);
	return !zone->current || (!input->frozen && !is_held);
}

bool zone_advance(struct zone *zone, int64_t time_ns, bool ahead)
{
	const struct plan *plan = &zone->plan;
	drop_what_cannot_load(zone);
	end_transition(zone, time_ns);
	bool was_ready = zone->next ? zone->next->ready : zone->current != NULL;
	if (prepare_next(zone, time_ns, ahead) && change_is_due(zone, time_ns)) {
		bool punctual =
			plan->policy->time_current || (was_ready && time_ns - plan->due_ns < PUNCTUAL_NS);
		follow_plan(zone, punctual ? plan->due_ns : time_ns);
		end_transition(zone, time_ns);
		prepare_next(zone, time_ns, ahead);
	}
	if (plan->policy->time_current)
		plan->policy->time_current(zone);
	end_transition(zone, time_ns);
	zone->decided_ns = time_ns;
	return plan->move != MOVE_PENDING && !change_is_due(zone, time_ns);
}
