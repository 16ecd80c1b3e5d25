#include "scenes/background.h"

#include <math.h>
#include <string.h>

#include "scenes/look.h"

_Static_assert(COLOR_LIST_MAX <= GRADIENT_MAX_COLORS, "a gradient holds any list of colours");

static bool parse_background(const struct key *key, const char *text, struct key_context *context,
                             void *value, struct error *error)
{
	struct look *look = CONTAINER_OF(value, struct look, background);
	struct color_list list;
	if (!key_colors.parse(key, text, context, &list, error))
		return false;
	look->gradient.count = list.count > 1 ? list.count : 0;
	memcpy(look->gradient.colors, list.colors, list.count * sizeof(*list.colors));
	look->background = list.count > 1 ? gradient_mean(&look->gradient) : list.colors[0];
	return true;
}

static bool parse_course(UNUSED const struct key *key, const char *text,
                         UNUSED struct key_context *context, void *value, struct error *error)
{
	struct gradient_course *course = value;
	*course = (struct gradient_course){key_word_is(text, "radial")};
	if (course->radial)
		return true;
	struct length number;
	const char *unit = text;
	if (!length_scan(&unit, &number) || strpbrk(text, "%xX") || fabsf(number.amount) > 360 ||
	    (*unit && !key_word_is(unit, "deg") && !key_word_is(unit, "degrees") &&
	     strcmp(unit, "°") != 0))
		return error_set(error, "'%.100s' is not radial, or degrees from 0 (upward) to 360", text);
	course->degrees = number.amount;
	return true;
}

const struct key_type key_background = {"colors", parse_background};
const struct key_type key_gradient_course = {"direction", parse_course};
