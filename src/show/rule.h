#pragma once

#include "base/keys/key.h"

/* When something applies: at any time that one of its lines covers. Zero is "always". */
struct rule {
	struct rule_line *lines;
};

extern const struct key_type key_rule; /* struct rule; repeats add alternatives */

static inline bool rule_is_set(const struct rule *rule)
{
	return rule->lines;
}

/* In local time. */
bool rule_holds(const struct rule *rule, int64_t wall_ns);
