#include "compose/tree.h"

#include "compose/reduce.h"

struct preparation {
	struct tree *tree;
	struct tree_setup setup;
	struct frame_report report;
};

/* What a node is asked for. */
struct placement {
	struct rect viewport; /* in the node's coordinates */
	struct morph_partner morph;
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

struct flattening {
	const struct transition *transition;
	struct tile whole;
	struct tiling tiling;
};

static void flatten_tile(void *context, int index, struct scratch scratch)
{
	const struct flattening *flattening = context;
	struct tile tile = tile_part(&flattening->whole, tiling_at(&flattening->tiling, index));
	tile.scratch = scratch;
	flattening->transition->class->draw(flattening->transition, &tile);
}

size_t bent_bytes(struct size size)
{
	return align_up(sizeof(struct bent), 64) + align_up(texture_bytes(size), 64) +
	       align_up(grid_bytes(size), 64);
}

static struct bent *bend(struct tree_setup *setup, const struct transition *transition,
                         struct rect viewport)
{
	struct size size = transition->size;
	struct scratch *memory = &setup->offscreen;
	if (max_int(size.width, size.height) > TEXTURE_MAX_SIDE ||
	    bent_bytes(size) > (size_t)(memory->end - memory->next))
		return NULL;
	struct bent *bent = scratch_take(memory, sizeof(*bent));
	bent->texture =
		texture_in_memory(size, TEXTURE_MIRROR, scratch_take(memory, texture_bytes(size)));
	grid_init(&bent->grid, size, scratch_take(memory, grid_bytes(size)));

	struct grid_update update = {.warp = {transition->class->warp, transition},
	                             .viewport = viewport};
	grid_update_cover(&update, &bent->texture);
	grid_update(&bent->grid, &update, setup->pool);
	bent->reach = grid_reach(&bent->grid, viewport);
	return bent;
}

static void flatten(struct bent *bent, const struct transition *transition, struct pool *pool)
{
	const struct surface *texels = &bent->texture.levels[0];
	struct flattening flattening = {
		transition,
		{rect_of_size(transition->size), texels->pixels, texels->stride},
		tiling_of(bent->reach, false)};
	pool_run(pool, flattening.tiling.count, flatten_tile, &flattening);
	texture_update(&bent->texture);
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

	struct bent *bent =
		transition->class->warp ? bend(&preparation->setup, transition, placement.viewport) : NULL;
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
		prepare_child(preparation, sides[i], inner);
		const struct prepared *side = &tree->prepared[sides[i]];
		prepared->opaque &= rect_empty(inner.viewport) ||
		                    (side->opaque && rect_equal(side->bounds, inner.viewport));
	}
	if (bent)
		flatten(bent, transition, preparation->setup.pool);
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
	if (node->kind == NODE_SCENE)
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

/* `piece` comes with what the stacks above the node make of it. */
static void list_pieces(struct tree *tree, int index, struct piece piece)
{
	const struct node *node = &tree->frame.nodes[index];
	const struct prepared *prepared = &tree->prepared[index];
	if (rect_empty(prepared->placed_bounds) && rect_empty(prepared->placed_damage))
		return;
	piece.node = index;
	piece.moved |= tree->moved[index];
	piece.bounds = rect_moved(prepared->placed_bounds, piece.x, piece.y);
	piece.damage =
		piece.moved ? piece.bounds : rect_moved(prepared->placed_damage, piece.x, piece.y);
	piece.x += node->area.x;
	piece.y += node->area.y;
	piece.altered |= node->opacity < 255 || prepared->transformed;
	if (node->kind != NODE_STACK || prepared->transformed || !outline_is_plain(node->outline)) {
		tree->pieces[tree->piece_count++] = piece;
		return;
	}
	for (int child = index + 1; child < next_sibling(&tree->frame, index);
	     child = next_sibling(&tree->frame, child))
		list_pieces(tree, child, piece);
}

/* A shift by whole pixels is only another area, and what is too small to see is clear. */
static struct node simplified(struct node node)
{
	if (!node.moves)
		return node;
	if (movement_vanishes(&node.movement))
		node.opacity = 0;
	if (!movement_transforms(&node.movement)) {
		node.area = rect_moved(node.area, (int)node.movement.x, (int)node.movement.y);
		node.movement.x = node.movement.y = 0;
	}
	return node;
}

static bool lies_alike(const struct node *a, const struct node *b)
{
	const struct movement *p = &a->movement, *q = &b->movement;
	/* Text reports the damage of its own letters. */
	bool wipes = p->reveal.kind == ENTRANCE_WIPE || q->reveal.kind == ENTRANCE_WIPE;
	return rect_equal(a->area, b->area) && a->opacity == b->opacity && a->moves == b->moves &&
	       outline_equal(a->outline, b->outline) &&
	       (!a->moves || a->opacity == 0 ||
	        (p->x == q->x && p->y == q->y && p->pop == q->pop && p->magnify == q->magnify &&
	         p->degrees == q->degrees && (!wipes || reveal_equal(p->reveal, q->reveal))));
}

/* While the pieces are still those of the frame before. */
static void find_vacated(struct tree *tree)
{
	for (int node = 0; node < tree->frame.node_count; node++) {
		for (int i = 0; i < tree->piece_count && tree->moved[node]; i++) {
			const struct piece *piece = &tree->pieces[i];
			if (piece->node >= node && piece->node < next_sibling(&tree->frame, node))
				region_add(&tree->vacated, piece->bounds);
		}
	}
}

/*
 * Takes in the frame, and returns whether it has the shape of the last, wherever its nodes lie. A
 * scene that takes another's place counts as having moved, and so costs only that place.
 */
static bool replace_frame(struct tree *tree, const struct frame *frame)
{
	bool same = frame->node_count == tree->frame.node_count, replaced = false;
	for (int i = 0; i < frame->node_count; i++) {
		struct node node = simplified(frame->nodes[i]), *old = &tree->frame.nodes[i];
		uint64_t serial = node.kind == NODE_SCENE ? node.scene->serial : 0;
		same = same && node.kind == old->kind &&
		       size_equal(rect_size(node.area), rect_size(old->area)) &&
		       node.descendants == old->descendants;
		replaced |= serial != tree->serials[i];
		tree->moved[i] = !lies_alike(&node, old) || serial != tree->serials[i];
		if (i > 0 && tree->frame.nodes[i - 1].kind == NODE_ENLARGE)
			tree->moved[i - 1] |= tree->moved[i];
		*old = node;
		tree->serials[i] = serial;
	}
	tree->frame.node_count = frame->node_count;
	tree->frame.wall_ns = frame->wall_ns;
	tree->frame.wall_trusted = frame->wall_trusted;
	tree->frame.connector = frame->connector;
	tree->rearranged = !same || replaced;
	return same;
}

struct frame_report tree_prepare(struct tree *tree, const struct frame *frame,
                                 const struct tree_setup *setup)
{
	struct preparation preparation = {tree, *setup, {.still_ns = TIME_NEVER}};
	bool has_same_shape = replace_frame(tree, frame);
	for (int i = 0; i < frame->node_count || i == 0; i++)
		tree->prepared[i] = (struct prepared){0};
	if (frame->node_count > 0)
		prepare_child(&preparation, 0, (struct placement){setup->viewport});
	tree->vacated = (struct region){0};
	if (has_same_shape)
		find_vacated(tree);
	tree->piece_count = 0;
	list_pieces(tree, 0, (struct piece){0});

	preparation.report.damage = tree->vacated;
	if (!has_same_shape)
		region_add(&preparation.report.damage, setup->viewport);
	for (int i = 0; i < tree->piece_count; i++)
		region_add(&preparation.report.damage, tree->pieces[i].damage);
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
