/* The key types that are made of colours. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/keys/values.h"
#include "base/keys/words.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

/* CSS's basic colours, and a few more of its names that people reach for. */
static const struct {
	const char *name;
	uint32_t color;
} named_colors[] = {
	{"black", 0xff000000},   {"silver", 0xffc0c0c0},  {"gray", 0xff808080},
	{"grey", 0xff808080},    {"white", 0xffffffff},   {"maroon", 0xff800000},
	{"red", 0xffff0000},     {"purple", 0xff800080},  {"fuchsia", 0xffff00ff},
	{"magenta", 0xffff00ff}, {"green", 0xff008000},   {"lime", 0xff00ff00},
	{"olive", 0xff808000},   {"yellow", 0xffffff00},  {"navy", 0xff000080},
	{"blue", 0xff0000ff},    {"teal", 0xff008080},    {"aqua", 0xff00ffff},
	{"cyan", 0xff00ffff},    {"orange", 0xffffa500},  {"pink", 0xffffc0cb},
	{"brown", 0xffa52a2a},   {"gold", 0xffffd700},    {"violet", 0xffee82ee},
	{"indigo", 0xff4b0082},  {"crimson", 0xffdc143c}, {"turquoise", 0xff40e0d0},
	{"beige", 0xfff5f5dc},   {"clear", 0x00000000},   {"transparent", 0x00000000},
};

static bool parse_hex(const char *text, uint32_t *color, struct error *error)
{
	const char *digits = text + 1;
	size_t count = strspn(digits, HEX_DIGITS);
	if (digits[count] || (count != 3 && count != 6 && count != 8))
		return error_set(error, "'%.100s' is not a colour such as #ff8800 or #ff880080", text);

	uint32_t bits = (uint32_t)strtoul(digits, NULL, 16);
	if (count == 3)
		bits = ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf)) * 0x11;
	*color = count == 8 ? bits >> 8 | bits << 24 : 0xff000000 | bits;
	return true;
}

static bool parse_color(UNUSED const struct key *key, const char *text,
                        UNUSED struct key_context *context, void *value, struct error *error)
{
	if (text[0] == '#')
		return parse_hex(text, value, error);

	struct suggestion suggestion = {.typed = text};
	for (size_t i = 0; i < LENGTH_OF(named_colors); i++) {
		if (key_word_is(text, named_colors[i].name)) {
			*(uint32_t *)value = named_colors[i].color;
			return true;
		}
	}
	for (size_t i = 0; i < LENGTH_OF(named_colors); i++)
		suggestion_consider(&suggestion, named_colors[i].name);
	if (strlen(text) == 6 && strspn(text, HEX_DIGITS) == 6)
		snprintf(suggestion.nearest, sizeof(suggestion.nearest), "#%s", text);
	return error_unknown(error, "colour", &suggestion);
}

static bool parse_optional_color(const struct key *key, const char *text,
                                 struct key_context *context, void *value, struct error *error)
{
	uint32_t color = 0;
	bool parsed = parse_color(key, text, context, &color, error);
	*(int64_t *)value = color;
	return parsed;
}

static void unset_color(void *value)
{
	*(int64_t *)value = KEY_UNSET;
}

static bool parse_colors(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	static const char separators[] = ", \t";
	struct color_list *list = value;
	list->count = 0;
	while (*(text += strspn(text, separators))) {
		if (list->count == COLOR_LIST_MAX)
			return error_set(error, "more than %d colours", COLOR_LIST_MAX);
		char word[64];
		size_t length = strcspn(text, separators);
		snprintf(word, sizeof(word), "%.*s", (int)length, text);
		if (!parse_color(key, word, context, &list->colors[list->count++], error))
			return false;
		text += length;
	}
	return list->count > 0 || error_set(error, "no colour is given");
}

const struct key_type key_color = {"color", parse_color};
const struct key_type key_optional_color = {"color", parse_optional_color, unset_color};
const struct key_type key_colors = {"colors", parse_colors};
