#pragma once

#include "cli/cli.h"

/* The options of every command that talks to the daemon; each has only some. */
struct control_options {
	const char *socket;
	bool json, prometheus, clear;
	int64_t duration_ns;
};

#define OPTION_SOCKET                                                          \
	{                                                                          \
		"socket", &key_string, offsetof(struct control_options, socket), NULL, \
			"the path of the daemon's control socket"                          \
	}

/* Releases the request, which is NULL if memory ran out. See client_call. */
json_t *control_ask(const struct control_options *options, json_t *request, int *received_fd,
                    struct error *error);
