/* A display's `dim` lines, and the level that they give. */

#include <stdio.h>
#include <string.h>

#include "show/sections.h"
#include "show/show.h"

static bool parse_dim(const struct key *key, const char *text, struct key_context *context,
                      void *value, struct error *error)
{
	const char *sign = strchr(text, '%');
	const char *rule = sign ? sign + 1 + strspn(sign + 1, " \t,") : "";
	if (!*rule || strspn(text, "0123456789.+- \t") != (size_t)(sign - text))
		return error_set(error, "'%.100s' is not a level and then a rule, such as 30%% 20:00-07:00",
		                 text);
	char level[32];
	int length = (int)strcspn(text, " \t%");
	snprintf(level, sizeof(level), "%.*s", length, text);
	struct dim *dim = arena_allocate(context->arena, 1, sizeof(*dim), error);
	if (!dim || !key_percent.parse(key, level, context, &dim->percent, error) ||
	    !key_rule.parse(key, rule, context, &dim->when, error))
		return false;
	dim->earlier = *(const struct dim **)value;
	*(const struct dim **)value = dim;
	return true;
}

const struct key_type key_dim = {"level and rule", parse_dim, .repeats = true};

int display_brightness_percent(const struct display_config *display,
                               const struct rule_moment *moment)
{
	int percent = display->brightness_percent;
	for (const struct dim *dim = display->last_dim; dim; dim = dim->earlier) {
		if (rule_holds(&dim->when, moment))
			percent = dim->percent;
	}
	return percent;
}
