#include "timeline/tree.h"

#include <stdlib.h>

#include "base/random.h"
#include "timeline/policy.h"

static struct zone *create_zone(struct timeline *timeline, struct playlist_set playlists,
                                struct rect area)
{
	struct zone *zone = timeline->zone_count < ZONES_MAX ? malloc(sizeof(*zone)) : NULL;
	if (!zone)
		return NULL;
	*zone = (struct zone){
		.timeline = timeline,
		.playlists = playlists,
		.area = area,
		.outer = area,
		.stage = rect_size(area),
		.references = 1,
		.loaded = true,
		.decided_ns = TIME_NEVER,
		.broken_since_ns = TIME_NEVER,
		.steady_until_ns = INT64_MIN,
	};
	TAILQ_INSERT_TAIL(&timeline->zones, zone, link);
	timeline->zone_count++;
	return zone;
}

struct zone *zone_create_screen(struct timeline *timeline, const struct display_config *display,
                                struct size canvas)
{
	return create_zone(timeline,
	                   (struct playlist_set){&display->playlists, &timeline->show->unlisted},
	                   rect_of_size(canvas));
}

static struct zone *create_layer(const struct zone *parent, const struct layer *layer,
                                 const struct cursor *under, uint32_t first_round)
{
	struct zone *zone = create_zone(parent->timeline, (struct playlist_set){&layer->playlists},
	                                layer_rect(layer, rect_size(parent->area)));
	if (!zone)
		return NULL;
	zone->layer = layer;
	if (slide_gives_row(under->slide, layer))
		zone->row = cursor_row(under);
	zone->fresh_round = first_round;
	zone->loaded = !layer->has_backdrop;
	struct size around = rect_size(parent->area);
	zone->area = layer_content_rect(layer, around);
	zone->stage = layer->is_zone ? rect_size(zone->area) : around;
	return zone;
}

void zone_hide(struct zone *zone, int64_t time_ns)
{
	instance_drop(&zone->outgoing);
	instance_drop(&zone->current);
	instance_drop(&zone->next);
	cursor_keep(&zone->place, &(struct cursor){0});
	zone_forget_plan(zone);
	zone->decided_ns = time_ns;
	zone->broken_since_ns = TIME_NEVER;
}

void zone_release(struct zone *zone)
{
	if (!zone || --zone->references > 0)
		return;
	zone_hide(zone, TIME_NEVER);
	TAILQ_REMOVE(&zone->timeline->zones, zone, link);
	zone->timeline->zone_count--;
	free(zone);
}

void zone_start(struct zone *zone, int64_t time_ns)
{
	if (zone->started)
		return;
	zone->started = true;
	zone->decided_ns = time_ns;
	zone_forget_plan(zone);
}

static uint32_t hash_place(const struct cursor *cursor)
{
	return hash_pair(hash_pair(cursor->round, (uint32_t)cursor->position), (uint32_t)cursor->step);
}

size_t instance_find_shared(const struct slide_instance *instance, const struct cursor *other,
                            const struct layer *layer)
{
	bool has_own =
		slide_gives_row(instance->cursor.slide, layer) || slide_gives_row(other->slide, layer);
	return has_own ? instance->layers->count : layer_list_find(instance->layers, layer);
}

struct slide_instance *instance_create(struct zone *zone, const struct cursor *cursor,
                                       const struct slide_instance *neighbour)
{
	static const struct layer_list no_layers;
	const struct slide *slide = cursor->slide;
	const struct layer_list *layers = !slide        ? &no_layers
	                                  : zone->layer ? &slide->zone_layers
	                                                : &slide->layers;
	struct slide_instance *instance =
		calloc(1, sizeof(*instance) + layers->count * sizeof(struct zone *));
	if (!instance)
		return NULL;
	cursor_keep(&instance->cursor, cursor);
	instance->layers = layers;
	instance->start_ns = TIME_NEVER;
	instance->duration_ns =
		slide ? media_duration_ns(zone->timeline->media, slide, cursor->item) : 0;
	instance->loaded = !slide;

	for (size_t i = 0; i < layers->count; i++) {
		size_t shared = neighbour ? instance_find_shared(neighbour, cursor, layers->items[i]) : 0;
		if (neighbour && shared < neighbour->layers->count && neighbour->zones[shared]) {
			instance->zones[i] = neighbour->zones[shared];
			instance->zones[i]->references++;
		} else {
			instance->zones[i] = create_layer(zone, layers->items[i], cursor, hash_place(cursor));
		}
		/* A layer past the limit is left out. One that lacks memory may have it next time. */
		if (!instance->zones[i] && zone->timeline->zone_count < ZONES_MAX) {
			instance_drop(&instance);
			return NULL;
		}
	}
	return instance;
}

bool instance_share_layers(struct zone *zone, struct slide_instance *instance)
{
	const struct slide_instance *current = zone->current;
	for (size_t i = 0; i < instance->layers->count; i++) {
		const struct layer *layer = instance->layers->items[i];
		size_t at = current ? instance_find_shared(current, &instance->cursor, layer) : 0;
		struct zone *own = instance->zones[i];
		struct zone *shared = current && at < current->layers->count ? current->zones[at] : NULL;
		if (own == shared || (!shared && !own->started))
			continue;
		if (shared)
			shared->references++;
		zone_release(own);
		instance->zones[i] =
			shared ? shared : create_layer(zone, layer, &instance->cursor, zone->fresh_round);
		instance->ready = false;
		if (!instance->zones[i])
			return false;
	}
	return true;
}

void instance_drop(struct slide_instance **pointer)
{
	struct slide_instance *instance = *pointer;
	if (!instance)
		return;
	*pointer = NULL;
	for (size_t i = 0; i < instance->layers->count; i++)
		zone_release(instance->zones[i]);
	listing_unref(instance->cursor.listing);
	free(instance);
}

void instance_start(struct slide_instance *instance, int64_t time_ns)
{
	instance->start_ns = time_ns;
	instance->seed = hash_place(&instance->cursor);
	for (size_t i = 0; i < instance->layers->count; i++) {
		if (instance->zones[i])
			zone_start(instance->zones[i], time_ns);
	}
}

bool zone_visit_layers(struct zone *zone, bool (*visit)(struct zone *layer, void *context),
                       void *context)
{
	int64_t now_ns = zone->timeline->input.now_ns;
	const struct slide_instance *shown[] = {zone->current, zone->outgoing};
	for (size_t which = 0; which < LENGTH_OF(shown) && shown[which]; which++) {
		const struct layer_list *layers = shown[which]->layers;
		for (size_t i = 0; i < layers->count; i++) {
			struct zone *inner = shown[which]->zones[i];
			if (!inner ||
			    (which > 0 && instance_find_shared(shown[0], &shown[which]->cursor, inner->layer) <
			                      shown[0]->layers->count))
				continue;
			if (!zone_shows_layer(zone, inner->layer, now_ns))
				zone_hide(inner, now_ns);
			else if (!visit(inner, context))
				return false;
		}
	}
	return true;
}

struct preload *preloads_find(struct timeline *timeline, const struct slide *slide)
{
	for (int i = 0; i < PRELOADS_MAX; i++) {
		if (timeline->preloads[i].slide == slide)
			return &timeline->preloads[i];
	}
	return NULL;
}

struct slide_instance *preloads_take(struct timeline *timeline, const struct cursor *cursor)
{
	struct preload *preload = cursor->slide ? preloads_find(timeline, cursor->slide) : NULL;
	struct slide_instance *instance = preload ? preload->instance : NULL;
	if (!instance || !cursors_look_alike(&instance->cursor, cursor) ||
	    !instance_share_layers(timeline->screen, instance))
		return NULL;
	*preload = (struct preload){0};
	return instance;
}
