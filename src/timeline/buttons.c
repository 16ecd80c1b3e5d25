#include "timeline/buttons.h"

#include "timeline/advance.h"
#include "timeline/policy.h"
#include "timeline/tree.h"

static void find_in_zone(const struct zone *zone, struct button_list *buttons)
{
	const struct slide_instance *instance = zone->current;
	for (size_t i = 0; instance && i < instance->layers->count; i++) {
		const struct layer *layer = instance->layers->items[i];
		if (!instance->zones[i] || !zone_shows_layer(zone, layer, zone->timeline->input.now_ns))
			continue;
		if (layer_is_button(layer) && buttons->count < BUTTONS_MAX)
			buttons->items[buttons->count++] = layer;
		find_in_zone(instance->zones[i], buttons);
	}
}

void buttons_find(const struct timeline *timeline, struct button_list *buttons)
{
	buttons->count = 0;
	if (timeline->show->has_buttons)
		find_in_zone(timeline->screen, buttons);
}

static bool is_instance_of(const struct slide_instance *instance, const struct slide *slide)
{
	return instance && instance->cursor.slide == slide;
}

/* NULL if the button's slide needs no instance of its own. */
static const struct slide *slide_to_load(const struct timeline *timeline,
                                         const struct layer *button)
{
	const struct zone *screen = timeline->screen;
	const struct slide *slide =
		button->tap.goes_back ? timeline_slide_before(timeline) : button->tap.slide;
	return slide && !is_instance_of(screen->current, slide) &&
	               !is_instance_of(screen->next, slide) && media_can_start(timeline->media, slide)
	           ? slide
	           : NULL;
}

/* With NULL, a vacant one. */
static struct target_slide *find_target(struct timeline *timeline, const struct slide *slide)
{
	for (int i = 0; i < TARGETS_MAX; i++) {
		if (timeline->targets[i].slide == slide)
			return &timeline->targets[i];
	}
	return NULL;
}

static void drop_target(struct target_slide *target)
{
	instance_drop(&target->instance);
	target->slide = NULL;
}

/* Returns whether it is ready. */
static bool prepare_target(struct zone *screen, struct target_slide *target)
{
	int64_t now_ns = screen->timeline->input.now_ns;
	struct sequence sequence = zone_sequence(screen, now_ns);
	struct cursor cursor = {.round = screen->fresh_round, .slide = target->slide};
	bool can_start = sequence_start(&sequence, &cursor) == MOVE_DONE;
	if (target->instance && !(can_start && cursors_look_alike(&target->instance->cursor, &cursor) &&
	                          instance_share_layers(screen, target->instance)))
		instance_drop(&target->instance);
	if (can_start && !target->instance)
		target->instance = instance_create(screen, &cursor, screen->current);
	return target->instance && instance_prepare(screen, target->instance, now_ns);
}

void targets_update(struct timeline *timeline)
{
	struct button_list buttons;
	buttons_find(timeline, &buttons);
	if (timeline->input.frozen)
		buttons.count = 0;

	/* What is on the screen, or is to come by itself, is loaded first. */
	const struct slide_instance *next = timeline->screen->next;
	bool may_add = timeline->input.has_spare_memory && (!next || next->ready);
	for (struct target_slide *each = timeline->targets; each < timeline->targets + TARGETS_MAX;
	     each++) {
		bool is_wanted = false;
		for (int i = 0; i < buttons.count && each->slide && !is_wanted; i++)
			is_wanted = slide_to_load(timeline, buttons.items[i]) == each->slide;
		if (is_wanted)
			may_add &= prepare_target(timeline->screen, each);
		else
			drop_target(each);
	}
	for (int i = 0; i < buttons.count && may_add; i++) {
		const struct slide *slide = slide_to_load(timeline, buttons.items[i]);
		struct target_slide *vacant = find_target(timeline, NULL);
		if (slide && vacant && !find_target(timeline, slide)) {
			vacant->slide = slide;
			may_add = prepare_target(timeline->screen, vacant);
		}
	}
}

struct slide_instance *targets_take(struct timeline *timeline, const struct cursor *cursor)
{
	struct target_slide *target = cursor->slide ? find_target(timeline, cursor->slide) : NULL;
	struct slide_instance *instance = target ? target->instance : NULL;
	if (!instance || !cursors_look_alike(&instance->cursor, cursor) ||
	    !instance_share_layers(timeline->screen, instance))
		return NULL;
	*target = (struct target_slide){0};
	return instance;
}

void targets_finish(struct timeline *timeline)
{
	for (int i = 0; i < TARGETS_MAX; i++)
		drop_target(&timeline->targets[i]);
}
