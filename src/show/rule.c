#include "show/rule.h"

#include <limits.h>

#include "base/local_time.h"

#define YEAR 10000 /* in a date's digits */

static struct rule_day day_of(const struct tm *time)
{
	return (struct rule_day){
		.date = (time->tm_year + 1900) * YEAR + (time->tm_mon + 1) * 100 + time->tm_mday,
		.weekday = (time->tm_wday + 6) % 7,
	};
}

static struct rule_day day_before(struct tm time)
{
	time.tm_wday += 6;
	if (--time.tm_mday == 0) {
		time.tm_year -= time.tm_mon == 0;
		time.tm_mon = (time.tm_mon + 11) % 12;
		time.tm_mday = days_in_month(time.tm_year + 1900, time.tm_mon + 1);
	}
	return day_of(&time);
}

struct rule_moment rule_moment_at(int64_t wall_ns)
{
	struct tm local = local_time_at(wall_ns);
	return (struct rule_moment){day_of(&local), day_before(local),
	                            local.tm_hour * 60 + local.tm_min};
}

static bool dates_include(const struct date_range *range, int full_date)
{
	for (; range; range = range->next) {
		int date = range->first < YEAR ? full_date % YEAR : full_date;
		if (range->first <= range->last ? date >= range->first && date <= range->last
		                                : date >= range->first || date <= range->last)
			return true;
	}
	return false;
}

static bool line_takes_day(const struct rule_line *line, struct rule_day day)
{
	unsigned weekday = 1u << day.weekday;
	return (!line->weekdays || line->weekdays & weekday) && !(line->except_weekdays & weekday) &&
	       (!line->dates || dates_include(line->dates, day.date)) &&
	       !dates_include(line->except_dates, day.date);
}

static bool line_holds(const struct rule_line *line, const struct rule_moment *moment)
{
	for (const struct time_range *time = line->times; time; time = time->next) {
		bool overnight = time->end <= time->start;
		bool started = moment->minute >= time->start, ended = moment->minute >= time->end;
		if ((started && (overnight || !ended) && line_takes_day(line, moment->today)) ||
		    (overnight && !ended && line_takes_day(line, moment->yesterday)))
			return true;
	}
	return !line->times && line_takes_day(line, moment->today);
}

bool rule_holds(const struct rule *rule, const struct rule_moment *moment)
{
	for (const struct rule_line *line = rule->lines; line && moment; line = line->next) {
		if (line_holds(line, moment))
			return true;
	}
	return !rule->lines;
}

int rule_last_date(const struct rule *rule)
{
	int last = rule->lines ? 0 : INT_MAX;
	for (const struct rule_line *line = rule->lines; line; line = line->next) {
		if (!line->dates)
			return INT_MAX;
		for (const struct date_range *range = line->dates; range; range = range->next)
			last = max_int(last, range->first < YEAR ? INT_MAX : range->last);
	}
	return last;
}

int rule_steady_minutes(const struct rule *rule, const struct rule_moment *moment)
{
	int edge = MINUTES_PER_DAY;
	for (const struct rule_line *line = rule->lines; line; line = line->next) {
		for (const struct time_range *time = line->times; time; time = time->next) {
			if (time->start > moment->minute)
				edge = min_int(edge, time->start);
			if (time->end > moment->minute)
				edge = min_int(edge, time->end);
		}
	}
	return rule->lines ? edge - moment->minute : INT_MAX;
}

int64_t rule_wall_after(int64_t wall_ns, const struct rule_moment *moment, int minutes)
{
	if (minutes == INT_MAX)
		return TIME_NEVER;
	for (;; minutes /= 2) {
		int64_t later_ns = (wall_ns / NS_PER_MINUTE + minutes) * NS_PER_MINUTE;
		if (minutes == 1 ||
		    rule_moment_at(later_ns).minute == (moment->minute + minutes) % MINUTES_PER_DAY)
			return later_ns;
	}
}
