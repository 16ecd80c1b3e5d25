#include "compose/split.h"

/* The part of `source` that falls on `part`, when it is stretched over `whole`. */
static struct rect crop(struct rect source, struct rect whole, struct rect part)
{
	part = rect_moved(part, -whole.x, -whole.y);
	int left = (part.x * source.width + whole.width / 2) / whole.width;
	int top = (part.y * source.height + whole.height / 2) / whole.height;
	int right = (rect_right(part) * source.width + whole.width / 2) / whole.width;
	int bottom = (rect_bottom(part) * source.height + whole.height / 2) / whole.height;
	return (struct rect){source.x + left, source.y + top, right - left, bottom - top};
}

/* Its source is empty if the piece cannot go on a plane. */
static struct split lift(const struct tree *tree, const struct piece *piece, bool with_video)
{
	const struct node *node = &tree->frame.nodes[piece->node];
	struct split split = {piece->node, .changed = !rect_empty(piece->damage)};
	struct rect source, whole;
	if (piece->altered)
		return split;
	if (node->kind == NODE_ENLARGE && tree->prepared[piece->node].opaque) {
		source = node[1].area;
		whole = rect_of_size(rect_size(node->area));
	} else if (node->kind == NODE_SCENE && node->scene->report.offer.frame && with_video) {
		const struct plane_offer *offer = &node->scene->report.offer;
		split.video = offer->frame;
		split.cover = rect_intersection(rect_moved(plane_offer_cover(offer), piece->x, piece->y),
		                                piece->bounds);
		source = offer->source;
		whole = offer->area;
	} else {
		return split;
	}
	whole = rect_moved(whole, piece->x, piece->y);
	split.hole = rect_intersection(whole, piece->bounds);
	if (!rect_empty(split.hole))
		split.source = crop(source, whole, split.hole);
	return split;
}

/* Fetching a decoder's frame costs more than any enlarging. */
static bool saves_more(const struct split *a, const struct split *b)
{
	if (!a->video != !b->video)
		return a->video;
	return a->hole.width * a->hole.height > b->hole.width * b->hole.height;
}

static void gather_rest(const struct tree *tree, const struct piece *lifted, struct split *split)
{
	struct rect hidden = tree->prepared[split->node].opaque ? lifted->bounds : split->hole;
	split->overlay = split->cover;
	split->damage = tree->vacated;
	if (split->video && !rect_equal(lifted->bounds, split->hole) &&
	    tree->frame.nodes[split->node].scene->background & ~COLOR_BLACK)
		split->overlay = lifted->bounds;

	for (const struct piece *piece = tree->pieces; piece < tree->pieces + tree->piece_count;
	     piece++) {
		if (piece > lifted || (piece < lifted && !rect_contains(hidden, piece->bounds)))
			split->overlay = rect_union(split->overlay, piece->bounds);
		if (piece > lifted || (piece < lifted && !rect_contains(hidden, piece->damage)))
			region_add(&split->damage, piece->damage);
	}
}

bool split_find(const struct tree *tree, bool with_video, struct split *split)
{
	const struct piece *lifted = NULL;
	for (int i = 0; i < tree->piece_count; i++) {
		struct split candidate = lift(tree, &tree->pieces[i], with_video);
		if (!rect_empty(candidate.source) && (!lifted || saves_more(&candidate, split))) {
			*split = candidate;
			lifted = &tree->pieces[i];
		}
	}
	if (lifted)
		gather_rest(tree, lifted, split);
	return lifted;
}

void split_set_hole(struct tree *tree, const struct split *split, bool open)
{
	struct rect hole = open ? split->hole : (struct rect){0};
	for (int i = 0; i <= split->node; i++) {
		if (next_sibling(&tree->frame, i) <= split->node)
			continue;
		struct rect area = tree->frame.nodes[i].area;
		tree->prepared[i].hole = hole = rect_moved(hole, -area.x, -area.y);
	}
}
