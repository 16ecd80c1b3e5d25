#include "compose/reduce.h"

/* A scene on less of the canvas than this saves too little to be worth its blur. */
#define LEAST_SHARE 16
#define LEAST_SIDE 20

struct reducer {
	struct frame *to;
	const struct frame *from;
	int percent;
	int spare_nodes;
};

bool node_is_reducible(const struct frame *frame, const struct node *node)
{
	struct rect area = node->area, canvas = frame->nodes[0].area;
	/* Smoothing would bring in colours that a palette does not have. */
	return node->kind == NODE_SCENE && node->scene->scalable && !node->scene->palette &&
	       size_equal(node->scene->full_size, rect_size(area)) &&
	       min_int(area.width, area.height) >= LEAST_SIDE &&
	       area.width * area.height >= canvas.width * canvas.height / LEAST_SHARE;
}

/* A stack that is larger than what it holds is passed over, so that less is enlarged. */
static bool is_reducible_whole(const struct frame *frame, const struct node *node)
{
	bool filled = false;
	for (const struct node *part = node; part <= node + node->descendants; part++) {
		if (!outline_is_plain(part->outline))
			return false;
		if (part->kind != NODE_SCENE)
			continue;
		if (!node_is_reducible(frame, part))
			return false;
		filled |= size_equal(rect_size(part->area), rect_size(node->area));
	}
	return filled;
}

static int scaled(int length, int percent)
{
	return (length * percent + (length < 0 ? -50 : 50)) / 100;
}

static struct node *append(struct reducer *reducer, const struct node *node, int percent)
{
	struct node *copy = &reducer->to->nodes[reducer->to->node_count++];
	struct rect area = node->area;
	*copy = *node;
	copy->area = (struct rect){scaled(area.x, percent), scaled(area.y, percent),
	                           scaled(area.width, percent), scaled(area.height, percent)};
	copy->movement.x *= (float)percent / 100;
	copy->movement.y *= (float)percent / 100;
	if (node->kind == NODE_SCENE && node->scene->scalable)
		node->scene->size = percent < 100 ? rect_size(copy->area) : node->scene->full_size;
	return copy;
}

static void append_enlarged(struct reducer *reducer, const struct node *node)
{
	struct node enlarger = {NODE_ENLARGE,          node->area,  node->opacity,
	                        node->descendants + 1, node->moves, node->movement};
	struct node *child = append(reducer, &enlarger, 100) + 1;
	for (int i = 0; i <= node->descendants; i++)
		append(reducer, node + i, reducer->percent);
	child->area = rect_of_size(rect_size(child->area));
	child->opacity = UINT8_MAX;
	child->moves = false;
}

static void append_tree(struct reducer *reducer, const struct node *node)
{
	if (reducer->percent < 100 && reducer->spare_nodes > 0 &&
	    is_reducible_whole(reducer->from, node)) {
		reducer->spare_nodes--;
		append_enlarged(reducer, node);
		return;
	}
	struct node *copy = append(reducer, node, 100);
	for (const struct node *child = node + 1; child <= node + node->descendants;
	     child += child->descendants + 1)
		append_tree(reducer, child);
	copy->descendants = (int)(&reducer->to->nodes[reducer->to->node_count] - copy) - 1;
}

void frame_reduce(struct frame *reduced, const struct frame *frame, int percent)
{
	frame_copy_header(reduced, frame);
	reduced->node_count = 0;
	struct reducer reducer = {reduced, frame, percent, FRAME_MAX_NODES - frame->node_count};
	if (frame->node_count > 0)
		append_tree(&reducer, frame->nodes);
}
