#include <strings.h>

#include "base/log.h"
#include "daemon/daemon_private.h"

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
	targets_act(targets, action, limit_ns > 0 ? limit_ns : TIME_NEVER);
}

static void on_key(void *context, const char *connector, int key_code)
{
	struct daemon *daemon = context;
	enum system_input allowed = daemon->show->system.input;
	if (allowed == SYSTEM_INPUT_NO)
		return;
	struct targets targets = targets_of(daemon, connector);
	bool bound = false;
	for (int i = 0; i < targets.count; i++)
		bound |= player_press_key(screen_player(targets.heads[i]->screen), key_code);
	if (!bound && allowed == SYSTEM_INPUT_YES)
		act(daemon, targets, action_for_key(key_code));
}

static void on_stroke(void *context, const char *connector, struct stroke stroke)
{
	struct daemon *daemon = context;
	struct targets targets = targets_of(daemon, connector);
	if (daemon->show->system.input == SYSTEM_INPUT_YES)
		act(daemon, targets, action_for_stroke(stroke, targets.heads[0]->seen.touch_rotation));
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

	struct error error;
	struct input_listener listener = {on_key, on_stroke, daemon};
	if (wanted && !(daemon->input = input_create(daemon->loop, &listener, &error)))
		log_warning("%s", error.message);
}
