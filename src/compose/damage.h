#pragma once

/* What has changed from one of a tree's frames to the next. */

#include "compose/tree.h"

/*
 * Before preparing: takes in the frame, and returns whether it has the shape of the last, wherever
 * its nodes lie. A scene that takes another's place counts as having moved, and so costs only that
 * place.
 */
bool damage_take_frame(struct tree *tree, const struct frame *frame);

/* After preparing: lists the tree's pieces, and returns what must be drawn again on the canvas. */
struct region damage_find(struct tree *tree, bool has_same_shape, struct rect viewport);
