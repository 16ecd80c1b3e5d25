#pragma once

#include "compose/bent.h"
#include "compose/compositor.h"
#include "compose/transform.h"
#include "pixel/enlargement.h"

/* What preparing a node found, in the node's own coordinates. */
struct prepared {
	struct rect bounds; /* all is clear outside; empty if the node is out of sight */
	bool opaque;        /* inside the bounds */
	struct rect damage;
	struct rect hole; /* left clear by all that lies under it; see split.h */
	struct transition transition;
	const struct bent *bent;
	struct bent_contents bent_contents;
	struct enlargement enlargement;

	/* The bounds and the damage as they lie in the parent. */
	struct rect placed_bounds, placed_damage;
	bool transformed;
	struct transform transform;
	bool opaque_but_for_outline;
};

/*
 * A node that is drawn as a whole, being no stack or being transformed or outlined, and that lies
 * under nothing but plain stacks. All is on the canvas.
 */
struct piece {
	int node;
	int x, y;
	struct rect bounds, damage;
	bool altered; /* faded or transformed, by itself or by a stack */
	bool moved;   /* since the frame before, in any way that a node can say */
};

/* A frame description that is ready to draw. */
struct tree {
	struct frame frame;
	uint64_t serials[FRAME_MAX_NODES]; /* of the scenes, which may be gone by the next frame */
	struct prepared prepared[FRAME_MAX_NODES];
	struct branch {
		const struct tree *tree;
		int node;
	} branches[FRAME_MAX_NODES]; /* what transitions fetch through */

	bool rearranged; /* its nodes are not those of the frame before */
	bool moved[FRAME_MAX_NODES];
	struct rect contents[FRAME_MAX_NODES]; /* that pops and wipes were last measured by */
	struct bent_contents bent_before[FRAME_MAX_NODES]; /* as the frame before left them */
	struct region vacated;                             /* where the nodes that have moved lay */
	int piece_count;
	struct piece pieces[FRAME_MAX_NODES]; /* those that may be seen, from the bottom up */
};

struct tree_setup {
	struct rect viewport;
	struct pool *pool;
	bool wait;
	struct scratch offscreen; /* for bent pictures; one that does not fit stays straight */
};

/* Replaces the tree's frame. The damage is in the canvas's coordinates. */
struct frame_report tree_prepare(struct tree *tree, const struct frame *frame,
                                 const struct tree_setup *setup);

/* Tells each video whether it is `node`, which a plane shows, or must be drawn. */
void tree_tell_videos(const struct tree *tree, int node);

/* Sets every pixel of a tile, in the node's own coordinates. */
void tree_draw(const struct tree *tree, int index, const struct tile *tile);
/* Whether tree_draw would leave that tile unread. */
bool tree_only_writes(const struct tree *tree, int node, struct rect area);
/* A `struct transition`'s fetch, whose context is a branch. */
struct surface tree_fetch_side(const void *context, enum side side, struct rect area,
                               struct scratch *scratch);

static inline int next_sibling(const struct frame *frame, int node)
{
	return node + 1 + frame->nodes[node].descendants;
}

/* Whether it hides all that lies under its bounds. */
static inline bool node_is_solid(const struct tree *tree, int node)
{
	const struct prepared *prepared = &tree->prepared[node];
	return prepared->opaque && !prepared->transformed && tree->frame.nodes[node].opacity == 255;
}

/* Where on its scene's canvas an offer's cover lies. */
static inline struct rect plane_offer_cover(const struct plane_offer *offer)
{
	struct rect area = {offer->cover_x, offer->cover_y, offer->cover.width, offer->cover.height};
	return offer->cover.pixels ? area : (struct rect){0};
}
