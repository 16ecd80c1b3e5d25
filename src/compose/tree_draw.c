#include "compose/tree.h"
#include "pixel/kernels.h"
#include "scenes/filters/filters.h"

/* What a child covers of an area of its parent, in the parent's coordinates. */
static struct rect covered_by(const struct tree *tree, int child, struct rect area)
{
	return rect_intersection(tree->prepared[child].placed_bounds, area);
}

static struct rect in_child(const struct tree *tree, int child, struct rect area)
{
	struct rect place = tree->frame.nodes[child].area;
	return rect_moved(area, -place.x, -place.y);
}

/* Its own pixels are what it adds to its parent. */
static bool is_plain(const struct tree *tree, int node)
{
	return !tree->prepared[node].transformed && tree->frame.nodes[node].opacity == 255;
}

/* `area` is the node's own. */
static bool has_outline_in(const struct tree *tree, int index, struct rect area)
{
	const struct node *node = &tree->frame.nodes[index];
	return outline_touches(node->outline, rect_size(node->area), area);
}

/* Whether a child hides all that lies under a part of its bounds, in its parent's coordinates. */
static bool hides(const struct tree *tree, int child, struct rect part)
{
	return node_is_solid(tree, child) ||
	       (tree->prepared[child].opaque_but_for_outline && is_plain(tree, child) &&
	        !has_outline_in(tree, child, in_child(tree, child, part)));
}

/* NULL if something else lies at the bottom of the node. */
static const struct scene *scene_at_bottom(const struct tree *tree, int index)
{
	const struct node *node = &tree->frame.nodes[index];
	while (node->kind == NODE_STACK && node->descendants > 0)
		node++;
	return node->kind == NODE_SCENE ? node->scene : NULL;
}

static bool is_half_clear(const struct tree *tree, int node)
{
	return tree->frame.nodes[node].opacity == 127 || tree->frame.nodes[node].opacity == 128;
}

/* The palette of the slide at the bottom of a stack, if a layer over it is to be drawn in that. */
static const struct palette *shared_palette(const struct tree *tree, int stack, int child)
{
	if (!is_half_clear(tree, child) &&
	    (child == stack + 1 || !scene_has_256_colors(scene_at_bottom(tree, child))))
		return NULL;
	const struct scene *scene = scene_at_bottom(tree, stack);
	while (scene && !scene->palette)
		scene = scene->inner;
	return scene ? scene->palette : NULL;
}

/* The children that show in an area: `first`, and `count` - 1 of those after it. */
struct showing {
	int first, count;
};

static struct showing find_showing(const struct tree *tree, int stack, struct rect area)
{
	struct showing showing = {0};
	for (int child = stack + 1; child < next_sibling(&tree->frame, stack);
	     child = next_sibling(&tree->frame, child)) {
		struct rect covered = covered_by(tree, child, area);
		if (rect_empty(covered))
			continue;
		if (showing.count == 0 || (rect_equal(covered, area) && hides(tree, child, area)))
			showing = (struct showing){child, 0};
		showing.count++;
	}
	return showing;
}

/* The child that alone makes all of an area of a stack, or 0. */
static int sole_child(const struct tree *tree, int stack, struct rect area)
{
	struct showing showing = find_showing(tree, stack, area);
	bool alone = showing.count == 1 && !shared_palette(tree, stack, showing.first) &&
	             is_plain(tree, showing.first) && !has_outline_in(tree, stack, area) &&
	             rect_equal(covered_by(tree, showing.first, area), area);
	return alone ? showing.first : 0;
}

static struct surface fetch(const struct tree *tree, int index, struct rect area,
                            struct scratch *scratch)
{
	const struct node *node = &tree->frame.nodes[index];
	const struct prepared *prepared = &tree->prepared[index];
	bool inside = rect_contains(prepared->bounds, area);
	if (node->kind == NODE_SCENE && inside && rect_empty(prepared->hole))
		return scene_fetch(node->scene, area, scratch);
	int child = node->kind == NODE_STACK && inside ? sole_child(tree, index, area) : 0;
	if (child)
		return fetch(tree, child, in_child(tree, child, area), scratch);

	struct tile tile = tile_take(scratch, area);
	tree_draw(tree, index, &tile);
	return tile_surface(&tile);
}

struct surface tree_fetch_side(const void *context, enum side side, struct rect area,
                               struct scratch *scratch)
{
	const struct branch *branch = context;
	int child = branch->node + 1;
	if (side == SIDE_INCOMING)
		child = next_sibling(&branch->tree->frame, child);
	return fetch(branch->tree, child, area, scratch);
}

static struct surface fetch_branch(const void *context, struct rect area, struct scratch *scratch)
{
	const struct branch *branch = context;
	return fetch(branch->tree, branch->node, area, scratch);
}

/* `area` is the parent's. */
static struct surface fetch_placed(const struct tree *tree, int child, struct rect area,
                                   struct scratch *scratch)
{
	if (!tree->prepared[child].transformed)
		return fetch(tree, child, in_child(tree, child, area), scratch);
	struct tile tile = tile_take(scratch, area);
	transform_draw(&tree->prepared[child].transform,
	               (struct transform_input){fetch_branch, &(struct branch){tree, child}}, &tile);
	return tile_surface(&tile);
}

static void clear(const struct tile *tile, struct rect area)
{
	area = rect_intersection(area, tile->area);
	if (rect_empty(area))
		return;
	struct tile part = tile_part(tile, area);
	tile_fill_around(&part, (struct rect){0}, 0);
}

static void lay_over(const struct tree *tree, int stack, int child, const struct tile *tile)
{
	struct scratch scratch = tile->scratch;
	struct surface top = fetch_placed(tree, child, tile->area, &scratch);
	struct surface bottom = tile_surface(tile);
	struct rect place = tree->frame.nodes[child].area;
	clear(tile, rect_moved(tree->prepared[child].hole, place.x, place.y));

	int opacity = tree->frame.nodes[child].opacity;
	const struct palette *palette = shared_palette(tree, stack, child);
	for (int y = 0; y < bottom.height; y++) {
		uint32_t *row = surface_row(&bottom, y);
		if (palette && is_half_clear(tree, child))
			palette_half_over(palette, row, surface_row(&top, y), bottom.width);
		else if (palette)
			palette_over(palette, row, surface_row(&top, y), opacity, bottom.width);
		else
			pixel_kernels()->over(row, surface_row(&top, y), row, opacity, bottom.width);
	}
}

static void draw_stack(const struct tree *tree, int stack, const struct tile *tile)
{
	struct showing showing = find_showing(tree, stack, tile->area);
	int first = showing.first;
	bool drawn_first =
		showing.count > 0 && is_plain(tree, first) && !shared_palette(tree, stack, first);
	tile_fill_around(tile, drawn_first ? covered_by(tree, first, tile->area) : (struct rect){0}, 0);

	for (int child = first; showing.count > 0; child = next_sibling(&tree->frame, child)) {
		struct rect covered = covered_by(tree, child, tile->area);
		if (rect_empty(covered))
			continue;
		showing.count--;
		struct tile part = tile_part(tile, covered);
		if ((hides(tree, child, covered) && !shared_palette(tree, stack, child)) ||
		    (child == first && drawn_first)) {
			part.area = in_child(tree, child, covered);
			tree_draw(tree, child, &part);
		} else {
			lay_over(tree, stack, child, &part);
		}
	}
	const struct node *node = &tree->frame.nodes[stack];
	if (has_outline_in(tree, stack, tile->area))
		outline_apply(node->outline, rect_size(node->area), tile);
}

/* The scene that alone makes an area of a node, enlarged or not but in its place; or NULL. */
static const struct scene *sole_scene(const struct tree *tree, int index, struct rect area)
{
	const struct node *node = &tree->frame.nodes[index];
	struct rect whole = rect_of_size(rect_size(node->area));
	if (!rect_contains(tree->prepared[index].bounds, area) || node->kind == NODE_TRANSITION)
		return NULL;
	if (node->kind == NODE_SCENE)
		return node->scene;
	if (node->kind == NODE_ENLARGE)
		return sole_scene(tree, index + 1,
		                  enlargement_source(tree->prepared[index].enlargement, area));
	int child = sole_child(tree, index, area);
	return child && rect_equal(tree->frame.nodes[child].area, whole) ? sole_scene(tree, child, area)
	                                                                 : NULL;
}

/* Whether both sides of a morph show nothing but the effect that they share. */
static bool has_one_picture(const struct tree *tree, int index, struct rect area)
{
	if (!tree->prepared[index].transition.morphing)
		return false;
	const struct scene *outgoing = sole_scene(tree, index + 1, area);
	return outgoing && outgoing == sole_scene(tree, next_sibling(&tree->frame, index + 1), area);
}

static void draw_transition(const struct tree *tree, int index, const struct tile *tile)
{
	const struct prepared *prepared = &tree->prepared[index];
	const struct transition *transition = &prepared->transition;
	/* Light on a zone's clear parts would outline the zone. */
	if (prepared->bent)
		bent_draw(prepared->bent, transition->class->lit && prepared->opaque, tile);
	else if (has_one_picture(tree, index, tile->area) &&
	         tree_only_writes(tree, index + 1, tile->area))
		tree_draw(tree, index + 1, tile);
	else
		transition->class->draw(transition, tile);
}

static void draw_enlarged(const struct tree *tree, int index, const struct tile *tile)
{
	struct enlargement enlargement = tree->prepared[index].enlargement;
	struct tile rest = *tile;
	struct surface small =
		fetch(tree, index + 1, enlargement_source(enlargement, tile->area), &rest.scratch);
	enlargement_draw(enlargement, &small, &rest);
}

/* Of a video that a plane shows: its background around it, and its subtitles. */
static void draw_around_video(const struct scene *scene, struct rect hole, const struct tile *tile)
{
	tile_fill_around(tile, rect_intersection(hole, tile->area), scene->background);
	clear(tile, hole);

	const struct plane_offer *offer = &scene->report.offer;
	struct rect area = rect_intersection(plane_offer_cover(offer), tile->area);
	for (int y = area.y; y < rect_bottom(area); y++) {
		const uint32_t *top =
			surface_row(&offer->cover, y - offer->cover_y) + (area.x - offer->cover_x);
		uint32_t *row = tile_at(tile, area.x, y);
		pixel_kernels()->over(row, top, row, 255, area.width);
	}
}

void tree_draw(const struct tree *tree, int index, const struct tile *tile)
{
	const struct node *node = &tree->frame.nodes[index];
	struct rect inside = rect_intersection(tile->area, tree->prepared[index].bounds);
	tile_fill_around(tile, inside, 0);
	if (rect_empty(inside))
		return;
	struct tile part = tile_part(tile, inside);
	struct rect hole = tree->prepared[index].hole;
	switch (node->kind) {
	case NODE_SCENE:
		if (rect_empty(hole))
			scene_draw(node->scene, &part);
		else
			draw_around_video(node->scene, hole, &part);
		break;
	case NODE_STACK:
		draw_stack(tree, index, &part);
		break;
	case NODE_TRANSITION:
		draw_transition(tree, index, &part);
		break;
	case NODE_ENLARGE:
		if (rect_empty(hole))
			draw_enlarged(tree, index, &part);
		else
			clear(&part, hole);
		break;
	}
}

bool tree_only_writes(const struct tree *tree, int index, struct rect area)
{
	const struct node *node = &tree->frame.nodes[index];
	if (rect_empty(tree->prepared[index].bounds) || node->kind == NODE_TRANSITION ||
	    node->kind == NODE_ENLARGE)
		return true;
	if (node->kind == NODE_SCENE)
		return node->scene->shown.write_only && rect_empty(tree->prepared[index].hole);
	int child = sole_child(tree, index, area);
	return child && tree_only_writes(tree, child, in_child(tree, child, area));
}
