/* The key types that are made of words, names and text. */

#include <iconv.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/keys/values.h"
#include "base/keys/words.h"

static bool parse_optional_switch(UNUSED const struct key *key, const char *text,
                                  UNUSED struct key_context *context, void *value,
                                  struct error *error)
{
	static const char *const words[] = {"yes", "no", "true", "false", "on", "off", "1", "0", NULL};
	int index = choice_find(text, words, error);
	*(int *)value = index % 2 == 0;
	return index >= 0;
}

static bool parse_switch(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	int on;
	if (!parse_optional_switch(key, text, context, &on, error))
		return false;
	*(bool *)value = on;
	return true;
}

static void unset_int(void *value)
{
	*(int *)value = KEY_UNSET;
}

static bool parse_choice(const struct key *key, const char *text,
                         UNUSED struct key_context *context, void *value, struct error *error)
{
	return (*(int *)value = choice_find(text, key->choices, error)) >= 0;
}

static bool parse_string(UNUSED const struct key *key, const char *text,
                         struct key_context *context, void *value, struct error *error)
{
	return (*(const char **)value = arena_copy_text(context->arena, text, strlen(text), error));
}

static bool parse_encoding(const struct key *key, const char *text, struct key_context *context,
                           void *value, struct error *error)
{
	iconv_t converter = iconv_open("UTF-8", text);
	bool known = (intptr_t)converter != -1;
	if (known)
		iconv_close(converter);
	if (!known || strlen(text) >= ENCODING_NAME_BYTES)
		return error_set(error,
		                 "unknown encoding '%.100s'; Western Windows's \"ANSI\" is windows-1252, "
		                 "its \"Unicode\" is utf-16, and 'iconv --list' names the rest",
		                 text);
	return parse_string(key, text, context, value, error);
}

/* Room for a power of two of bytes, so that adding lines one by one takes linear memory. */
static size_t text_capacity(size_t length)
{
	size_t capacity = 16;
	while (capacity <= length)
		capacity *= 2;
	return capacity;
}

static bool parse_text(UNUSED const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	char **lines = value;
	size_t used = *lines ? strlen(*lines) + 1 : 0;
	size_t length = used + strlen(text);
	if (length > TEXT_MAX_BYTES)
		return error_set(error, "the text is longer than %d bytes", TEXT_MAX_BYTES);

	if (!*lines || length >= text_capacity(used - 1)) {
		char *larger = arena_allocate(context->arena, text_capacity(length), 1, error);
		if (!larger)
			return false;
		if (*lines)
			memcpy(larger, *lines, used);
		*lines = larger;
	}
	if (used > 0)
		(*lines)[used - 1] = '\n';
	memcpy(*lines + used, text, length - used + 1);
	return true;
}

bool text_is_url(const char *text)
{
	return strstr(text, "://") || strncasecmp(text, "http:", strlen("http:")) == 0 ||
	       strncasecmp(text, "https:", strlen("https:")) == 0;
}

static bool parse_path(const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	if (text_is_url(text))
		return error_set(error, "this must be a file, not an address");
	const char *folder = text[0] == '/' ? "" : context->base_folder;
	const char *slash = text[0] == '/' || strcmp(folder, "/") == 0 ? "" : "/";
	if (strncmp(text, "./", 2) == 0)
		text += 2;

	char path[PATH_MAX];
	if (snprintf(path, sizeof(path), "%s%s%s", folder, slash, text) >= (int)sizeof(path))
		return error_set(error, "the path is longer than %d bytes", PATH_MAX - 1);
	/* Files that were written on Windows separate folders so. */
	for (char *c = path + strlen(folder); (c = strchr(c, '\\'));)
		*c = '/';

	return parse_string(key, path, context, value, error) &&
	       (!context->use_path || context->use_path(context, *(const char **)value, error));
}

static bool parse_location(const struct key *key, const char *text, struct key_context *context,
                           void *value, struct error *error)
{
	if (!text_is_url(text) || !context->use_address)
		return parse_path(key, text, context, value, error);
	return (*(const char **)value = context->use_address(context, key, text, error));
}

static bool parse_names(UNUSED const struct key *key, const char *text, struct key_context *context,
                        void *value, struct error *error)
{
	size_t capacity = 1;
	for (const char *c = text; *c; c++)
		capacity += *c == ',';

	struct name_list *list = value;
	*list = (struct name_list){0, arena_allocate(context->arena, capacity, sizeof(char *), error)};
	if (!list->names)
		return false;

	while (*(text += strspn(text, ", \t"))) {
		const char *start = text;
		const char *end = text = strchrnul(text, ',');
		while (end[-1] == ' ' || end[-1] == '\t')
			end--;
		if (end - start > 2 && (*start == '"' || *start == '\'') && end[-1] == *start) {
			start++;
			end--;
		}
		const char *name = arena_copy_text(context->arena, start, (size_t)(end - start), error);
		if (!name)
			return false;
		list->names[list->count++] = name;
	}
	return list->count > 0 || error_set(error, "no name is given");
}

const struct key_type key_switch = {"switch", parse_switch};
const struct key_type key_optional_switch = {"switch", parse_optional_switch, unset_int};
const struct key_type key_choice = {"choice", parse_choice, unset_int};
const struct key_type key_string = {"string", parse_string};
const struct key_type key_encoding = {"encoding", parse_encoding, .for_all_sections = true};
const struct key_type key_text = {"text", parse_text, .repeats = true, .whole_line = true};
const struct key_type key_path = {"path", parse_path};
const struct key_type key_location = {"path", parse_location};
const struct key_type key_names = {"names", parse_names};
