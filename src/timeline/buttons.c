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

static void drop_preload(struct preload *preload)
{
	instance_drop(&preload->instance);
	preload->slide = NULL;
}

/* Returns whether it is ready. */
static bool prepare_preload(struct zone *screen, struct preload *preload)
{
	int64_t now_ns = screen->timeline->input.now_ns;
	struct sequence sequence = zone_sequence(screen, now_ns);
	struct cursor cursor = {.round = screen->fresh_round, .slide = preload->slide};
	bool can_start = sequence_start(&sequence, &cursor) == MOVE_DONE;
	if (preload->instance &&
	    !(can_start && cursors_look_alike(&preload->instance->cursor, &cursor) &&
	      instance_share_layers(screen, preload->instance)))
		instance_drop(&preload->instance);
	if (can_start && !preload->instance)
		preload->instance = instance_create(screen, &cursor, screen->current);
	return preload->instance && instance_prepare(screen, preload->instance, now_ns);
}

void preloads_update(struct timeline *timeline)
{
	struct button_list buttons;
	buttons_find(timeline, &buttons);
	if (timeline->input.frozen)
		buttons.count = 0;

	/* What is on the screen, or is to come by itself, is loaded first. */
	const struct slide_instance *next = timeline->screen->next;
	bool may_add = timeline->input.may_preload && (!next || next->ready);
	for (struct preload *each = timeline->preloads; each < timeline->preloads + PRELOADS_MAX;
	     each++) {
		bool is_wanted = false;
		for (int i = 0; i < buttons.count && each->slide && !is_wanted; i++)
			is_wanted = slide_to_load(timeline, buttons.items[i]) == each->slide;
		if (is_wanted)
			may_add &= prepare_preload(timeline->screen, each);
		else
			drop_preload(each);
	}
	for (int i = 0; i < buttons.count && may_add; i++) {
		const struct slide *slide = slide_to_load(timeline, buttons.items[i]);
		struct preload *vacant = preloads_find(timeline, NULL);
		if (slide && vacant && !preloads_find(timeline, slide)) {
			vacant->slide = slide;
			may_add = prepare_preload(timeline->screen, vacant);
		}
	}
}

void preloads_finish(struct timeline *timeline)
{
	for (int i = 0; i < PRELOADS_MAX; i++)
		drop_preload(&timeline->preloads[i]);
}
