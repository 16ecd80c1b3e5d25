#pragma once

#include <jansson.h>

#include "base/error.h"

/* The daemon's commands. This one table drives the socket, the command line and the MQTT bridge. */

enum command_id {
	COMMAND_STATUS,
	COMMAND_WATCH,
	COMMAND_RELOAD,
	COMMAND_NEXT,
	COMMAND_PREVIOUS,
	COMMAND_PAUSE,
	COMMAND_RESUME,
	COMMAND_SHOW,
	COMMAND_TAP,
	COMMAND_MESSAGE,
	COMMAND_CLEAR_MESSAGE,
	COMMAND_SCREEN,
	COMMAND_BRIGHTNESS,
	COMMAND_SCREENSHOT,
	COMMAND_INVITE,
	COMMAND_COUNT,
};

#define COMMAND_MAX_MEMBERS 3

/* Of a request, beside "command" and "display". */
struct command_member {
	const char *name; /* NULL past the last */
	enum member_type {
		MEMBER_TEXT,   /* it must be there; on the command line it is an operand */
		MEMBER_AMOUNT, /* the same, but it may also be a number */
		MEMBER_OPTIONAL_TEXT,
		MEMBER_OPTIONAL_SECONDS, /* above 0 */
	} type;
};

enum command_flags {
	COMMAND_FOR_ALL_DISPLAYS = 1, /* it cannot be meant for one */
	COMMAND_ON_COMMAND_LINE = 2,
	COMMAND_OVER_MQTT = 4, /* never for one that names a file or a program */
};

struct command_spec {
	const char *name, *summary;
	unsigned flags;
	struct command_member members[COMMAND_MAX_MEMBERS + 1];
};

extern const struct command_spec command_table[COMMAND_COUNT];

/* Finds a request's command among those that have the flags, and checks its members' types. */
bool command_identify(const json_t *request, unsigned flags, enum command_id *id,
                      struct error *error);
