#include "daemon/command_table.h"
#include "daemon/daemon_private.h"
#include "daemon/message_styles.h"

#define NUMBER_BYTES 32

/* A command is answered once a frame has taken account of it, so that `status` then agrees. */
enum stage {
	STAGE_NEW,
	STAGE_LOADING,
	STAGE_AWAITING_FRAME,
	STAGE_AWAITING_SCREENSHOT,
	STAGE_WATCHING,
};

static const char *text_of(const struct control_call *call, const char *member)
{
	return member_text(call->request, member);
}

/* A MEMBER_AMOUNT, as it would be typed. */
static const char *amount_of(const struct control_call *call, const char *member,
                             char number[static NUMBER_BYTES])
{
	snprintf(number, NUMBER_BYTES, "%g", json_number_value(json_object_get(call->request, member)));
	return text_of(call, member) ? text_of(call, member) : number;
}

/* NULL if the command is for all. */
static const char *display_of(const struct control_call *call, struct targets targets)
{
	return text_of(call, "display") ? head_name(targets.heads[0]) : NULL;
}

static json_t *await(struct control_call *call, enum stage stage, uint64_t ticket)
{
	call->stage = stage;
	call->ticket = ticket;
	return NULL;
}

static json_t *await_frame(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	if (call->is_overdue)
		return json_object();
	daemon->heads.ticket++;
	for (int i = 0; i < targets.count; i++)
		screen_give_ticket(targets.heads[i]->screen, daemon->heads.ticket, false);
	return await(call, STAGE_AWAITING_FRAME, daemon->heads.ticket);
}

/* Each of these has a request that the table has checked. It fails before it changes anything. */
typedef json_t *command_handler(struct daemon *daemon, struct targets targets,
                                struct control_call *call);

static json_t *status(struct daemon *daemon, struct targets targets,
                      UNUSED struct control_call *call)
{
	return status_describe(daemon, targets.heads[0]);
}

static json_t *watch(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	if (call->follows && call->ticket == daemon->updates)
		return NULL;
	call->follows = true;
	await(call, STAGE_WATCHING, daemon->updates);
	return status(daemon, targets, call);
}

static json_t *reload(struct daemon *daemon, UNUSED struct targets targets,
                      struct control_call *call)
{
	return await(call, STAGE_LOADING, config_manager_reload(daemon->config));
}

static json_t *show(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	struct error error;
	if (!show_find_slide(daemon->show, text_of(call, "slide"), &error))
		return control_error(error.message);
	for (int i = 0; i < targets.count; i++)
		player_show_slide(screen_player(targets.heads[i]->screen), text_of(call, "slide"));
	return await_frame(daemon, targets, call);
}

static json_t *tap(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	static const struct key any_length;
	struct error error;
	char number[NUMBER_BYTES];
	struct length place[2];
	return key_length.parse(&any_length, amount_of(call, "x", number), NULL, &place[0], &error) &&
	               key_length.parse(&any_length, amount_of(call, "y", number), NULL, &place[1],
	                                &error) &&
	               input_dispatch_tap(daemon, targets, place, &error)
	           ? await_frame(daemon, targets, call)
	           : control_error(error.message);
}

static json_t *set_message(struct daemon *daemon, struct targets targets, struct control_call *call,
                           const char *text, int64_t duration_ns)
{
	struct error error;
	enum message_style style;
	return message_style_parse(text_of(call, "style"), &style, &error) &&
	               messages_set(&daemon->messages, display_of(call, targets), text, style,
	                            duration_ns, &error)
	           ? await_frame(daemon, targets, call)
	           : control_error(error.message);
}

static json_t *message(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	const json_t *seconds = json_object_get(call->request, "seconds");
	return set_message(daemon, targets, call, text_of(call, "text"),
	                   seconds ? (int64_t)(json_number_value(seconds) * NS_PER_S) : TIME_NEVER);
}

static json_t *clear_message(struct daemon *daemon, struct targets targets,
                             struct control_call *call)
{
	return set_message(daemon, targets, call, NULL, TIME_NEVER);
}

static json_t *set_override(struct daemon *daemon, struct targets targets,
                            struct control_call *call, const char *value)
{
	struct error error;
	return overrides_set(&daemon->overrides, display_of(call, targets), text_of(call, "command"),
	                     value, &error)
	           ? await_frame(daemon, targets, call)
	           : control_error(error.message);
}

static json_t *screen(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	return set_override(daemon, targets, call, text_of(call, "state"));
}

static json_t *brightness(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	char number[NUMBER_BYTES];
	return set_override(daemon, targets, call, amount_of(call, "level", number));
}

static json_t *screenshot(struct daemon *daemon, struct targets targets, struct control_call *call)
{
	struct head *head = targets.heads[0];
	head->screenshot_ticket = ++daemon->heads.ticket;
	screen_give_ticket(head->screen, head->screenshot_ticket, true);
	return await(call, STAGE_AWAITING_SCREENSHOT, head->screenshot_ticket);
}

static json_t *invite(struct daemon *daemon, UNUSED struct targets targets,
                      struct control_call *call)
{
	struct error error;
	struct invitation invitation;
	return invitation_set(&invitation, text_of(call, "text"), text_of(call, "address"), &error) &&
	               config_manager_invite(daemon->config, &invitation, &error)
	           ? json_object()
	           : control_error(error.message);
}

/* A command has a handler, or else is one of the actions that keys have too. */
static const struct {
	command_handler *handler;
	enum action action;
	bool needs_no_show;
} handlers[COMMAND_COUNT] = {
	[COMMAND_STATUS] = {status, .needs_no_show = true},
	[COMMAND_WATCH] = {watch, .needs_no_show = true},
	[COMMAND_RELOAD] = {reload, .needs_no_show = true},
	[COMMAND_NEXT] = {.action = ACTION_NEXT},
	[COMMAND_PREVIOUS] = {.action = ACTION_PREVIOUS},
	[COMMAND_PAUSE] = {.action = ACTION_PAUSE},
	[COMMAND_RESUME] = {.action = ACTION_RESUME},
	[COMMAND_SHOW] = {show},
	[COMMAND_TAP] = {tap},
	[COMMAND_MESSAGE] = {message},
	[COMMAND_CLEAR_MESSAGE] = {clear_message},
	[COMMAND_SCREEN] = {screen},
	[COMMAND_BRIGHTNESS] = {brightness},
	[COMMAND_SCREENSHOT] = {screenshot},
	[COMMAND_INVITE] = {invite, .needs_no_show = true},
};

static json_t *begin(struct daemon *daemon, enum command_id id, struct targets targets,
                     struct control_call *call)
{
	if (!daemon->show && !handlers[id].needs_no_show)
		return control_error("the show file is still being read");
	if (handlers[id].handler)
		return handlers[id].handler(daemon, targets, call);
	targets_act(targets, handlers[id].action, TIME_NEVER);
	return await_frame(daemon, targets, call);
}

static json_t *finish_loading(struct daemon *daemon, struct targets targets,
                              struct control_call *call)
{
	const struct config_status *config = config_manager_status(daemon->config);
	if (config->served_ticket >= call->ticket)
		return *config->config_error.message ? control_error(config->config_error.message)
		                                     : await_frame(daemon, targets, call);
	if (!call->is_overdue)
		return NULL;
	config_manager_withdraw(daemon->config, call->ticket);
	return control_error("the show file could not be read in time; the show goes on unchanged");
}

/* The command has been carried out, so a screen or a disk that is slow does not make it fail. */
static json_t *finish_frame(struct daemon *daemon, struct targets targets,
                            const struct control_call *call)
{
	bool done = state_list_update(&daemon->messages.file);
	done &= state_list_update(&daemon->overrides.file);
	for (int i = 0; i < targets.count; i++)
		done &= targets.heads[i]->seen.served_ticket >= call->ticket;
	return done || call->is_overdue ? json_object() : NULL;
}

static json_t *finish_screenshot(struct daemon *daemon, struct targets targets,
                                 struct control_call *call)
{
	const struct screenshot *shot = &targets.heads[0]->screenshot;
	if (call->is_overdue)
		return control_error("the screen has not drawn a frame in time");
	/* A reload has put another head in the place of the one that was asked. */
	if (targets.heads[0]->screenshot_ticket < call->ticket)
		return screenshot(daemon, targets, call);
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
	struct error error;
	enum command_id id;
	if (!command_identify(call->request, 0, &id, &error))
		return control_error(error.message);
	const char *display = text_of(call, "display");
	struct targets targets =
		display ? head_list_find(&daemon->heads, display, &error) : head_list_all(&daemon->heads);
	/* A command that was carried out has not failed because a reload then took its display. */
	if (targets.count == 0 && call->stage != STAGE_LOADING && call->stage != STAGE_AWAITING_FRAME) {
		call->follows = false;
		return control_error(error.message);
	}
	switch (call->stage) {
	case STAGE_NEW:
		return begin(daemon, id, targets, call);
	case STAGE_LOADING:
		return finish_loading(daemon, targets, call);
	case STAGE_AWAITING_FRAME:
		return finish_frame(daemon, targets, call);
	case STAGE_WATCHING:
		return watch(daemon, targets, call);
	default:
		return finish_screenshot(daemon, targets, call);
	}
}
