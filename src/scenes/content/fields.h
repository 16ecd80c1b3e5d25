#pragma once

#include <locale.h>

#include "base/error.h"

/* The parts of a text in braces. Those that follow the clock are filled in here. */

#define FIELD_BYTES 256

enum field_kind {
	FIELD_TIME,
	FIELD_DATE,
	FIELD_COUNTDOWN,
	FIELD_FILE,
	FIELD_FOLDER,
	FIELD_TITLE,
	FIELD_DESCRIPTION,
	FIELD_PLACE,
	FIELD_TAKEN,
	FIELD_NONE /* anything else in braces is plain text */
};

struct field {
	enum field_kind kind;
	size_t length; /* as typed */
	char name[32], argument[FIELD_BYTES];
};

/* `text` starts with a brace. */
struct field field_parse(const char *text);

static inline bool field_is_of_picture(enum field_kind kind)
{
	return kind >= FIELD_FILE && kind <= FIELD_TAKEN;
}

/* Below this, a wall time stands for an untrusted clock, and lines with fields are left out. */
#define WALL_UNKNOWN_BELOW (INT64_MIN / 4)
#define WALL_UNKNOWN (INT64_MIN / 2)

/* Fails for a field that is written wrongly. Expanding leaves such a field as it was typed. */
bool fields_check(const char *text, struct error *error);

/* Whether something looks like a field but will show as it was typed. */
bool fields_find_stray(const char *text, bool of_picture, struct error *advice);

struct expansion {
	char *text;                /* release it with free() */
	int64_t from_ns, until_ns; /* wall times between which it stays the same */
};

bool fields_expand(struct expansion *expansion, const char *text, int64_t wall_ns, locale_t locale,
                   struct error *error);
