#include "scenes/content/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/keys/words.h"
#include "base/local_time.h"
#include "scenes/content/date_locale.h"

#define MAX_FIELDS 256

static const char *const names[] = {"time",  "date",        "countdown", "file", "folder",
                                    "title", "description", "place",     "taken"};

struct field field_parse(const char *text)
{
	struct field field = {FIELD_NONE};
	size_t length = strcspn(text + 1, "{}\n") + 1;
	if (text[length] != '}' || length >= FIELD_BYTES)
		return field;
	const char *name = text + 1 + strspn(text + 1, " ");
	size_t name_length = strcspn(name, " :}");
	const char *rest = name + name_length + strspn(name + name_length, " ");
	if (*rest == ':' || *rest == '}')
		snprintf(field.name, sizeof(field.name), "%.*s", (int)name_length, name);
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		if (strcasecmp(field.name, names[i]) == 0)
			field.kind = (enum field_kind)i;
	}
	field.length = length + 1;
	rest += *rest == ':' ? 1 + strspn(rest + 1, " ") : 0;
	const char *end = text + length;
	while (end > rest && end[-1] == ' ')
		end--;
	snprintf(field.argument, sizeof(field.argument), "%.*s", (int)(end - rest), rest);
	return field;
}

/* A time without a date comes round every day. */
static bool parse_target(const char *argument, struct tm *target, bool *daily)
{
	*daily = !local_time_parse(argument, target);
	char dated[FIELD_BYTES + 16];
	snprintf(dated, sizeof(dated), "2000-01-01 %s", argument);
	return !*daily || (*argument && local_time_parse(dated, target));
}

static bool format_countdown(char out[FIELD_BYTES], const char *argument, int64_t wall_ns)
{
	struct tm target;
	bool daily;
	if (!parse_target(argument, &target, &daily))
		return false;
	if (daily) {
		struct tm today = local_time_at(wall_ns);
		target.tm_year = today.tm_year;
		target.tm_mon = today.tm_mon;
		target.tm_mday = today.tm_mday;
		target.tm_mday += local_time_to_wall_ns(target) < wall_ns;
	}
	int64_t left = max_int64(local_time_to_wall_ns(target) / NS_PER_S - wall_ns / NS_PER_S, 0);
	int used = left < SECONDS_PER_DAY
	               ? 0
	               : snprintf(out, FIELD_BYTES, "%" PRId64 "d\u00a0", left / SECONDS_PER_DAY);
	int seconds = (int)(left % SECONDS_PER_DAY);
	snprintf(out + used, FIELD_BYTES - used, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
	         seconds % 60);
	return true;
}

/* `wall_ns` is a whole second. */
static bool format_field(char out[FIELD_BYTES], const struct field *field, int64_t wall_ns,
                         locale_t locale)
{
	if (field->kind == FIELD_NONE || field_is_of_picture(field->kind))
		return false;
	if (field->kind == FIELD_COUNTDOWN)
		return format_countdown(out, field->argument, wall_ns);
	struct date_formats usual = date_formats_of(locale);
	const char *format = *field->argument            ? field->argument
	                     : field->kind == FIELD_TIME ? usual.time
	                                                 : usual.day;
	struct tm local = local_time_at(wall_ns);
	out[strftime_l(out, FIELD_BYTES, format, &local, locale)] = '\0';
	return true;
}

bool fields_check(const char *text, struct error *error)
{
	int count = 0;
	for (; (text = strchr(text, '{')); text += text[1] == '{' ? 2 : 1) {
		struct field field = field_parse(text);
		struct tm target;
		bool daily;
		if (field.kind == FIELD_COUNTDOWN && !parse_target(field.argument, &target, &daily))
			return error_set(
				error,
				"%.*s: write {countdown:YYYY-MM-DD HH:MM}, or {countdown:HH:MM} for every day",
				(int)field.length, text);
		if (field.kind != FIELD_NONE && ++count > MAX_FIELDS)
			return error_set(error, "more than the limit of %d clocks and countdowns", MAX_FIELDS);
	}
	return true;
}

bool fields_find_stray(const char *text, bool of_picture, struct error *advice)
{
	for (; (text = strchr(text, '{')); text += text[1] == '{' ? 2 : 1) {
		struct field field = field_parse(text);
		if (field_is_of_picture(field.kind) && !of_picture)
			return !error_set(advice, "{%s} is filled in only in the caption of an 'image'",
			                  field.name);
		if (field.kind != FIELD_NONE || !isalpha((unsigned char)*field.name))
			continue;
		struct suggestion suggestion = {.typed = field.name};
		for (size_t i = 0; i < LENGTH_OF(names); i++)
			suggestion_consider(&suggestion, names[i]);
		if (*suggestion.nearest)
			return !error_set(advice, "{%s} is no field, and shows as it is; did you mean {%s}?",
			                  field.name, suggestion.nearest);
		return !error_set(advice, "{%s} is no field, and shows as it is; write {{ to mean that",
		                  field.name);
	}
	return false;
}

/* Returns how many fields there were. */
static int expand(char *out, const char *text, int64_t wall_ns, locale_t locale)
{
	bool unknown = wall_ns < WALL_UNKNOWN_BELOW;
	int count = 0;
	char *line = out;
	while (*text) {
		struct field field;
		if (*text != '{' || count == MAX_FIELDS || (field = field_parse(text)).kind == FIELD_NONE ||
		    !format_field(out, &field, unknown ? 0 : wall_ns, locale)) {
			*out++ = *text;
			line = *text == '\n' ? out : line;
			text += text[0] == '{' && text[1] == '{' ? 2 : 1;
			continue;
		}
		count++;
		if (unknown) {
			out = line;
			text = strchrnul(text, '\n');
			text += *text == '\n';
		} else {
			out += strlen(out);
			text += field.length;
		}
	}
	*out = '\0';
	return count;
}

/* Tries each second of a minute, and then each minute of an hour, which suits any format. */
static int64_t next_change_ns(const char *text, const char *shown, char *spare, int64_t second_ns,
                              locale_t locale)
{
	const int64_t minute_ns = 60 * NS_PER_S;
	int64_t at_ns = second_ns;
	do {
		at_ns += at_ns - second_ns < minute_ns || at_ns % minute_ns ? NS_PER_S : minute_ns;
		expand(spare, text, at_ns, locale);
	} while (at_ns - second_ns < 60 * minute_ns && strcmp(spare, shown) == 0);
	return at_ns;
}

bool fields_expand(struct expansion *expansion, const char *text, int64_t wall_ns, locale_t locale,
                   struct error *error)
{
	size_t size = strlen(text) + (size_t)(MAX_FIELDS + 1) * FIELD_BYTES;
	*expansion = (struct expansion){allocate(2, size, error), INT64_MIN, TIME_NEVER};
	if (!expansion->text)
		return false;
	int64_t second_ns = wall_ns - (wall_ns % NS_PER_S + NS_PER_S) % NS_PER_S;
	if (expand(expansion->text, text, second_ns, locale) == 0)
		return true;
	if (wall_ns < WALL_UNKNOWN_BELOW) {
		expansion->until_ns = WALL_UNKNOWN_BELOW;
	} else {
		expansion->from_ns = second_ns;
		expansion->until_ns =
			next_change_ns(text, expansion->text, expansion->text + size, second_ns, locale);
	}
	return true;
}
