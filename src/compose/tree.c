#include "compose/tree.h"

#include "compose/damage.h"
#include "compose/reduce.h"
#include "scenes/effects/grid_scene.h"

struct preparation {
	struct tree *tree;
	struct tree_setup setup;
	struct frame_report report;
};

/* What a node is asked for. */
struct placement {
	struct rect viewport; /* in the node's coordinates */
	struct morph_partner morph;
	int twin; /* 0, or the prepared node of a morph's partner that looks the same */
	bool in_transition, enlarged, transformed, outlined;
	struct reveal reveal;
};

static void prepare_node(struct preparation *preparation, int index, struct placement placement);

static void prepare_scene(struct preparation *preparation, int index, struct placement placement)
{
	const struct frame *frame = &preparation->tree->frame;
	const struct node *node = &frame->nodes[index];
	struct scene_frame moment = {
		.time_ns = node->time_ns,
		.wall_ns = frame->wall_ns,
		.wall_trusted = frame->wall_trusted,
		.connector = frame->connector,
		.wait = preparation->setup.wait,
		.viewport = rect_intersection(placement.viewport, rect_of_size(node->scene->size)),
		.pool = preparation->setup.pool,
		.morph = placement.morph,
		.reveal = placement.reveal,
		.turn = node->turn,
	};
	const struct scene_report *report = scene_prepare(node->scene, &moment);
	preparation->tree->prepared[index] =
		(struct prepared){report->bounds, report->opaque, report->damage};
	if ((placement.in_transition || placement.transformed || placement.outlined) &&
	    node->scene->class->set_on_plane)
		node->scene->class->set_on_plane(node->scene, false);

	preparation->report.still_ns = min_int64(preparation->report.still_ns, report->still_ns);
	preparation->report.reducible |= report->still_ns < MOTION_MAX_STILL_NS &&
	                                 (placement.enlarged || node_is_reducible(frame, node));
}

/* One scene then serves both sides, and is drawn only once where nothing lies over it. */
static void adopt_twin(struct tree *tree, int index, int twin)
{
	const struct prepared *own = &tree->prepared[twin];
	tree->frame.nodes[index].scene = tree->frame.nodes[twin].scene;
	tree->prepared[index] = (struct prepared){own->bounds, own->opaque, own->damage};
}

static void prepare_transformed(struct preparation *preparation, int child,
                                struct placement placement)
{
	const struct node *node = &preparation->tree->frame.nodes[child];
	struct prepared *prepared = &preparation->tree->prepared[child];
	struct rect seen = placement.viewport, whole = rect_of_size(rect_size(node->area));
	struct transform transform = transform_of(&node->movement, node->area, whole);
	placement.transformed = true;
	placement.viewport = movement_needs_content(&node->movement)
	                         ? whole
	                         : rect_intersection(transform_source(&transform, seen), whole);
	prepare_node(preparation, child, placement);

	struct rect *content = &preparation->tree->contents[child];
	preparation->tree->moved[child] |=
		movement_needs_content(&node->movement) && !rect_equal(*content, prepared->bounds);
	*content = prepared->bounds;
	prepared->transformed = true;
	prepared->transform = transform = transform_of(&node->movement, node->area, prepared->bounds);
	prepared->placed_bounds =
		rect_intersection(transform_reach(&transform, prepared->bounds), seen);
	prepared->placed_damage =
		rect_intersection(transform_reach(&transform, prepared->damage), seen);
}

static void prepare_child(struct preparation *preparation, int child, struct placement placement)
{
	const struct node *node = &preparation->tree->frame.nodes[child];
	struct prepared *prepared = &preparation->tree->prepared[child];
	if (node->moves) {
		preparation->report.still_ns =
			min_int64(preparation->report.still_ns, node->movement.still_ns);
		if (entrance_needs_text(node->movement.reveal.kind))
			placement.reveal = node->movement.reveal;
	}
	if (node->moves && node->opacity > 0 && movement_transforms(&node->movement)) {
		prepare_transformed(preparation, child, placement);
		return;
	}
	struct rect area = node->area;
	placement.viewport = rect_moved(rect_intersection(placement.viewport, area), -area.x, -area.y);
	prepare_node(preparation, child, placement);
	prepared->placed_bounds = rect_moved(prepared->bounds, area.x, area.y);
	prepared->placed_damage = rect_moved(prepared->damage, area.x, area.y);
}

static void prepare_stack(struct preparation *preparation, int index, struct placement placement)
{
	struct tree *tree = preparation->tree;
	const struct node *node = &tree->frame.nodes[index];
	struct rect bounds = {0}, solid = {0}, damage = {0};
	if (node->outline.border > 0)
		bounds = placement.viewport;
	placement.outlined |= !outline_is_plain(node->outline);
	for (int child = index + 1; child < next_sibling(&tree->frame, index);
	     child = next_sibling(&tree->frame, child)) {
		prepare_child(preparation, child, placement);
		placement.morph = (struct morph_partner){0};
		placement.twin = 0;

		struct rect covered = tree->prepared[child].placed_bounds;
		bounds = rect_union(bounds, covered);
		damage = rect_union(damage, tree->prepared[child].placed_damage);
		/* What a moving child has left is known only on the canvas, and only of pieces. */
		if (tree->moved[child])
			damage = placement.viewport;
		if (node_is_solid(tree, child) && rect_contains(covered, solid))
			solid = covered;
	}
	bool opaque = rect_contains(solid, bounds);
	tree->prepared[index] = (struct prepared){bounds, opaque && node->outline.radius == 0, damage,
	                                          .opaque_but_for_outline = opaque};
}

static void prepare_enlarged(struct preparation *preparation, int index, struct placement placement)
{
	struct tree *tree = preparation->tree;
	const struct node *node = &tree->frame.nodes[index];
	struct enlargement enlargement =
		enlargement_between(rect_size(node[1].area), rect_size(node->area));
	placement.viewport = enlargement_source(enlargement, placement.viewport);
	placement.enlarged = preparation->report.reduced = true;
	prepare_child(preparation, index + 1, placement);

	const struct prepared *small = &tree->prepared[index + 1];
	tree->prepared[index] = (struct prepared){
		.bounds = enlargement_reach(enlargement, small->bounds),
		.opaque = small->opaque && rect_equal(small->bounds, placement.viewport),
		.damage = enlargement_reach(enlargement, small->damage),
		.enlargement = enlargement,
	};
}

/* The node at the bottom of a side, if it is an effect that can morph. */
static const struct node *grid_effect_under(const struct frame *frame, int side)
{
	const struct node *node = &frame->nodes[side];
	while (node->kind != NODE_TRANSITION && node->descendants > 0)
		node++;
	return node->kind == NODE_SCENE && scene_core(node->scene)->class->grid ? node : NULL;
}

/* What a side must draw, so that a screen of a wall does not pay for all of the wall. */
static struct rect part_of_side(const struct prepared *prepared, enum side side,
                                struct rect viewport)
{
	const struct transition *transition = &prepared->transition;
	if (prepared->bent)
		return prepared->bent->reach;
	if (!transition->class->place)
		return viewport;
	struct rect place = transition->class->place(transition, side);
	return rect_moved(rect_intersection(viewport, place), -place.x, -place.y);
}

/* For most of a transition that bends, only one side shows, and that is often a still. */
static bool holds_its_picture(const struct tree *tree, int index, const int sides[2])
{
	const struct bent_contents *now = &tree->prepared[index].bent_contents,
							   *before = &tree->bent_before[index];
	if (tree->rearranged || now->place != before->place || now->share != before->share ||
	    !rect_contains(before->reach, now->reach))
		return false;
	for (int i = 0; i < 2; i++) {
		bool shows = i == SIDE_OUTGOING ? now->share < 1 : now->share > 0;
		if (shows && (tree->moved[sides[i]] || !rect_empty(tree->prepared[sides[i]].placed_damage)))
			return false;
	}
	return true;
}

static void prepare_transition(struct preparation *preparation, int index,
                               struct placement placement)
{
	struct tree *tree = preparation->tree;
	const struct node *node = &tree->frame.nodes[index];
	struct rect whole = rect_of_size(rect_size(node->area));
	struct prepared *prepared = &tree->prepared[index];
	struct transition *transition = &prepared->transition;

	*prepared = (struct prepared){
		.bounds = whole,
		.damage = whole,
		.transition = transition_at(node->transition, rect_size(whole), node->progress, node->seed),
	};
	tree->branches[index] = (struct branch){tree, index};
	transition->fetch = tree_fetch_side;
	transition->context = &tree->branches[index];

	struct tree_setup *setup = &preparation->setup;
	struct bent *bent = NULL;
	if (transition->class->warp)
		bent = bent_take(&setup->offscreen, transition, placement.viewport, setup->pool);
	prepared->bent = bent;

	int sides[2] = {index + 1, next_sibling(&tree->frame, index + 1)};
	const struct node *effects[2] = {grid_effect_under(&tree->frame, sides[0]),
	                                 grid_effect_under(&tree->frame, sides[1])};
	bool morphing = transition->class->morphs && effects[0] && effects[1];
	transition->morphing = morphing;
	float lean = smoothstep(0, 1, transition->progress);
	prepared->opaque = color_alpha(transition->color) == 255;
	for (int i = 0; i < 2; i++) {
		struct placement inner = {part_of_side(prepared, i, placement.viewport),
		                          .in_transition = true, .enlarged = placement.enlarged,
		                          .reveal = placement.reveal};
		if (morphing)
			inner.morph = (struct morph_partner){scene_core(effects[!i]->scene),
			                                     effects[!i]->time_ns, i ? 1 - lean : lean};
		if (morphing && i == SIDE_INCOMING &&
		    grid_scenes_morph_alike(effects[0]->scene, effects[1]->scene))
			inner.twin = (int)(effects[0] - tree->frame.nodes);
		prepare_child(preparation, sides[i], inner);
		const struct prepared *side = &tree->prepared[sides[i]];
		prepared->opaque &= rect_empty(inner.viewport) ||
		                    (side->opaque && rect_equal(side->bounds, inner.viewport));
	}
	if (bent) {
		prepared->bent_contents = (struct bent_contents){
			bent, bent->reach, transition->class->share(transition->progress)};
		if (!holds_its_picture(tree, index, sides))
			bent_fill(bent, transition, setup->pool);
	}
	preparation->report.still_ns = 0;
}

static void prepare_node(struct preparation *preparation, int index, struct placement placement)
{
	const struct node *node = &preparation->tree->frame.nodes[index];
	struct prepared *prepared = &preparation->tree->prepared[index];
	if (rect_empty(placement.viewport) || node->opacity == 0) {
		*prepared = (struct prepared){0};
		return;
	}
	if (node->kind == NODE_SCENE && placement.twin &&
	    rect_contains(preparation->tree->prepared[placement.twin].bounds, placement.viewport))
		adopt_twin(preparation->tree, index, placement.twin);
	else if (node->kind == NODE_SCENE)
		prepare_scene(preparation, index, placement);
	else if (node->kind == NODE_STACK)
		prepare_stack(preparation, index, placement);
	else if (node->kind == NODE_ENLARGE)
		prepare_enlarged(preparation, index, placement);
	else
		prepare_transition(preparation, index, placement);
	prepared->bounds = rect_intersection(prepared->bounds, placement.viewport);
	prepared->damage = rect_intersection(prepared->damage, placement.viewport);
}

struct frame_report tree_prepare(struct tree *tree, const struct frame *frame,
                                 const struct tree_setup *setup)
{
	struct preparation preparation = {tree, *setup, {.still_ns = TIME_NEVER}};
	bool has_same_shape = damage_take_frame(tree, frame);
	for (int i = 0; i < frame->node_count || i == 0; i++) {
		tree->bent_before[i] = tree->prepared[i].bent_contents;
		tree->prepared[i] = (struct prepared){0};
	}
	if (frame->node_count > 0)
		prepare_child(&preparation, 0, (struct placement){setup->viewport});
	preparation.report.damage = damage_find(tree, has_same_shape, setup->viewport);
	return preparation.report;
}

void tree_tell_videos(const struct tree *tree, int node)
{
	for (int i = 0; i < tree->piece_count; i++) {
		const struct node *piece = &tree->frame.nodes[tree->pieces[i].node];
		if (piece->kind == NODE_SCENE && piece->scene->class->set_on_plane)
			piece->scene->class->set_on_plane(piece->scene, tree->pieces[i].node == node);
	}
}
