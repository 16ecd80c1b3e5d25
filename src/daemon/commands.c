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

static json_t *await_frame(struct roster *roster, struct audience audience,
                           struct control_call *call)
{
	roster->ticket++;
	for (int i = 0; i < audience.count; i++)
		screen_give_ticket(audience.stations[i]->screen, roster->ticket, false);
	return await(call, STAGE_AWAITING_FRAME, roster->ticket);
}

static json_t *await_screenshot(struct roster *roster, struct station *station,
                                struct control_call *call)
{
	station->screenshot_ticket = ++roster->ticket;
	screen_give_ticket(station->screen, roster->ticket, true);
	return await(call, STAGE_AWAITING_SCREENSHOT, roster->ticket);
}

static json_t *watch(struct daemon *daemon, const struct station *focus, struct control_call *call)
{
	if (call->follows && call->ticket == daemon->updates)
		return NULL;
	call->follows = true;
	await(call, STAGE_WATCHING, daemon->updates);
	return status_describe(daemon, focus);
}

static json_t *begin(struct daemon *daemon, struct audience audience, struct control_call *call)
{
	struct error error;
	const char *command = text_member(call->request, "command", &error);
	if (!command)
		return control_error(error.message);
	if (strcmp(command, "status") == 0)
		return status_describe(daemon, audience.stations[0]);
	if (strcmp(command, "watch") == 0)
		return watch(daemon, audience.stations[0], call);
	if (strcmp(command, "reload") == 0)
		return await(call, STAGE_LOADING, repertoire_reload(daemon->repertoire));
	if (!daemon->show)
		return control_error("the configuration is still being read");
	if (strcmp(command, "screenshot") == 0)
		return await_screenshot(&daemon->roster, audience.stations[0], call);

	/* One display that is not ready must not keep a message from the others. */
	bool obeyed = true;
	for (int i = 0; i < audience.count; i++)
		obeyed &= command_player(screen_player(audience.stations[i]->screen), command,
		                         call->request, &error);
	return obeyed ? await_frame(&daemon->roster, audience, call) : control_error(error.message);
}

static json_t *finish_loading(struct daemon *daemon, struct audience audience,
                              struct control_call *call)
{
	const struct repertoire_status *status = repertoire_status(daemon->repertoire);
	if (status->served_ticket < call->ticket)
		return NULL;
	if (*status->config_error.message)
		return control_error(status->config_error.message);
	return await_frame(&daemon->roster, audience, call);
}

static json_t *finish_frame(struct audience audience, const struct control_call *call)
{
	for (int i = 0; i < audience.count; i++) {
		if (audience.stations[i]->seen.served_ticket < call->ticket)
			return NULL;
	}
	return json_object();
}

static json_t *finish_screenshot(struct roster *roster, struct station *station,
                                 struct control_call *call)
{
	/* A reload has put another station in the place of the one that was asked. */
	if (station->screenshot_ticket < call->ticket)
		return await_screenshot(roster, station, call);
	const struct screenshot *shot = &station->screenshot;
	if (shot->ticket < call->ticket)
		return NULL;
	if (shot->fd < 0)
		return control_error(shot->error.message);
	call->reply_fd = shot->fd;
	return json_pack("{s:i, s:i}", "width", shot->size.width, "height", shot->size.height);
}

static struct audience find_audience(const struct daemon *daemon, const json_t *request,
                                     struct error *error)
{
	if (!json_object_get(request, "display"))
		return roster_everyone(&daemon->roster);
	const char *name = text_member(request, "display", error);
	return name ? roster_find(&daemon->roster, name, error) : (struct audience){0};
}

json_t *commands_handle(void *context, struct control_call *call)
{
	struct daemon *daemon = context;
	struct error error;
	struct audience audience = find_audience(daemon, call->request, &error);
	if (audience.count == 0) {
		call->follows = false;
		return control_error(error.message);
	}
	switch (call->stage) {
	case STAGE_NEW:
		return begin(daemon, audience, call);
	case STAGE_LOADING:
		return finish_loading(daemon, audience, call);
	case STAGE_AWAITING_FRAME:
		return finish_frame(audience, call);
	case STAGE_WATCHING:
		return watch(daemon, audience.stations[0], call);
	default:
		return finish_screenshot(&daemon->roster, audience.stations[0], call);
	}
}
