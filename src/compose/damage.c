#include "compose/damage.h"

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

bool damage_take_frame(struct tree *tree, const struct frame *frame)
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
	frame_copy_header(&tree->frame, frame);
	tree->rearranged = !same || replaced;
	return same;
}

struct region damage_find(struct tree *tree, bool has_same_shape, struct rect viewport)
{
	tree->vacated = (struct region){0};
	if (has_same_shape)
		find_vacated(tree);
	tree->piece_count = 0;
	list_pieces(tree, 0, (struct piece){0});

	struct region damage = tree->vacated;
	if (!has_same_shape)
		region_add(&damage, viewport);
	for (int i = 0; i < tree->piece_count; i++)
		region_add(&damage, tree->pieces[i].damage);
	return damage;
}
