#include "cli/control.h"

#include <stdlib.h>

#include "base/time.h"
#include "daemon/client.h"
#include "daemon/message_styles.h"

json_t *control_ask(enum command_id id, const struct control_options *options, json_t *members,
                    int *received_fd, struct error *error)
{
	json_t *reply = NULL;
	if (json_object_set_new(members, "command", json_string(command_table[id].name)) != 0)
		error_no_memory(error);
	else if (options->display &&
	         json_object_set_new(members, "display", json_string(options->display)) != 0)
		error_set(error, "the display's name is not UTF-8");
	else
		reply = client_call(options->socket, members, received_fd, error);
	json_decref(members);
	return reply;
}

static int tell(enum command_id id, const struct control_options *options, json_t *members)
{
	struct error error;
	json_t *reply = control_ask(id, options, members, NULL, &error);
	if (!reply)
		return cli_fail(&error);
	json_decref(reply);
	return EXIT_SUCCESS;
}

int control_pass_on(const struct command_spec *spec, const struct control_options *options,
                    char **operands)
{
	json_t *members = json_object();
	for (const struct command_member *member = spec->members; members && member->name; member++) {
		if (json_object_set_new(members, member->name, json_string(*operands++)) != 0) {
			json_decref(members);
			return cli_misuse("the %s is not UTF-8", member->name);
		}
	}
	return tell((enum command_id)(spec - command_table), options, members);
}

static int run_message(const void *given, char **operands)
{
	const struct control_options *options = given;
	bool timed = options->duration_ns != KEY_UNSET;
	if (options->clear && (operands[0] || timed || options->style))
		return cli_misuse("--clear takes neither a text, nor --for, nor --style");
	if (options->clear)
		return tell(COMMAND_CLEAR_MESSAGE, options, json_object());
	if (!operands[0] || !*operands[0])
		return cli_misuse("message needs a text, or --clear");
	struct error error;
	enum message_style style;
	if (!message_style_parse(options->style, &style, &error))
		return cli_misuse("--%s", error.message);

	json_t *text = json_string(operands[0]);
	if (!text)
		return cli_misuse("the text is not UTF-8");
	json_t *seconds = timed ? json_real((double)options->duration_ns / NS_PER_S) : NULL;
	return tell(COMMAND_MESSAGE, options,
	            json_pack("{s:o, s:o*, s:s}", "text", text, "seconds", seconds, "style",
	                      message_style_word(style)));
}

static const struct key message_options[] = {
	{"for", &key_time, offsetof(struct control_options, duration_ns), NULL,
     "how long it stays (default: until cleared)", 0.1, 365 * 86400},
	{"style", &key_string, offsetof(struct control_options, style), NULL,
     "notice (the default), or alert for an emergency"},
	{"clear", &key_switch, offsetof(struct control_options, clear), NULL, "take the message down"},
	OPTION_ONE_DISPLAY,
	OPTION_SOCKET,
	{0},
};

const struct command command_message = {
	.operands = "[TEXT]",
	.max_operands = 1,
	.options = message_options,
	.run = run_message,
};
