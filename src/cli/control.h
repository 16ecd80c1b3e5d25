#pragma once

#include "cli/cli.h"
#include "daemon/command_table.h"

/* The options of every command that talks to the daemon; each has only some. */
struct control_options {
	const char *socket, *display, *style;
	bool json, prometheus, clear;
	int64_t duration_ns;
};

#define OPTION_SOCKET                                                          \
	{                                                                          \
		"socket", &key_string, offsetof(struct control_options, socket), NULL, \
			"the path of the daemon's control socket"                          \
	}

#define OPTION_ONE_DISPLAY                                                       \
	{                                                                            \
		"display", &key_string, offsetof(struct control_options, display), NULL, \
			"act only on the screen of this [display] section"                   \
	}

/* Runs one of the daemon's commands that is simply passed on. */
int control_pass_on(const struct command_spec *spec, const struct control_options *options,
                    char **operands);

/* Those that do more than that. They take their name and summary from the table. */
extern const struct command command_message, command_screenshot, command_status;

/* `members` is an object, or NULL if memory ran out. It is released. */
json_t *control_ask(enum command_id id, const struct control_options *options, json_t *members,
                    int *received_fd, struct error *error);
