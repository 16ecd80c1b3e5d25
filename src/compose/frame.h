#pragma once

#include "scenes/scene.h"
#include "scenes/transition.h"

#define FRAME_MAX_NODES 256

enum node_kind {
	NODE_SCENE,
	NODE_STACK,      /* its children, later ones on top */
	NODE_TRANSITION, /* from its first child to its second, both as large as itself */
	NODE_ENLARGE,    /* its one child, stretched over it; the compositor adds these itself */
};

struct node {
	enum node_kind kind;
	struct rect area; /* in the parent's, which clips it; a scene's canvas is this large */
	uint8_t opacity;
	int descendants; /* how many of the nodes that follow lie under this one */

	/* Only a stack's child may move. node_move sets these. */
	bool moves;
	struct movement movement; /* its opacity is part of the node's */

	/* NODE_SCENE. A scene appears at most once in a frame. */
	struct scene *scene;
	int64_t time_ns;
	struct hand_turn turn;

	/* NODE_TRANSITION */
	const struct transition_config *transition;
	float progress; /* from 0 to 1, evenly in time */
	uint32_t seed;  /* the same all through one transition; `random` chooses by it */

	/* NODE_STACK */
	struct outline outline;
	const struct layer *button; /* the one that it shows, if any; for the player alone */
};

/*
 * All that decides a frame's pixels: a tree, listed parents first, whose root covers the canvas
 * and lies on black. Its scenes must stay alive for as long as it may be drawn.
 */
struct frame {
	int64_t wall_ns;
	bool wall_trusted;
	const char *connector; /* as for a scene_frame; it need last only until the frame is prepared */
	int node_count;
	struct node nodes[FRAME_MAX_NODES]; /* last, for frame_copy_header */
};

/* All but the nodes, most of which are unused. */
static inline void frame_copy_header(struct frame *to, const struct frame *from)
{
	memcpy(to, from, offsetof(struct frame, nodes));
}

/* For a layer's or a caption's node, once its own opacity is set. */
static inline void node_move(struct node *node, struct movement movement)
{
	node->opacity = (uint8_t)lroundf((float)node->opacity * movement.opacity);
	node->moves = true;
	node->movement = movement;
}

static inline bool frame_has_transition(const struct frame *frame)
{
	for (int i = 0; i < frame->node_count; i++) {
		if (frame->nodes[i].kind == NODE_TRANSITION)
			return true;
	}
	return false;
}
