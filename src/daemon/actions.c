#include "daemon/actions.h"

#include <linux/input-event-codes.h>
#include <math.h>

#include "base/time.h"

/* In fractions of the picture. */
#define SWIPE_DISTANCE 0.1
#define BACK_ZONE_WIDTH (1.0 / 3)
#define HOLD_NS (700 * NS_PER_MS)

enum action action_for_key(int key_code)
{
	switch (key_code) {
	case KEY_RIGHT:
	case KEY_DOWN:
	case KEY_PAGEDOWN:
	case KEY_NEXT:
	case KEY_NEXTSONG:
	case KEY_FORWARD:
	case KEY_FASTFORWARD:
	case KEY_CHANNELUP:
		return ACTION_NEXT;
	case KEY_LEFT:
	case KEY_UP:
	case KEY_PAGEUP:
	case KEY_PREVIOUS:
	case KEY_PREVIOUSSONG:
	case KEY_BACK:
	case KEY_REWIND:
	case KEY_CHANNELDOWN:
		return ACTION_PREVIOUS;
	case KEY_SPACE:
	case KEY_PLAYPAUSE:
	case KEY_PAUSE:
	case KEY_OK:
	case KEY_SELECT:
	/* A presenter's "blank the screen" button sends one of these two. */
	case KEY_B:
	case KEY_DOT:
		return ACTION_TOGGLE_PAUSE;
	case KEY_PAUSECD:
	case KEY_STOP:
	case KEY_STOPCD:
		return ACTION_PAUSE;
	case KEY_PLAY:
	case KEY_PLAYCD:
		return ACTION_RESUME;
	default:
		return ACTION_NONE;
	}
}

enum menu_key menu_key_for(int key_code)
{
	switch (key_code) {
	case KEY_LEFT:
		return MENU_LEFT;
	case KEY_RIGHT:
		return MENU_RIGHT;
	case KEY_UP:
		return MENU_UP;
	case KEY_DOWN:
		return MENU_DOWN;
	case KEY_TAB:
		return MENU_NEXT;
	case KEY_ENTER:
	case KEY_KPENTER:
	case KEY_SPACE:
	case KEY_OK:
	case KEY_SELECT:
		return MENU_CHOOSE;
	case KEY_ESC:
	case KEY_BACKSPACE:
	case KEY_BACK:
	case KEY_EXIT: /* a TV remote's Back, over CEC */
		return MENU_BACK;
	default:
		return MENU_NONE;
	}
}

bool stroke_is_swipe(struct stroke stroke)
{
	return fmax(fabs(stroke.to.x - stroke.from.x), fabs(stroke.to.y - stroke.from.y)) >=
	       SWIPE_DISTANCE;
}

struct touch_point touch_on_picture(struct touch_point point, enum rotation rotation)
{
	for (int quarter = 0; quarter < (int)rotation; quarter++)
		point = (struct touch_point){point.y, 1 - point.x};
	return point;
}

enum action action_for_stroke(struct stroke stroke, enum rotation rotation)
{
	struct touch_point from = touch_on_picture(stroke.from, rotation);
	struct touch_point to = touch_on_picture(stroke.to, rotation);
	double across = fabs(to.x - from.x), down = fabs(to.y - from.y);
	if (across >= SWIPE_DISTANCE && across > down)
		return to.x < from.x ? ACTION_NEXT : ACTION_PREVIOUS;
	if (down >= SWIPE_DISTANCE)
		return ACTION_NONE;
	if (stroke.duration_ns >= HOLD_NS)
		return ACTION_TOGGLE_PAUSE;
	return from.x < BACK_ZONE_WIDTH ? ACTION_PREVIOUS : ACTION_NEXT;
}
