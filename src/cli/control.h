#pragma once

#include "cli/cli.h"

/* The options of every command that talks to the daemon; each has only some. */
struct control_options {
	const char *socket, *display;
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
			"the name of the one [display] that is meant"                        \
	}

/* Adds the display to the request, which is NULL if memory ran out, and releases it. */
json_t *control_ask(const struct control_options *options, json_t *request, int *received_fd,
                    struct error *error);
