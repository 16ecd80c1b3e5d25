#include "player/interaction.h"

#include <stdlib.h>

#include "base/maths.h"
#include "player/button_marks.h"

/* A finger that has moved less than this share of the canvas's shorter side has stood still. */
#define SLOP 0.025f
/* The quickest tap shows for this long. */
#define PRESS_NS (150 * NS_PER_MS)
#define FOCUS_NS (60 * NS_PER_S)

/* For a drag as long as the canvas's shorter side. */
#define DRAG_DEGREES 220
#define MAX_PITCH_DEGREES 60
#define TURN_RESTS_NS (1000 * NS_PER_MS)
#define TURN_RETURNS_NS (1500 * NS_PER_MS)

static float share_of_canvas(const struct interaction *self, int pixels)
{
	return (float)pixels / (float)max_int(size_shorter_side(self->canvas), 1);
}

static void put_down(struct interaction *self, int x, int y)
{
	const struct hotspot *spot = hotspot_at(&self->hotspots, x, y);
	self->finger =
		(struct finger){true, false, x, y, spot ? spot->button : NULL, spot && spot->scene_serial};
	self->shows_focus = false;
	if (!self->finger.drags)
		return;
	struct drag *drag = &self->drag;
	struct hand_turn turn =
		drag->scene_serial == spot->scene_serial ? drag->shown : (struct hand_turn){0};
	*drag = (struct drag){spot->scene_serial, turn, turn, turn, TIME_NEVER};
}

static void move(struct interaction *self, int x, int y)
{
	struct finger *finger = &self->finger;
	float across = share_of_canvas(self, x - finger->start_x);
	float down = share_of_canvas(self, y - finger->start_y);
	finger->has_moved |= distance(across, down) > SLOP;
	if (finger->drags) {
		struct hand_turn start = self->drag.start;
		self->drag.held =
			(struct hand_turn){remainderf(start.yaw_degrees - DRAG_DEGREES * across, 360),
		                       clamp_float(start.pitch_degrees - DRAG_DEGREES * down,
		                                   -MAX_PITCH_DEGREES, MAX_PITCH_DEGREES)};
	}
	/* A button may move from under a finger that stays, but a finger that slides off lets go. */
	const struct hotspot *spot = hotspot_at(&self->hotspots, x, y);
	bool presses = !finger->has_moved || (spot && spot->button == finger->button);
	self->pressed = presses ? finger->button : NULL;
	self->pressed_until_ns = TIME_NEVER;
}

static enum input_use lift(struct interaction *self, bool cancelled, struct tap *tap)
{
	struct finger finger = self->finger;
	const struct hotspot *spot = hotspot_of(&self->hotspots, self->pressed);
	self->finger = (struct finger){0};
	self->pressed_until_ns = 0;
	if (finger.drags)
		self->drag.released_ns = 0;
	if (spot && !cancelled)
		*tap = spot->button->tap;
	if (cancelled || spot || (finger.drags && finger.has_moved))
		return spot && !cancelled ? INPUT_CHOSE : INPUT_USED;
	return !self->is_menu ? INPUT_UNUSED : self->is_gallery ? INPUT_MAY_SWIPE : INPUT_USED;
}

enum input_use interaction_touch(struct interaction *self, enum touch_phase phase, int x, int y,
                                 struct tap *tap)
{
	if (phase == TOUCH_DOWN)
		put_down(self, x, y);
	if (!self->finger.is_down)
		return INPUT_USED;
	move(self, x, y);
	return phase == TOUCH_UP || phase == TOUCH_CANCEL ? lift(self, phase == TOUCH_CANCEL, tap)
	                                                  : INPUT_USED;
}

static enum input_use move_focus(struct interaction *self, const struct hotspot *from,
                                 enum menu_key key)
{
	int across = (key == MENU_RIGHT) - (key == MENU_LEFT);
	int down = (key == MENU_DOWN) - (key == MENU_UP);
	const struct hotspot *to = from ? hotspot_beside(&self->hotspots, from, across, down) : NULL;
	if (!to && across && self->is_gallery)
		return INPUT_UNUSED;
	/* So that two keys reach every button, as on a presenter. */
	if (!to)
		to = hotspot_in_order(&self->hotspots, from, across + down < 0 ? -1 : 1);
	self->focus = to ? to->button : NULL;
	self->shows_focus = self->focus_moved = true;
	return INPUT_USED;
}

enum input_use interaction_key(struct interaction *self, enum menu_key key, struct tap *tap)
{
	if (key == MENU_BACK) {
		*tap = (struct tap){.goes_back = true};
		return INPUT_CHOSE;
	}
	if (!self->is_menu)
		return INPUT_UNUSED;
	const struct hotspot *spot =
		self->shows_focus ? hotspot_of(&self->hotspots, self->focus) : NULL;
	if (key != MENU_CHOOSE)
		return move_focus(self, spot, key);

	const struct hotspot *first = hotspot_in_order(&self->hotspots, NULL, 1);
	if (!spot && first && hotspot_in_order(&self->hotspots, first, 1) == first)
		spot = first;
	if (!spot)
		return move_focus(self, NULL, MENU_NEXT);
	self->pressed = self->focus = spot->button;
	self->pressed_until_ns = self->focus_until_ns = 0;
	self->shows_focus = true;
	*tap = spot->button->tap;
	return INPUT_CHOSE;
}

bool interaction_is_busy(const struct interaction *self)
{
	return self->focus_moved || (self->finger.drags && self->finger.has_moved);
}

/* On a new slide, it goes to the button that leads to the slide before, or else to the first. */
static void keep_focus(struct interaction *self, const struct button_list *buttons)
{
	const struct layer *choice = buttons->count > 0 ? buttons->items[0] : NULL;
	for (int i = 0; i < buttons->count; i++) {
		if (buttons->items[i] == self->focus)
			return;
		if (self->slide_before && buttons->items[i]->tap.slide == self->slide_before)
			choice = buttons->items[i];
	}
	self->focus = choice;
}

static void show_focus(struct interaction *self, struct frame *frame, int64_t now_ns)
{
	if (self->focus_moved || self->focus_until_ns == 0)
		self->focus_until_ns = now_ns + FOCUS_NS;
	self->focus_moved = false;
	self->shows_focus &= now_ns < self->focus_until_ns;
	if (self->shows_focus && self->focus)
		mark_focus(frame, self->focus);
}

static void show_press(struct interaction *self, struct frame *frame, int64_t now_ns,
                       int64_t *next_ns)
{
	if (self->pressed_until_ns == 0)
		self->pressed_until_ns = now_ns + PRESS_NS;
	if (now_ns >= self->pressed_until_ns)
		self->pressed = NULL;
	if (!self->pressed)
		return;
	mark_press(frame, self->pressed);
	*next_ns = min_int64(*next_ns, self->pressed_until_ns);
}

static void show_turn(struct drag *drag, struct frame *frame, int64_t now_ns, int64_t *next_ns)
{
	if (drag->released_ns == 0)
		drag->released_ns = now_ns;
	float left = 1;
	if (drag->scene_serial && drag->released_ns != TIME_NEVER) {
		int64_t returns_ns = drag->released_ns + TURN_RESTS_NS;
		left = smoothstep((float)TURN_RETURNS_NS, 0, (float)(now_ns - returns_ns));
		if (now_ns >= returns_ns + TURN_RETURNS_NS)
			*drag = (struct drag){0};
		else
			*next_ns = min_int64(*next_ns, max_int64(returns_ns, now_ns));
	}
	drag->shown =
		(struct hand_turn){drag->held.yaw_degrees * left, drag->held.pitch_degrees * left};
	for (int i = 0; i < frame->node_count && drag->scene_serial; i++) {
		struct node *node = &frame->nodes[i];
		if (node->kind == NODE_SCENE && node->scene->serial == drag->scene_serial)
			node->turn = drag->shown;
	}
}

void interaction_apply(struct interaction *self, const struct timeline *timeline,
                       struct frame *frame, int64_t now_ns, int64_t *next_ns)
{
	if (!timeline) {
		*self = (struct interaction){0};
		return;
	}
	const struct cursor *cursor = &timeline->screen->current->cursor;
	if (cursor->slide != self->slide) {
		self->slide_before = self->slide;
		self->slide = cursor->slide;
	}
	struct button_list buttons;
	buttons_find(timeline, &buttons);
	hotspots_find(&self->hotspots, frame, &buttons);
	self->canvas = rect_size(timeline->screen->area);
	self->is_menu = buttons.count > 0;
	self->is_gallery = cursor->listing && cursor->listing->count > 1;

	keep_focus(self, &buttons);
	show_press(self, frame, now_ns, next_ns);
	show_focus(self, frame, now_ns);
	show_turn(&self->drag, frame, now_ns, next_ns);
}
