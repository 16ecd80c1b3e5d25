/* The value of `timezone`. libc takes any name that it does not know for UTC, without a word. */

#include <errno.h>
#include <stdio.h>

#include "base/keys/words.h"
#include "show/sections.h"

#define ZONE_FOLDER "/usr/share/zoneinfo/"

/* The index has a line "Z NAME ..." for each zone, and "L TARGET NAME" for each alias. */
static bool next_zone(FILE *index, char name[64], char target[64])
{
	char line[512];
	while (fgets(line, sizeof(line), index)) {
		if (sscanf(line, "L %63s %63s", target, name) == 2 ||
		    (sscanf(line, "Z %63s", name) == 1 && sscanf(line, "Z %63s", target) == 1))
			return true;
	}
	return false;
}

static bool parse_time_zone(const struct key *key, const char *text, struct key_context *context,
                            void *value, struct error *error)
{
	FILE *index = fopen(ZONE_FOLDER "tzdata.zi", "re");
	if (!index)
		return error_set_errno(error, errno, "cannot read the time zones of the package tzdata");

	struct suggestion suggestion = {.typed = text};
	char name[64], target[64];
	bool found = false;
	while (!found && next_zone(index, name, target)) {
		found = key_word_is(text, name);
		suggestion_consider(&suggestion, name);
	}
	fclose(index);
	/* An alias's own file may be in a package that is not installed. */
	return found ? key_string.parse(key, target, context, value, error)
	             : error_unknown(error, "time zone", &suggestion);
}

const struct key_type key_time_zone = {"zone", parse_time_zone};
