#include "cli/control.h"

#include <stdlib.h>

#include "base/time.h"
#include "daemon/client.h"

json_t *control_ask(const struct control_options *options, json_t *request, int *received_fd,
                    struct error *error)
{
	if (!request) {
		error_no_memory(error);
		return NULL;
	}
	json_t *reply = NULL;
	if (options->display &&
	    json_object_set_new(request, "display", json_string(options->display)) != 0)
		error_set(error, "the display's name is not UTF-8");
	else
		reply = client_call(options->socket, request, received_fd, error);
	json_decref(request);
	return reply;
}

static int tell(const struct control_options *options, json_t *request)
{
	struct error error;
	json_t *reply = control_ask(options, request, NULL, &error);
	if (!reply)
		return cli_fail(&error);
	json_decref(reply);
	return EXIT_SUCCESS;
}

static const struct key socket_only[] = {OPTION_SOCKET, {0}};
static const struct key steering[] = {OPTION_ONE_DISPLAY, OPTION_SOCKET, {0}};

#define PLAIN_COMMAND(word, keys, text)                                \
	static int run_##word(const void *options, char **operands UNUSED) \
	{                                                                  \
		return tell(options, json_pack("{s:s}", "command", #word));    \
	}                                                                  \
	const struct command command_##word = {                            \
		#word, "", 0, 0, text, keys, sizeof(struct control_options), run_##word}

PLAIN_COMMAND(next, steering, "go to the next slide");
PLAIN_COMMAND(previous, steering, "go to the previous slide");
PLAIN_COMMAND(pause, steering, "hold the picture until 'resume'");
PLAIN_COMMAND(resume, steering, "go on after a pause");
PLAIN_COMMAND(reload, socket_only, "read the configuration again, and report the result");

static int run_show(const void *options, char **operands)
{
	json_t *slide = json_string(operands[0]);
	if (!slide)
		return cli_misuse("the slide's name is not UTF-8");
	return tell(options, json_pack("{s:s, s:o}", "command", "show", "slide", slide));
}

const struct command command_show = {
	.name = "show",
	.operands = "SLIDE",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "play one slide now, then go on",
	.options = steering,
	.options_size = sizeof(struct control_options),
	.run = run_show,
};

static int run_message(const void *given, char **operands)
{
	const struct control_options *options = given;
	bool timed = options->duration_ns != KEY_UNSET;
	if (options->clear && (operands[0] || timed))
		return cli_misuse("--clear takes neither a text nor --for");
	if (options->clear)
		return tell(options, json_pack("{s:s}", "command", "clear-message"));
	if (!operands[0] || !*operands[0])
		return cli_misuse("message needs a text, or --clear");

	json_t *text = json_string(operands[0]);
	if (!text)
		return cli_misuse("the text is not UTF-8");
	json_t *seconds = timed ? json_real((double)options->duration_ns / NS_PER_S) : NULL;
	return tell(options, json_pack("{s:s, s:o, s:o*}", "command", "message", "text", text,
	                               "seconds", seconds));
}

static const struct key message_options[] = {
	{"for", &key_time, offsetof(struct control_options, duration_ns), NULL,
     "how long it stays (default: until cleared)", 0.1, 365 * 86400},
	{"clear", &key_switch, offsetof(struct control_options, clear), NULL, "take the message down"},
	OPTION_ONE_DISPLAY,
	OPTION_SOCKET,
	{0},
};

const struct command command_message = {
	.name = "message",
	.operands = "[TEXT]",
	.max_operands = 1,
	.summary = "wake the screen and cover the show with a text",
	.options = message_options,
	.options_size = sizeof(struct control_options),
	.run = run_message,
};
