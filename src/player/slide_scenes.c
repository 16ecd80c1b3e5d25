#include "player/slide_scenes.h"

#include <stdlib.h>

#include "base/log.h"

/* What is due, and has been loading for this long, is passed over. */
#define PATIENCE_NS (3 * NS_PER_S)
/*
 * The same for the very first picture: caches are cold at boot, and a show should start at its top.
 */
#define FIRST_PATIENCE_NS (10 * NS_PER_S)
/* The same while something else from its folder is late. */
#define SHORT_PATIENCE_NS (300 * NS_PER_MS)
/* What has loaded after being passed over holds memory until its slide comes round. */
#define MAX_KEPT 4
#define KEPT_FOR_NS (3600 * NS_PER_S)

static const struct slide *slide_of(const struct slide_scenes *scenes)
{
	return scenes->source.order.slide;
}

static void set_late(struct scene_set *set, struct slide_scenes *scenes, bool late)
{
	if (scenes->late == late)
		return;
	scenes->late = late;
	scenes->passed_over |= late;
	int count = 0;
	const struct media_item *item = NULL;
	for (const struct slide_scenes *each = set->first; each; each = each->next) {
		if (each->late && slide_of(each) == slide_of(scenes)) {
			count++;
			item = each->source.order.item;
		}
	}
	show_media_report_late(set->media, slide_of(scenes), count, item);
}

static void destroy(struct scene_set *set, struct slide_scenes **link)
{
	struct slide_scenes *scenes = *link;
	set_late(set, scenes, false);
	*link = scenes->next;
	scene_slot_finish(&scenes->source);
	scene_slot_finish(&scenes->caption);
	listing_unref(scenes->source.order.listing);
	free(scenes);
}

void scene_set_finish(struct scene_set *set)
{
	while (set->first)
		destroy(set, &set->first);
}

static bool orders_are_alike(const struct build_order *a, const struct build_order *b)
{
	return a->source == b->source && media_items_equal(a->item, b->item) &&
	       size_equal(a->size, b->size) && size_equal(a->stage, b->stage) && a->role == b->role &&
	       a->row.data == b->row.data && a->row.index == b->row.index;
}

static struct slide_scenes *obtain(struct scene_set *set, const struct build_order *order,
                                   int64_t now_ns)
{
	struct slide_scenes **link = &set->first;
	for (; *link; link = &(*link)->next) {
		if (!(*link)->in_tree && orders_are_alike(&(*link)->source.order, order))
			break;
	}
	if (!*link && (*link = malloc(sizeof(**link)))) {
		**link = (struct slide_scenes){{*order}, {build_order_for_caption(order)}, now_ns};
		listing_ref(order->listing);
	}
	if (*link)
		(*link)->in_tree = true;
	else
		log_no_memory();
	return *link;
}

static bool is_loaded(const struct slide_scenes *scenes)
{
	const struct scene_slot *caption = &scenes->caption;
	return scenes->source.shown && (!caption->order.source || caption->shown || caption->failed);
}

/* A file that has been replaced by an unreadable one leaves its last good scene up. */
static bool outlasts_failure(const struct scene_slot *slot)
{
	return slot->shown && asset_deps_fault(build_deps(slot->shown)) != FAULT_FILE_IN_USE &&
	       asset_deps_fault(build_deps(slot->attempt)) != FAULT_MISSING_FILE;
}

/* Returns false if its item cannot play. */
static bool update(struct scene_set *set, struct slide_scenes *scenes)
{
	struct scene_slot *source = &scenes->source;
	const struct slide *slide = slide_of(scenes);
	const struct media_snapshot *media = show_media_snapshot(set->media);
	show_media_open(set->media, slide);
	if (media_item_availability(media, slide, source->order.item) == MEDIA_BROKEN) {
		set_late(set, scenes, false);
		return false;
	}
	const struct build *before = source->shown;
	bool failed = scene_slot_update(source, set->builder);
	if (failed && !outlasts_failure(source)) {
		show_media_report_failure(set->media, slide, scene_slot_take_failure(source));
		set_late(set, scenes, false);
		return false;
	}
	if (failed)
		show_media_log_failure(set->media, slide, source->attempt);
	else if (source->shown != before)
		show_media_report_success(set->media, slide, source->order.item);
	/* Under clock sync page_counts.c does this, alike on every machine. */
	if (source->shown != before && slide->source.class->has_pages &&
	    set->show->system.sync != SYSTEM_SYNC_CLOCK)
		show_media_report_pages(set->media, slide, scene_slot_scene(source));
	if (scene_slot_update(&scenes->caption, set->builder))
		show_media_log_failure(set->media, slide, scenes->caption.attempt);
	if (is_loaded(scenes))
		set_late(set, scenes, false);
	return true;
}

static void mark(struct slide_scenes *scenes)
{
	if (scenes)
		scenes->in_tree = true;
}

void scene_set_sweep(struct scene_set *set, const struct timeline *timeline)
{
	for (struct slide_scenes *each = set->first; each; each = each->next)
		each->in_tree = false;
	for (const struct zone *zone = TAILQ_FIRST(&timeline->zones); zone;
	     zone = TAILQ_NEXT(zone, link)) {
		const struct slide_instance *instances[] = {zone->outgoing, zone->current, zone->next};
		for (size_t i = 0; i < LENGTH_OF(instances); i++) {
			mark(instances[i] ? instances[i]->scenes : NULL);
			if (instances[i] && instances[i]->scenes && instances[i] == zone->current)
				instances[i]->scenes->passed_over &= !instances[i]->loaded;
		}
		mark(zone->backdrop);
	}
	for (int i = 0; i < PRELOADS_MAX; i++)
		mark(timeline->preloads[i].instance ? timeline->preloads[i].instance->scenes : NULL);

	int kept = 0;
	for (struct slide_scenes **link = &set->first; *link;) {
		struct slide_scenes *scenes = *link;
		bool stays = scenes->in_tree;
		if (!stays && scenes->late)
			stays = update(set, scenes);
		else if (!stays && scenes->passed_over && scenes->source.shown)
			stays = kept++ < MAX_KEPT && !build_is_stale(scenes->source.shown) &&
			        timeline->input.real_ns - scenes->ordered_ns < KEPT_FOR_NS;
		if (stays)
			link = &scenes->next;
		else
			destroy(set, link);
	}
}

static int64_t patience_ns(const struct scene_set *set, const struct slide_scenes *scenes,
                           const struct timeline *timeline)
{
	const struct build *own = scenes->source.attempt;
	bool is_first = !timeline->screen->current && !timeline->follows_picture;
	for (const struct slide_scenes *each = set->first; each; each = each->next) {
		if (own && each->late && each->source.attempt &&
		    builds_share_folder(each->source.attempt, own))
			return SHORT_PATIENCE_NS;
		is_first &= !each->late;
	}
	return is_first ? FIRST_PATIENCE_NS : PATIENCE_NS;
}

static struct build_order order_for(const struct scene_set *set, const struct zone *zone,
                                    const struct cursor *cursor)
{
	bool is_plain_layer = zone->layer && !zone->layer->is_zone;
	bool has_others =
		(cursor->listing && cursor->listing->count > 1) ||
		(cursor->playlist ? cursor->playlist->slides.count > 1 : cursor->slide->only_on_tap);
	return (struct build_order){
		.show = set->show,
		.slide = cursor->slide,
		.source = &cursor->slide->source,
		.size = rect_size(zone->area),
		.stage = zone->stage,
		.role = is_plain_layer ? SCENE_ROLE_LAYER : SCENE_ROLE_SLIDE,
		.duration_ns = is_plain_layer && (!cursor->item || cursor->slide->items.is_clip)
	                       ? 0
	                       : cursor->slide->duration_ns,
		.listing = cursor->listing,
		.item = cursor->item,
		.row = is_plain_layer ? zone->row : cursor_row(cursor),
		.once = cursor->item && !cursor->slide->each && has_others &&
	            slide_plays_clips_whole(cursor->slide),
		.viewport = zone->layer ? (struct rect){0} : set->viewport,
	};
}

bool scene_set_load(struct scene_set *set, const struct zone *zone, struct slide_instance *instance)
{
	if (!instance || !instance->cursor.slide)
		return false;
	const struct timeline_input *input = &zone->timeline->input;
	bool is_preload =
		instance != zone->outgoing && instance != zone->current && instance != zone->next;
	if (!instance->scenes) {
		struct build_order order = order_for(set, zone, &instance->cursor);
		if (!(instance->scenes = obtain(set, &order, input->real_ns)))
			return false;
	}
	struct slide_scenes *scenes = instance->scenes;
	scenes->source.order.clock = scenes->caption.order.clock =
		(struct data_clock){input->wall_ns, input->wall_trusted};
	scenes->source.order.is_preload = is_preload;
	scenes->source.order.start_ns =
		input->now_ns > instance->start_ns ? input->now_ns - instance->start_ns : 0;
	if (!update(set, scenes) || instance->loaded)
		return false;

	instance->loaded = is_loaded(scenes);
	bool is_due = instance == zone->next ? zone->plan.due_ns <= input->now_ns : !is_preload;
	if (!instance->loaded && is_due &&
	    input->real_ns - scenes->ordered_ns >= patience_ns(set, scenes, zone->timeline))
		set_late(set, scenes, true);
	return instance->loaded;
}

bool scene_set_load_backdrop(struct scene_set *set, struct zone *zone)
{
	if (!zone->layer || !zone->layer->has_backdrop)
		return false;
	const struct slide *content = &zone->layer->content;
	struct size size = rect_size(zone->outer);
	struct build_order order = {set->show, content, &content->source, size, size, SCENE_ROLE_LAYER};
	if (!zone->backdrop && !(zone->backdrop = obtain(set, &order, zone->timeline->input.real_ns)))
		return false;
	bool was_loaded = zone->loaded;
	zone->loaded |= !update(set, zone->backdrop) || is_loaded(zone->backdrop);
	return zone->loaded != was_loaded;
}
