#include "base/log.h"
#include "daemon/parts.h"

static void act(const struct daemon *daemon, enum action action)
{
	struct player *player = screen_player(daemon->screen);
	if (action == ACTION_TOGGLE_PAUSE) {
		struct player_status status;
		player_get_status(player, &status);
		action = status.paused ? ACTION_RESUME : ACTION_PAUSE;
	}
	int64_t limit_ns = daemon->show->system.resume_after_ns;
	if (action == ACTION_NEXT)
		player_next(player);
	else if (action == ACTION_PREVIOUS)
		player_previous(player);
	else if (action == ACTION_PAUSE)
		player_pause(player, limit_ns > 0 ? limit_ns : TIME_NEVER);
	else if (action == ACTION_RESUME)
		player_resume(player);
}

static void on_key(void *context, int key_code)
{
	struct daemon *daemon = context;
	enum system_input allowed = daemon->show->system.input;
	if (allowed != SYSTEM_INPUT_NO && !player_press_key(screen_player(daemon->screen), key_code) &&
	    allowed == SYSTEM_INPUT_YES)
		act(daemon, action_for_key(key_code));
}

static void on_stroke(void *context, struct stroke stroke)
{
	struct daemon *daemon = context;
	if (daemon->show->system.input == SYSTEM_INPUT_YES)
		act(daemon, action_for_stroke(stroke, daemon->seen.touch_rotation));
}

void visitors_update(struct daemon *daemon)
{
	/* Whoever has the display has the keys: a desktop must never lose its keyboard to us. */
	const struct display_status *display = &daemon->seen.display;
	bool wanted = daemon->options->output != OUTPUT_HEADLESS && display->method &&
	              display->state != DISPLAY_OBSTRUCTED;
	if (wanted == daemon->input_wanted)
		return;
	daemon->input_wanted = wanted;
	input_destroy(daemon->input);
	daemon->input = NULL;

	struct error error;
	struct input_listener listener = {on_key, on_stroke, daemon};
	if (wanted && !(daemon->input = input_create(daemon->loop, &listener, &error)))
		log_warning("%s", error.message);
}
