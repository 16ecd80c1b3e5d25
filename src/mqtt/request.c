#include "mqtt/request.h"

#include <ctype.h>
#include <string.h>

#include "base/keys/words.h"
#include "daemon/control.h"

/*
 * Only what is listed here reaches the daemon, whatever else the control socket may learn to do.
 * Nothing in this list may name a file or a program.
 */
static const struct verb {
	const char *word;
	const char *members[2];
} verbs[] = {
	{"next"},          {"previous"},        {"pause"},
	{"resume"},        {"show", {"slide"}}, {"message", {"text", "seconds"}},
	{"clear-message"}, {"reload"},          {"screenshot"},
	{"status"},
};

static const char *const common_members[] = {"command", "display", "id"};

static bool is_among(const char *name, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count && names[i]; i++) {
		if (strcmp(name, names[i]) == 0)
			return true;
	}
	return false;
}

static bool check_members(json_t *request, const struct verb *verb, struct error *error)
{
	const char *name;
	const json_t *value;
	json_object_foreach(request, name, value) {
		if (!is_among(name, common_members, LENGTH_OF(common_members)) &&
		    !is_among(name, verb->members, LENGTH_OF(verb->members)))
			return error_set(error, "'%s' takes no \"%.100s\"", verb->word, name);
		bool is_time = strcmp(name, "seconds") == 0;
		if (is_time ? !json_is_number(value) : !json_is_string(value))
			return error_set(error, "\"%s\" must be a %s", name, is_time ? "number" : "string");
	}
	return true;
}

static bool check(json_t *request, struct error *error)
{
	struct suggestion suggestion = {.typed = request_text(request, "command")};
	if (!suggestion.typed)
		return error_set(error, "the request has no string \"command\"");
	for (const struct verb *verb = verbs; verb < verbs + LENGTH_OF(verbs); verb++) {
		if (strcmp(suggestion.typed, verb->word) == 0)
			return check_members(request, verb, error);
		suggestion_consider(&suggestion, verb->word);
	}
	return error_unknown(error, "command", &suggestion);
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

const char *request_text(const json_t *request, const char *member)
{
	return json_string_value(json_object_get(request, member));
}

json_t *request_result(const json_t *request, const struct error *error)
{
	return json_pack("{s:s?, s:s?, s:b, s:o?}", "id", request_text(request, "id"), "command",
	                 request_text(request, "command"), "ok", !error, "error",
	                 error ? control_text(error->message) : NULL);
}
