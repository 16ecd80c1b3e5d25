#include <strings.h>

#include "base/log.h"
#include "daemon/parts.h"

/* A device steers the display that it is tied to, or else all of them. */
static struct audience audience_of(const struct daemon *daemon, const char *connector)
{
	const struct roster *roster = &daemon->roster;
	for (int i = 0; connector && i < roster->count; i++) {
		if (strcasecmp(connector, roster->stations[i]->seen.display.panel.name) == 0)
			return (struct audience){&roster->stations[i], 1};
	}
	return roster_everyone(roster);
}

static void act(const struct daemon *daemon, struct audience audience, enum action action)
{
	if (action == ACTION_TOGGLE_PAUSE) {
		struct player_status status;
		player_get_status(screen_player(audience.stations[0]->screen), &status);
		action = status.paused ? ACTION_RESUME : ACTION_PAUSE;
	}
	int64_t limit_ns = daemon->show->system.resume_after_ns;
	for (int i = 0; i < audience.count; i++) {
		struct player *player = screen_player(audience.stations[i]->screen);
		if (action == ACTION_NEXT)
			player_next(player);
		else if (action == ACTION_PREVIOUS)
			player_previous(player);
		else if (action == ACTION_PAUSE)
			player_pause(player, limit_ns > 0 ? limit_ns : TIME_NEVER);
		else if (action == ACTION_RESUME)
			player_resume(player);
	}
}

static void on_key(void *context, const char *connector, int key_code)
{
	struct daemon *daemon = context;
	enum system_input allowed = daemon->show->system.input;
	if (allowed == SYSTEM_INPUT_NO)
		return;
	struct audience audience = audience_of(daemon, connector);
	bool bound = false;
	for (int i = 0; i < audience.count; i++)
		bound |= player_press_key(screen_player(audience.stations[i]->screen), key_code);
	if (!bound && allowed == SYSTEM_INPUT_YES)
		act(daemon, audience, action_for_key(key_code));
}

static void on_stroke(void *context, const char *connector, struct stroke stroke)
{
	struct daemon *daemon = context;
	struct audience audience = audience_of(daemon, connector);
	if (daemon->show->system.input == SYSTEM_INPUT_YES)
		act(daemon, audience, action_for_stroke(stroke, audience.stations[0]->seen.touch_rotation));
}

/* Whoever has the display has the keys: a desktop must never lose its keyboard to us. */
static bool has_a_display(const struct roster *roster)
{
	for (int i = 0; i < roster->count; i++) {
		const struct display_status *display = &roster->stations[i]->seen.display;
		if (display->method && display->state != DISPLAY_OBSTRUCTED)
			return true;
	}
	return false;
}

void visitors_update(struct daemon *daemon)
{
	bool wanted = daemon->options->output != OUTPUT_HEADLESS && has_a_display(&daemon->roster);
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
