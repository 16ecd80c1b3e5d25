#include "player/describe.h"

#include <stdlib.h>
#include <string.h>

#include "player/slide_scenes.h"
#include "timeline/policy.h"

/* How far times that come from the wall clock may differ from one frame to the next. */
#define CLOCK_JITTER_NS (10 * NS_PER_MS)

struct writer {
	struct frame *frame;
	int64_t now_ns;
	bool cuts; /* leaves out transitions, which double the nodes */
	bool overflowed;
	int64_t leaving_ns; /* inside the layers of an outgoing slide, when it began to go; else
	                       TIME_NEVER */
};

/* What is on in a zone, for a stack of its size. */
static void describe_zone(struct writer *writer, const struct zone *zone);

/* NULL if the frame is full. */
static struct node *open_node(struct writer *writer, enum node_kind kind, struct rect area)
{
	struct frame *frame = writer->frame;
	if (frame->node_count == FRAME_MAX_NODES) {
		writer->overflowed = true;
		return NULL;
	}
	struct node *node = &frame->nodes[frame->node_count++];
	*node = (struct node){.kind = kind, .area = area, .opacity = UINT8_MAX};
	return node;
}

/* A stack of one plain child is that child. */
static void close_node(struct writer *writer, struct node *node)
{
	if (!node)
		return;
	struct frame *frame = writer->frame;
	node->descendants = (int)(&frame->nodes[frame->node_count] - node) - 1;

	struct node *child = node + 1;
	if (node->kind == NODE_STACK && node->descendants > 0 &&
	    child->descendants == node->descendants - 1 && !child->moves &&
	    outline_is_plain(node->outline) && !node->button &&
	    rect_equal(child->area, rect_of_size(rect_size(node->area)))) {
		child->area = node->area;
		child->opacity = node->opacity;
		child->moves = node->moves;
		child->movement = node->movement;
		memmove(node, child, (size_t)node->descendants * sizeof(*node));
		frame->node_count--;
	}
}

/* Returns its node, or NULL. */
static struct node *describe_slot(struct writer *writer, const struct scene_slot *slot,
                                  int64_t time_ns)
{
	struct scene *scene = scene_slot_scene(slot);
	struct node *node =
		scene ? open_node(writer, NODE_SCENE, rect_of_size(slot->order.size)) : NULL;
	if (node) {
		node->scene = scene;
		node->time_ns = time_ns;
	}
	return node;
}

/*
 * Of a layer or a caption that appeared at `since_ns`, and goes with the instance. On a slide that
 * follows itself, what has an exit comes back in each lap, and all else just stays.
 */
static struct movement movement_on(const struct writer *writer, const struct zone *zone,
                                   const struct slide_instance *instance,
                                   const struct movement_config *config, int64_t since_ns)
{
	int64_t lap_ns = instance->start_ns;
	if (instance == zone->current && config->exit != ENTRANCE_NONE && zone->lap_ns > lap_ns) {
		lap_ns = zone->lap_ns;
		since_ns = max_int64(since_ns, lap_ns);
	}
	return movement_at(config, writer->now_ns - since_ns,
	                   instance->duration_ns == DURATION_FOREVER
	                       ? 0
	                       : max_int64(lap_ns - since_ns + instance->duration_ns, 1),
	                   rect_size(zone->area));
}

static bool outlasts_instance(const struct zone *zone, const struct slide_instance *instance,
                              const struct layer *layer)
{
	const struct cursor *following = &zone->plan.following;
	if (instance != zone->current || !following->slide ||
	    cursors_look_alike(&instance->cursor, following) ||
	    instance_find_shared(instance, following, layer) == instance->layers->count)
		return false;
	const struct layer_list *layers =
		zone->layer ? &following->slide->zone_layers : &following->slide->layers;
	return layer_list_find(layers, layer) < layers->count;
}

static bool is_empty(const struct zone *zone)
{
	if (zone->backdrop || zone->outgoing)
		return false;
	const struct slide_scenes *scenes = zone->current ? zone->current->scenes : NULL;
	const struct scene *scene = scenes ? scene_slot_scene(&scenes->source) : NULL;
	return !scene || scene_core(scene)->is_empty;
}

/* A layer's zone, inside its box. Percentages are of `unit`. */
static void describe_box(struct writer *writer, const struct zone *zone, int unit,
                         struct movement movement)
{
	struct node *stack = open_node(writer, NODE_STACK, zone->outer), *padded = NULL;
	if (!stack)
		return;
	node_move(stack, movement);
	stack->button = layer_is_button(zone->layer) ? zone->layer : NULL;
	if (!is_empty(zone))
		stack->outline = box_outline(&zone->layer->content.source.look.box, unit, 1);
	if (zone->backdrop)
		describe_slot(writer, &zone->backdrop->source, 0);
	if (!rect_equal(zone->area, zone->outer))
		padded =
			open_node(writer, NODE_STACK, rect_moved(zone->area, -zone->outer.x, -zone->outer.y));
	if (padded)
		padded->outline = box_inner_outline(&zone->layer->content.source.look.box, unit, 1);
	describe_zone(writer, zone);
	close_node(writer, padded);
	close_node(writer, stack);
}

static void describe_layer(struct writer *writer, const struct zone *zone,
                           const struct slide_instance *instance, size_t index, float opacity)
{
	const struct layer *layer = instance->layers->items[index];
	const struct zone *inner = instance->zones[index];
	if (!inner || !zone_shows_layer(zone, layer, writer->now_ns))
		return;
	int64_t since_ns = inner->current ? inner->since_ns : instance->start_ns;
	struct movement movement =
		outlasts_instance(zone, instance, layer)
			? movement_at(&layer->movement, writer->now_ns - since_ns, 0, rect_size(zone->area))
			: movement_on(writer, zone, instance, &layer->movement, since_ns);
	movement.opacity *= opacity;
	int64_t leaving_ns = writer->leaving_ns;
	if (instance == zone->outgoing)
		writer->leaving_ns = zone->current->start_ns;
	describe_box(writer, inner, size_shorter_side(rect_size(zone->area)), movement);
	writer->leaving_ns = leaving_ns;
}

/* A video or a table that ended as it began to go out rests there, rather than start again. */
static int64_t source_time_ns(const struct writer *writer, const struct zone *zone,
                              const struct slide_instance *instance)
{
	int64_t time_ns = writer->now_ns - instance->start_ns;
	const struct scene *scene = scene_slot_scene(&instance->scenes->source);
	int64_t leaving_ns = instance == zone->outgoing ? zone->current->start_ns : writer->leaving_ns;
	int64_t length_ns = scene && leaving_ns != TIME_NEVER ? scene_core(scene)->length_ns : 0;
	if (length_ns == 0)
		return time_ns;
	int64_t played_ns = leaving_ns - instance->start_ns;
	int64_t end_ns = (played_ns + length_ns / 2) / length_ns * length_ns;
	return end_ns > 0 && llabs(played_ns - end_ns) < CLOCK_JITTER_NS
	           ? min_int64(time_ns, end_ns - 1)
	           : time_ns;
}

/* The instance's own picture, with its layers below `layer_count`. */
static void describe_instance(struct writer *writer, const struct zone *zone,
                              const struct slide_instance *instance, size_t layer_count)
{
	struct node *stack = open_node(writer, NODE_STACK, rect_of_size(rect_size(zone->area)));
	if (instance->scenes) {
		describe_slot(writer, &instance->scenes->source, source_time_ns(writer, zone, instance));
		struct node *caption =
			describe_slot(writer, &instance->scenes->caption, writer->now_ns - instance->start_ns);
		const struct movement_config *config = &instance->cursor.slide->movement;
		if (caption && movement_has_entrance(config))
			node_move(caption, movement_on(writer, zone, instance, config, instance->start_ns));
	}
	for (size_t i = 0; i < layer_count; i++)
		describe_layer(writer, zone, instance, i, 1);
	close_node(writer, stack);
}

/* The first layer from `index` on that the other instance has too, or the count of layers. */
static size_t next_shared(const struct slide_instance *instance, const struct slide_instance *other,
                          size_t index)
{
	while (index < instance->layers->count &&
	       instance_find_shared(other, &instance->cursor, instance->layers->items[index]) ==
	           other->layers->count)
		index++;
	return index;
}

static void describe_unshared(struct writer *writer, const struct zone *zone,
                              const struct slide_instance *instance,
                              const struct slide_instance *other, size_t after, float opacity)
{
	for (size_t i = after + 1, end = next_shared(instance, other, i); i < end; i++)
		describe_layer(writer, zone, instance, i, opacity);
}

/*
 * Layers that both slides have lie over the transition, so that they stay still. Other layers go
 * with their slide, unless they lie on one of those: then they fade where they are.
 */
static void describe_transition(struct writer *writer, const struct zone *zone)
{
	const struct slide_instance *out = zone->outgoing, *in = zone->current;
	const struct slide *slide = in->cursor.slide;
	float progress =
		(float)((double)(writer->now_ns - in->start_ns) / (double)instance_transition_ns(in));

	struct node *node = open_node(writer, NODE_TRANSITION, rect_of_size(rect_size(zone->area)));
	if (!node)
		return;
	node->transition = &slide->transition;
	node->progress = progress;
	node->seed = in->seed;
	describe_instance(writer, zone, out, next_shared(out, in, 0));
	describe_instance(writer, zone, in, next_shared(in, out, 0));
	close_node(writer, node);

	for (size_t i = 0; (i = next_shared(in, out, i)) < in->layers->count; i++) {
		describe_layer(writer, zone, in, i, 1);
		describe_unshared(writer, zone, out, in, layer_list_find(out->layers, in->layers->items[i]),
		                  1 - progress);
		describe_unshared(writer, zone, in, out, i, progress);
	}
}

static void describe_zone(struct writer *writer, const struct zone *zone)
{
	if (zone->outgoing && !writer->cuts)
		describe_transition(writer, zone);
	else if (zone->current)
		describe_instance(writer, zone, zone->current, zone->current->layers->count);
}

static void describe_screen(struct writer *writer, const struct zone *screen)
{
	writer->frame->node_count = 0;
	struct node *stack = open_node(writer, NODE_STACK, screen->area);
	describe_zone(writer, screen);
	close_node(writer, stack);
}

void describe_timeline(const struct timeline *timeline, struct frame *frame)
{
	const struct zone *screen = timeline->screen;
	struct writer writer = {frame, timeline->input.now_ns, .leaving_ns = TIME_NEVER};
	describe_screen(&writer, screen);
	if (writer.overflowed) {
		writer.cuts = true;
		describe_screen(&writer, screen);
	}
}
