#include <math.h>
#include <strings.h>

#include "base/log.h"
#include "daemon/daemon_private.h"

/* A touch this soon after a button's is the second of a double tap, and not meant for its slide. */
#define DOUBLE_TAP_NS (300 * NS_PER_MS)

/* A device steers the display that it is tied to, or else all of them. */
static struct targets targets_of(const struct daemon *daemon, const char *connector)
{
	const struct head_list *heads = &daemon->heads;
	for (int i = 0; connector && i < heads->count; i++) {
		if (strcasecmp(connector, heads->items[i]->seen.display.panel.name) == 0)
			return (struct targets){&heads->items[i], 1};
	}
	return head_list_all(heads);
}

static void act(const struct daemon *daemon, struct targets targets, enum action action)
{
	int64_t limit_ns = daemon->show->system.resume_after_ns;
	if (daemon->show->system.input == SYSTEM_INPUT_YES)
		targets_act(targets, action, limit_ns > 0 ? limit_ns : TIME_NEVER);
}

static bool allows_buttons(const struct daemon *daemon)
{
	enum system_input allowed = daemon->show->system.input;
	return allowed == SYSTEM_INPUT_YES || allowed == SYSTEM_INPUT_BUTTONS;
}

static void count_key(struct head *head, int change)
{
	head->keys_held = max_int(head->keys_held + change, 0);
	player_set_keys_held(screen_player(head->screen), head->keys_held);
}

static void on_key(void *context, const char *connector, int key_code, bool is_down)
{
	struct daemon *daemon = context;
	struct targets targets = targets_of(daemon, connector);
	enum menu_key menu_key = allows_buttons(daemon) ? menu_key_for(key_code) : MENU_NONE;
	bool is_seen = false, is_used = false;
	for (int i = 0; i < targets.count; i++) {
		struct player *player = screen_player(targets.heads[i]->screen);
		bool sees = is_down && player_note_visitor(player);
		count_key(targets.heads[i], is_down ? 1 : -1);
		is_seen |= sees;
		if (is_down && daemon->show->system.input != SYSTEM_INPUT_NO)
			is_used |= player_press_key(player, key_code) ||
			           (sees && menu_key != MENU_NONE &&
			            player_press_menu_key(player, menu_key) != INPUT_UNUSED);
	}
	if (is_seen && !is_used)
		act(daemon, targets, action_for_key(key_code));
}

/* `at` is on the viewport. */
static enum input_use touch(const struct daemon *daemon, struct head *head, enum touch_phase phase,
                            struct touch_point at, struct rect viewport)
{
	struct player *player = screen_player(head->screen);
	bool sees = player_note_visitor(player);
	if (phase == TOUCH_DOWN)
		head->heeds_finger = sees && allows_buttons(daemon);
	if (!head->heeds_finger)
		return INPUT_USED;
	return player_touch(
		player, phase, viewport.x + clamp_int((int)(at.x * viewport.width), 0, viewport.width - 1),
		viewport.y + clamp_int((int)(at.y * viewport.height), 0, viewport.height - 1));
}

/* The margin lies evenly around the viewport. */
static struct touch_point on_viewport(struct touch_point on_panel,
                                      const struct screen_status *screen)
{
	struct touch_point point = touch_on_picture(on_panel, screen->touch_rotation);
	struct size whole = size_rotated(screen->layout.panel, screen->layout.rotation);
	struct rect viewport = screen->layout.viewport;
	return (struct touch_point){0.5 + (point.x - 0.5) * whole.width / viewport.width,
	                            0.5 + (point.y - 0.5) * whole.height / viewport.height};
}

static void on_touch(void *context, const char *connector, enum touch_phase phase,
                     struct stroke stroke)
{
	struct daemon *daemon = context;
	if (phase == TOUCH_DOWN && monotonic_ns() < daemon->ignores_touch_until_ns)
		return;
	struct targets targets = targets_of(daemon, connector);
	enum input_use use = INPUT_UNUSED;
	for (int i = 0; i < targets.count; i++) {
		struct screen_status screen;
		screen_get_status(targets.heads[i]->screen, &screen);
		if (rect_empty(screen.layout.viewport))
			return;
		enum input_use own = touch(daemon, targets.heads[i], phase, on_viewport(stroke.to, &screen),
		                           screen.layout.viewport);
		use = own > use ? own : use;
	}
	if (use == INPUT_CHOSE)
		daemon->ignores_touch_until_ns = monotonic_ns() + DOUBLE_TAP_NS;
	else if (use == INPUT_UNUSED || (use == INPUT_MAY_SWIPE && stroke_is_swipe(stroke)))
		act(daemon, targets, action_for_stroke(stroke, targets.heads[0]->seen.touch_rotation));
}

static bool tap_point(const struct head *head, const struct length place[static 2],
                      struct touch_point *at, struct rect *viewport, struct error *error)
{
	struct screen_status screen;
	screen_get_status(head->screen, &screen);
	*viewport = screen.layout.viewport;
	if (rect_empty(*viewport))
		return error_set(error, "there is no picture yet");
	/* A little further, so that rounding cannot reach the pixel before. */
	*at =
		(struct touch_point){(length_pixels(place[0], viewport->width) + 0.01) / viewport->width,
	                         (length_pixels(place[1], viewport->height) + 0.01) / viewport->height};
	return (at->x >= 0 && at->x <= 1.001 && at->y >= 0 && at->y <= 1.001) ||
	       error_set(error, "that lies outside the picture, which is %dx%d", viewport->width,
	                 viewport->height);
}

bool input_dispatch_tap(struct daemon *daemon, struct targets targets,
                        const struct length place[static 2], struct error *error)
{
	struct touch_point points[MAX_HEADS] = {0};
	struct rect viewports[MAX_HEADS];
	for (int i = 0; i < targets.count; i++) {
		if (!tap_point(targets.heads[i], place, &points[i], &viewports[i], error))
			return false;
	}
	bool is_used = false;
	for (int i = 0; i < targets.count; i++) {
		touch(daemon, targets.heads[i], TOUCH_DOWN, points[i], viewports[i]);
		is_used |=
			touch(daemon, targets.heads[i], TOUCH_UP, points[i], viewports[i]) != INPUT_UNUSED;
	}
	if (!is_used)
		act(daemon, targets, action_for_stroke((struct stroke){points[0], points[0]}, ROTATION_0));
	return true;
}

/* Whoever has the display has the keys: a desktop must never lose its keyboard to us. */
static bool has_a_display(const struct head_list *heads)
{
	for (int i = 0; i < heads->count; i++) {
		const struct display_status *display = &heads->items[i]->seen.display;
		if (display->method && display->state != DISPLAY_OBSTRUCTED)
			return true;
	}
	return false;
}

void input_dispatch_update(struct daemon *daemon)
{
	bool wanted = daemon->options->output != OUTPUT_HEADLESS && has_a_display(&daemon->heads);
	if (wanted == daemon->input_wanted)
		return;
	daemon->input_wanted = wanted;
	input_destroy(daemon->input);
	daemon->input = NULL;
	for (int i = 0; i < daemon->heads.count; i++)
		count_key(daemon->heads.items[i], -daemon->heads.items[i]->keys_held);

	struct error error;
	struct input_listener listener = {on_key, on_touch, daemon};
	if (wanted && !(daemon->input = input_create(daemon->loop, &listener, &error)))
		log_warning("%s", error.message);
}
