#include "cli/control.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/time.h"
#include "daemon/client.h"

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
	const char *member = spec->members[0].name;
	json_t *members = member ? json_pack("{s:s}", member, operands[0]) : json_object();
	if (member && !members)
		return cli_misuse("the %s's name is not UTF-8", member);
	return tell((enum command_id)(spec - command_table), options, members);
}

static int run_message(const void *given, char **operands)
{
	const struct control_options *options = given;
	bool timed = options->duration_ns != KEY_UNSET;
	if (options->clear && (operands[0] || timed))
		return cli_misuse("--clear takes neither a text nor --for");
	if (options->clear)
		return tell(COMMAND_CLEAR_MESSAGE, options, json_object());
	if (!operands[0] || !*operands[0])
		return cli_misuse("message needs a text, or --clear");

	json_t *text = json_string(operands[0]);
	if (!text)
		return cli_misuse("the text is not UTF-8");
	json_t *seconds = timed ? json_real((double)options->duration_ns / NS_PER_S) : NULL;
	return tell(COMMAND_MESSAGE, options,
	            json_pack("{s:o, s:o*}", "text", text, "seconds", seconds));
}

static const struct key message_options[] = {
	{"for", &key_time, offsetof(struct control_options, duration_ns), NULL,
     "how long it stays (default: until cleared)", 0.1, 365 * 86400},
	{"clear", &key_switch, offsetof(struct control_options, clear), NULL, "take the message down"},
	OPTION_ONE_DISPLAY,
	OPTION_SOCKET,
	{0},
};

static const struct command command_message = {
	.operands = "[TEXT]",
	.max_operands = 1,
	.options = message_options,
	.run = run_message,
};

static struct command plain_command(enum command_id id)
{
	static const struct key for_all[] = {OPTION_SOCKET, {0}};
	static const struct key for_any[] = {OPTION_ONE_DISPLAY, OPTION_SOCKET, {0}};
	static char operands[COMMAND_COUNT][16];
	const struct command_spec *spec = &command_table[id];
	const char *member = spec->members[0].name;
	for (size_t i = 0; member && member[i] && i < sizeof(*operands) - 1; i++)
		operands[id][i] = (char)toupper((unsigned char)member[i]);
	return (struct command){
		.operands = operands[id],
		.min_operands = !!member,
		.max_operands = !!member,
		.options = spec->flags & COMMAND_FOR_ALL_DISPLAYS ? for_all : for_any,
		.spec = spec,
	};
}

struct command control_command(enum command_id id)
{
	static const struct command *const own_forms[COMMAND_COUNT] = {
		[COMMAND_STATUS] = &command_status,
		[COMMAND_MESSAGE] = &command_message,
		[COMMAND_SCREENSHOT] = &command_screenshot,
	};
	const struct command_spec *spec = &command_table[id];
	struct command command = own_forms[id] ? *own_forms[id] : plain_command(id);
	command.name = spec->flags & COMMAND_ON_COMMAND_LINE ? spec->name : NULL;
	command.summary = spec->summary;
	command.options_size = sizeof(struct control_options);
	return command;
}
