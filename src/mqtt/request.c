#include "mqtt/request.h"

#include <ctype.h>
#include <string.h>

#include "daemon/command_table.h"
#include "daemon/control.h"

static bool takes(const struct command_spec *spec, const char *name)
{
	for (const struct command_member *member = spec->members; member->name; member++) {
		if (strcmp(name, member->name) == 0)
			return true;
	}
	return strcmp(name, "command") == 0 || strcmp(name, "display") == 0 || strcmp(name, "id") == 0;
}

/* Only what the table lists for MQTT reaches the daemon, whatever else its socket may take. */
static bool check(json_t *request, struct error *error)
{
	enum command_id id;
	if (!command_identify(request, COMMAND_OVER_MQTT, &id, error))
		return false;
	const char *name;
	const json_t *value;
	json_object_foreach(request, name, value) {
		if (!takes(&command_table[id], name))
			return error_set(error, "'%s' takes no \"%.100s\"", command_table[id].name, name);
		if (strcmp(name, "id") == 0 && !json_is_string(value))
			return error_set(error, "\"id\" must be a string");
	}
	return true;
}

bool request_parse(json_t **request, const char *payload, size_t length, struct error *error)
{
	*request = NULL;
	if (length >= CONTROL_MAX_REQUEST_BYTES)
		return error_set(error, "a command must be shorter than %d KiB",
		                 CONTROL_MAX_REQUEST_BYTES >> 10);
	for (; length > 0 && isspace((unsigned char)*payload); length--)
		payload++;
	while (length > 0 && isspace((unsigned char)payload[length - 1]))
		length--;

	json_error_t problem;
	if (length > 0 && *payload == '{') {
		if (!(*request = json_loadb(payload, length, JSON_REJECT_DUPLICATES, &problem)))
			return error_set(error, "the command is not JSON: %s", problem.text);
	} else if (memchr(payload, '\0', length) ||
	           !(*request = json_pack("{s:s%}", "command", payload, length))) {
		return error_set(error, "the command is not text in UTF-8");
	}
	return check(*request, error);
}

json_t *request_result(const json_t *request, const struct error *error)
{
	return json_pack("{s:s?, s:s?, s:b, s:o?}", "id", member_text(request, "id"), "command",
	                 member_text(request, "command"), "ok", !error, "error",
	                 error ? control_text(error->message) : NULL);
}
