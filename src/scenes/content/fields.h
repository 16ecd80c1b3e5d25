#pragma once

#include <locale.h>

#include "base/error.h"

/* The parts of a text that follow the clock: {time}, {date} and {countdown:...}. */

/* Wall times below this stand for a clock that is not trusted. Lines with fields are then left out.
 */
#define WALL_UNKNOWN_BELOW (INT64_MIN / 4)
#define WALL_UNKNOWN (INT64_MIN / 2)

/* Fails for a field that is written wrongly. Expanding leaves such a field as it was typed. */
bool fields_check(const char *text, struct error *error);

struct expansion {
	char *text;                /* release it with free() */
	int64_t from_ns, until_ns; /* wall times between which it stays the same */
};

bool fields_expand(struct expansion *expansion, const char *text, int64_t wall_ns, locale_t locale,
                   struct error *error);
