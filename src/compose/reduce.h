#pragma once

#include "compose/frame.h"

/* Whether a node is a scene that frame_reduce would make smaller. */
bool node_is_reducible(const struct frame *frame, const struct node *node);

/*
 * Copies a frame, putting each part that is all effects and 3D under a NODE_ENLARGE at `percent`
 * of its size. It gives the scenes their sizes, which at 100 are the full ones.
 */
void frame_reduce(struct frame *reduced, const struct frame *frame, int percent);
