#pragma once

#include <limits.h>

#include "base/keys/key.h"

#define MINUTES_PER_DAY 1440
#define NS_PER_MINUTE INT64_C(60000000000)

struct rule_day {
	int date;    /* the decimal digits YYYYMMDD */
	int weekday; /* 0 is Monday */
};

/* A minute of local time, which is all that rules can tell apart. */
struct rule_moment {
	struct rule_day today, yesterday;
	int minute;
};

struct rule_moment rule_moment_at(int64_t wall_ns);

/* Stand for the end that a range of dates leaves open. */
#define RULE_OPEN_FIRST 10000
#define RULE_OPEN_LAST INT_MAX

/* Ends included. They are YYYYMMDD, or MMDD for every year; those may reach over New Year. */
struct date_range {
	int first, last;
	const struct date_range *next;
};

/* In minutes after midnight. The end is excluded; unless it is the later, it is the next day's. */
struct time_range {
	int start, end;
	const struct time_range *next;
};

/* One line of a rule. A part that it does not have is zero. */
struct rule_line {
	unsigned weekdays, except_weekdays; /* bit 0 is Monday */
	const struct date_range *dates, *except_dates;
	const struct time_range *times;
	const struct rule_line *next;
};

/* When something applies: at any time that one of its lines covers. Zero is "always". */
struct rule {
	const struct rule_line *lines;
};

extern const struct key_type key_rule; /* struct rule; repeats add alternatives */

static inline bool rule_is_set(const struct rule *rule)
{
	return rule->lines;
}

/* With no moment, as while the time is unknown, only a rule that is not set holds. */
bool rule_holds(const struct rule *rule, const struct rule_moment *moment);

/* The last day that its dates allow, as YYYYMMDD; INT_MAX if they do not end. */
int rule_last_date(const struct rule *rule);

/* For how many of the clock's minutes the rule is sure to stay as it is; INT_MAX if it is unset. */
int rule_steady_minutes(const struct rule *rule, const struct rule_moment *moment);

/*
 * When the clock, which shows `moment` at `wall_ns`, has gone on by that many minutes; or earlier,
 * if it is put forward or back on the way. TIME_NEVER for INT_MAX.
 */
int64_t rule_wall_after(int64_t wall_ns, const struct rule_moment *moment, int minutes);
