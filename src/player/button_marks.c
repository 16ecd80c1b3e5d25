#include "player/button_marks.h"

#include <string.h>

/* Lengths are shares of the canvas's shorter side. */
#define PRESS_DEPTH 0.012f
#define LEAST_PRESSED_SIZE 0.92f
#define RING_WIDTH 0.0065f

/* Premultiplied. A grey shows on white as well as on black. */
#define PRESS_COLOR 0x48303030u
#define RING_COLOR 0xffffffffu
#define RING_EDGE_COLOR 0xc0000000u

/* Lays an outline over a node, that moves with it and reaches `margin` further. */
static void add_outline(struct frame *frame, int index, int margin, int width, uint32_t color)
{
	if (frame->node_count == FRAME_MAX_NODES)
		return;
	struct node *node = &frame->nodes[index];
	int place = index + node->descendants + 1;
	for (int i = 0; i < index; i++)
		frame->nodes[i].descendants += i + frame->nodes[i].descendants >= index;
	memmove(&frame->nodes[place + 1], &frame->nodes[place],
	        (size_t)(frame->node_count++ - place) * sizeof(*node));

	struct rect area = node->area;
	struct node *added = &frame->nodes[place];
	*added = (struct node){
		NODE_STACK,
		{area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin},
		node->opacity,
		.moves = true,
		.movement = node->movement,
		.outline = {node->outline.radius > 0 ? node->outline.radius + margin : 0, width, color},
	};
}

/* Where a button fills its zone or the screen, a ring around it would not be seen. */
static int room_around(const struct frame *frame, int index)
{
	int parent = index - 1;
	while (parent + frame->nodes[parent].descendants < index)
		parent--;
	struct rect area = frame->nodes[index].area, whole = frame->nodes[parent].area;
	return min_int(min_int(area.x, whole.width - rect_right(area)),
	               min_int(area.y, whole.height - rect_bottom(area)));
}

static float unit_of(const struct frame *frame)
{
	return (float)size_shorter_side(rect_size(frame->nodes[0].area));
}

void mark_press(struct frame *frame, const struct layer *button)
{
	for (int i = 1; i < frame->node_count; i++) {
		struct node *node = &frame->nodes[i];
		if (node->button != button)
			continue;
		struct size size = rect_size(node->area);
		float side = (float)max_int(size.width, size.height);
		/* One that fills the screen would let the black behind it show. */
		if (room_around(frame, i) > 0)
			node->movement.magnify *=
				max_float(1 - 2 * PRESS_DEPTH * unit_of(frame) / side, LEAST_PRESSED_SIZE);
		add_outline(frame, i, 0, (size_shorter_side(size) + 1) / 2, PRESS_COLOR);
	}
}

void mark_focus(struct frame *frame, const struct layer *button)
{
	int width = max_int((int)lroundf(RING_WIDTH * unit_of(frame)), 1), edge = divide_up(width, 2);
	for (int i = 1; i < frame->node_count; i++) {
		if (frame->nodes[i].button != button)
			continue;
		int margin = clamp_int(room_around(frame, i), 0, width + 2 * edge);
		/* The later one comes to lie under the earlier. */
		add_outline(frame, i, margin - edge, width, RING_COLOR);
		add_outline(frame, i, margin, width + 2 * edge, RING_EDGE_COLOR);
	}
}
