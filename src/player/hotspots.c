#include "player/hotspots.h"

#include <stdlib.h>

struct search {
	struct hotspot_list *hotspots;
	const struct button_list *buttons;
};

/* First `inner`, then `outer`. */
static struct transform chained(const struct transform *outer, const struct transform *inner)
{
	return (struct transform){
		.xx = outer->xx * inner->xx + outer->xy * inner->yx,
		.xy = outer->xx * inner->xy + outer->xy * inner->yy,
		.x = outer->xx * inner->x + outer->xy * inner->y + outer->x,
		.yx = outer->yx * inner->xx + outer->yy * inner->yx,
		.yy = outer->yx * inner->xy + outer->yy * inner->yy,
		.y = outer->yx * inner->x + outer->yy * inner->y + outer->y,
		.shrink = 1,
	};
}

static bool is_listed(const struct button_list *buttons, const struct layer *layer)
{
	for (int i = 0; i < buttons->count; i++) {
		if (buttons->items[i] == layer)
			return true;
	}
	return false;
}

static void visit(const struct search *search, const struct node *node,
                  const struct hotspot *parent)
{
	if (node->opacity == 0 || (node->moves && movement_vanishes(&node->movement)))
		return;
	struct hotspot spot = {.size = rect_size(node->area)};
	struct transform own = {.xx = 1, .x = node->area.x, .yy = 1, .y = node->area.y};
	if (node->moves)
		own = transform_of(&node->movement, node->area, rect_of_size(spot.size));
	spot.to_canvas = chained(&parent->to_canvas, &own);
	spot.box =
		rect_intersection(transform_reach(&spot.to_canvas, rect_of_size(spot.size)), parent->box);
	if (rect_empty(spot.box))
		return;

	struct hotspot_list *hotspots = search->hotspots;
	if (node->button && is_listed(search->buttons, node->button))
		spot.button = node->button;
	else if (node->kind == NODE_SCENE && scene_core(node->scene)->class->turns_by_hand)
		spot.scene_serial = node->scene->serial;
	if ((spot.button || spot.scene_serial) && hotspots->count < HOTSPOTS_MAX)
		hotspots->items[hotspots->count++] = spot;

	const struct node *child = node + 1;
	if (node->kind == NODE_TRANSITION && node->descendants > 0)
		child += child->descendants + 1;
	for (; child <= node + node->descendants; child += child->descendants + 1)
		visit(search, child, &spot);
}

void hotspots_find(struct hotspot_list *hotspots, const struct frame *frame,
                   const struct button_list *buttons)
{
	hotspots->count = 0;
	struct hotspot canvas = {.to_canvas = {.xx = 1, .yy = 1}, .box = frame->nodes[0].area};
	visit(&(struct search){hotspots, buttons}, frame->nodes, &canvas);
}

static bool covers(const struct hotspot *spot, int x, int y)
{
	const struct transform *map = &spot->to_canvas;
	double area = map->xx * map->yy - map->xy * map->yx;
	double own_x = (map->yy * (x - map->x) - map->xy * (y - map->y)) / area + 0.5;
	double own_y = (map->xx * (y - map->y) - map->yx * (x - map->x)) / area + 0.5;
	return rect_contains(spot->box, (struct rect){x, y, 1, 1}) && own_x >= 0 &&
	       own_x < spot->size.width && own_y >= 0 && own_y < spot->size.height;
}

const struct hotspot *hotspot_at(const struct hotspot_list *hotspots, int x, int y)
{
	const struct hotspot *top = NULL;
	for (const struct hotspot *spot = hotspots->items; spot < hotspots->items + hotspots->count;
	     spot++) {
		if (covers(spot, x, y) && (spot->button || !top || !top->button))
			top = spot;
	}
	return top;
}

const struct hotspot *hotspot_of(const struct hotspot_list *hotspots, const struct layer *button)
{
	for (int i = 0; button && i < hotspots->count; i++) {
		if (hotspots->items[i].button == button)
			return &hotspots->items[i];
	}
	return NULL;
}

const struct hotspot *hotspot_beside(const struct hotspot_list *hotspots,
                                     const struct hotspot *from, int across, int down)
{
	const struct hotspot *nearest = NULL;
	int least = INT_MAX, own_length = across ? from->box.width : from->box.height;
	for (const struct hotspot *spot = hotspots->items; spot < hotspots->items + hotspots->count;
	     spot++) {
		/* From middle to middle, in half pixels. */
		int x = 2 * (spot->box.x - from->box.x) + spot->box.width - from->box.width;
		int y = 2 * (spot->box.y - from->box.y) + spot->box.height - from->box.height;
		int ahead = x * across + y * down, cost = ahead + 3 * abs(across ? y : x);
		if (spot->button && spot->button != from->button && ahead > own_length && cost < least) {
			nearest = spot;
			least = cost;
		}
	}
	return nearest;
}

const struct hotspot *hotspot_in_order(const struct hotspot_list *hotspots,
                                       const struct hotspot *from, int direction)
{
	int count = hotspots->count, index = from ? (int)(from - hotspots->items) : -1;
	for (int tries = 0; tries < count; tries++) {
		index = (index + (from ? direction : 1) + count) % count;
		if (hotspots->items[index].button)
			return &hotspots->items[index];
	}
	return NULL;
}
