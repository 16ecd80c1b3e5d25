/* Any text is refused with a cause, or is a rule that stays as it is for as long as it says. */

#include <limits.h>
#include <string.h>

#include "base/arena.h"
#include "base/local_time.h"
#include "base/random.h"
#include "fuzz.h"
#include "show/rule.h"

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	local_time_use_zone("UTC");
	return 0;
}

static void check(const struct rule *rule, int64_t wall_ns)
{
	struct rule_moment now = rule_moment_at(wall_ns);
	int minutes = rule_steady_minutes(rule, &now);
	insist(minutes > 0);
	struct rule_moment last =
		rule_moment_at(wall_ns + (min_int(minutes, 1000000) - 1) * NS_PER_MINUTE);
	insist(rule_holds(rule, &now) == rule_holds(rule, &last));
	insist(!rule_holds(rule, &now) || now.yesterday.date <= rule_last_date(rule));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = {0};
	struct error error = {""};
	struct rule rule = {0};
	const char *text = arena_copy_text(&arena, (const char *)data, size, &error);
	if (key_rule.parse(&(struct key){"when"}, text, &(struct key_context){&arena}, &rule, &error)) {
		struct random random = {(uint32_t)size};
		for (int i = 0; i < 8; i++)
			check(&rule, (29500000 + random_below(&random, 2000000)) * NS_PER_MINUTE);
	} else {
		insist(*error.message);
	}
	arena_finish(&arena);
	return 0;
}
