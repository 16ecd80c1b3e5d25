#pragma once

#include "compose/tree.h"

/*
 * A prepared frame in two parts: one video or enlarged picture that a plane can scale, and all the
 * rest, which has a hole where that one lies. All is on the canvas but `source`.
 */
struct split {
	int node;
	struct dmabuf_frame *video; /* NULL if the node is a NODE_ENLARGE */
	struct rect source;         /* what shows of the video, or of the node's child */
	struct rect hole;
	bool changed; /* what lies in the hole, since the frame before */

	struct rect cover;    /* what the video itself puts over the hole */
	struct rect overlay;  /* outside it, the rest is clear or black */
	struct region damage; /* of the rest, given the same nodes in the frame before */
};

/* Returns false if nothing lends itself. */
bool split_find(const struct tree *tree, bool with_video, struct split *split);

/* Makes tree_draw leave the hole, or no longer. */
void split_set_hole(struct tree *tree, const struct split *split, bool open);
