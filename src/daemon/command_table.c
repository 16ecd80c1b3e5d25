#include "daemon/command_table.h"

#include <string.h>

#include "base/keys/words.h"
#include "daemon/control.h"

#define MAX_SECONDS 1e9
#define EVERYWHERE (COMMAND_ON_COMMAND_LINE | COMMAND_OVER_MQTT)

const struct command_spec command_table[COMMAND_COUNT] = {
	[COMMAND_STATUS] = {"status", "say what is playing, or why nothing is", EVERYWHERE},
	[COMMAND_WATCH] = {"watch", "send the status now, and again whenever it changes"},
	[COMMAND_RELOAD] = {"reload", "read the show file again",
                        EVERYWHERE | COMMAND_FOR_ALL_DISPLAYS},
	[COMMAND_NEXT] = {"next", "go to the next slide", EVERYWHERE},
	[COMMAND_PREVIOUS] = {"previous", "go to the previous slide", EVERYWHERE},
	[COMMAND_PAUSE] = {"pause", "freeze the show until 'resume'", EVERYWHERE},
	[COMMAND_RESUME] = {"resume", "go on after a pause", EVERYWHERE},
	[COMMAND_SHOW] = {"show", "play one slide now, then go on", EVERYWHERE, {{"slide"}}},
	[COMMAND_TAP] = {"tap",
                     "touch the screen at a place such as 50% 80%",
                     EVERYWHERE,
                     {{"x", MEMBER_AMOUNT}, {"y", MEMBER_AMOUNT}}},
	[COMMAND_MESSAGE] = {"message",
                         "wake the screen and cover the show with a text",
                         EVERYWHERE,
                         {{"text"},
                          {"seconds", MEMBER_OPTIONAL_SECONDS},
                          {"style", MEMBER_OPTIONAL_TEXT}}},
	[COMMAND_CLEAR_MESSAGE] = {"clear-message", "take the message down", COMMAND_OVER_MQTT},
	[COMMAND_SCREEN] = {"screen",
                        "keep the screen 'on' or 'off', until 'auto'",
                        EVERYWHERE,
                        {{"state"}}},
	[COMMAND_BRIGHTNESS] = {"brightness",
                            "keep the screen at a level such as 30%, until 'auto'",
                            EVERYWHERE,
                            {{"level", MEMBER_AMOUNT}}},
	[COMMAND_SCREENSHOT] = {"screenshot", "save what the screen shows", EVERYWHERE},
	[COMMAND_INVITE] = {"invite",
                        "lay a text and an address over the default show",
                        COMMAND_FOR_ALL_DISPLAYS,
                        {{"text"}, {"address"}}},
};

static bool check_member(const json_t *request, struct command_member member, struct error *error)
{
	const json_t *value = json_object_get(request, member.name);
	if ((member.type == MEMBER_OPTIONAL_TEXT && !value) ||
	    (member.type == MEMBER_AMOUNT && json_is_number(value)))
		return true;
	if (member.type != MEMBER_OPTIONAL_SECONDS)
		return json_is_string(value) ||
		       error_set(error, "the request has no string \"%s\"", member.name);
	return !value || (json_number_value(value) > 0 && json_number_value(value) <= MAX_SECONDS) ||
	       error_set(error, "\"%s\" must be a number above 0", member.name);
}

static bool check_members(const json_t *request, const struct command_spec *spec,
                          struct error *error)
{
	for (const struct command_member *member = spec->members; member->name; member++) {
		if (!check_member(request, *member, error))
			return false;
	}
	return !json_object_get(request, "display") ||
	       check_member(request, (struct command_member){"display"}, error);
}

bool command_identify(const json_t *request, unsigned flags, enum command_id *id,
                      struct error *error)
{
	if (!check_member(request, (struct command_member){"command"}, error))
		return false;
	struct suggestion suggestion = {.typed = member_text(request, "command")};
	for (*id = 0; *id < COMMAND_COUNT; ++*id) {
		const struct command_spec *spec = &command_table[*id];
		if ((spec->flags & flags) != flags)
			continue;
		if (strcmp(suggestion.typed, spec->name) == 0)
			return check_members(request, spec, error);
		suggestion_consider(&suggestion, spec->name);
	}
	return error_unknown(error, "command", &suggestion);
}
