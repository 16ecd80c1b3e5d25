#include <string.h>

#include "daemon/parts.h"

#define MESSAGE_MAX_SECONDS 1e9

/* A command is answered once a frame has taken account of it, so that `status` then agrees. */
enum stage {
	STAGE_NEW,
	STAGE_LOADING,
	STAGE_AWAITING_FRAME,
	STAGE_AWAITING_SCREENSHOT,
	STAGE_WATCHING,
};

static const char *text_member(const json_t *request, const char *name, struct error *error)
{
	const char *text = json_string_value(json_object_get(request, name));
	if (!text)
		error_set(error, "the request has no string \"%s\"", name);
	return text;
}

static bool show_message(struct player *player, const json_t *request, struct error *error)
{
	const char *text = text_member(request, "text", error);
	const json_t *limit = json_object_get(request, "seconds");
	double seconds = json_number_value(limit);
	if (limit && (seconds <= 0 || seconds > MESSAGE_MAX_SECONDS))
		return error_set(error, "\"seconds\" must be a number above 0");
	int64_t duration_ns = limit ? (int64_t)(seconds * NS_PER_S) : TIME_NEVER;
	return text && player_show_message(player, text, duration_ns, error);
}

static bool command_player(struct player *player, const char *command, const json_t *request,
                           struct error *error)
{
	if (strcmp(command, "show") == 0) {
		const char *slide = text_member(request, "slide", error);
		return slide && player_show_slide(player, slide, error);
	}
	if (strcmp(command, "message") == 0)
		return show_message(player, request, error);

	if (strcmp(command, "clear-message") == 0)
		player_clear_message(player);
	else if (strcmp(command, "next") == 0)
		player_next(player);
	else if (strcmp(command, "previous") == 0)
		player_previous(player);
	else if (strcmp(command, "pause") == 0)
		player_pause(player, TIME_NEVER);
	else if (strcmp(command, "resume") == 0)
		player_resume(player);
	else
		return error_set(error, "unknown command '%s'", command);
	return true;
}

static json_t *await(struct control_call *call, enum stage stage, uint64_t ticket)
{
	call->stage = stage;
	call->ticket = ticket;
	return NULL;
}

static json_t *watch(struct daemon *daemon, struct control_call *call)
{
	if (call->follows && call->ticket == daemon->updates)
		return NULL;
	call->follows = true;
	await(call, STAGE_WATCHING, daemon->updates);
	return status_describe(daemon);
}

static json_t *begin(struct daemon *daemon, struct control_call *call)
{
	struct error error;
	const char *command = text_member(call->request, "command", &error);
	if (!command)
		return control_error(error.message);
	if (strcmp(command, "status") == 0)
		return status_describe(daemon);
	if (strcmp(command, "watch") == 0)
		return watch(daemon, call);
	if (strcmp(command, "reload") == 0)
		return await(call, STAGE_LOADING, repertoire_reload(daemon->repertoire));
	if (!daemon->show)
		return control_error("the configuration is still being read");
	if (strcmp(command, "screenshot") == 0)
		return await(call, STAGE_AWAITING_SCREENSHOT, screen_take_ticket(daemon->screen, true));
	if (!command_player(screen_player(daemon->screen), command, call->request, &error))
		return control_error(error.message);
	return await(call, STAGE_AWAITING_FRAME, screen_take_ticket(daemon->screen, false));
}

static json_t *finish_loading(struct daemon *daemon, struct control_call *call)
{
	const struct repertoire_status *status = repertoire_status(daemon->repertoire);
	if (status->served_ticket < call->ticket)
		return NULL;
	if (*status->config_error.message)
		return control_error(status->config_error.message);
	return await(call, STAGE_AWAITING_FRAME, screen_take_ticket(daemon->screen, false));
}

static json_t *finish_screenshot(const struct screenshot *shot, struct control_call *call)
{
	if (shot->ticket < call->ticket)
		return NULL;
	if (shot->fd < 0)
		return control_error(shot->error.message);
	call->reply_fd = shot->fd;
	return json_pack("{s:i, s:i}", "width", shot->size.width, "height", shot->size.height);
}

json_t *commands_handle(void *context, struct control_call *call)
{
	struct daemon *daemon = context;
	switch (call->stage) {
	case STAGE_NEW:
		return begin(daemon, call);
	case STAGE_LOADING:
		return finish_loading(daemon, call);
	case STAGE_AWAITING_FRAME:
		return daemon->seen.served_ticket >= call->ticket ? json_object() : NULL;
	case STAGE_WATCHING:
		return watch(daemon, call);
	default:
		return finish_screenshot(&daemon->screenshot, call);
	}
}
