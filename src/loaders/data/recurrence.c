/*
 * libical steps through a rule in time without a zone. Zones are applied afterwards, so that nine
 * o'clock stays nine o'clock when the clocks change.
 */

#include "loaders/data/recurrence.h"

#include "base/local_time.h"

static int64_t period_s(const struct icalrecurrencetype *rule)
{
	static const int64_t seconds[] = {
		[ICAL_SECONDLY_RECURRENCE] = 1,
		[ICAL_MINUTELY_RECURRENCE] = 60,
		[ICAL_HOURLY_RECURRENCE] = 3600,
		[ICAL_DAILY_RECURRENCE] = SECONDS_PER_DAY,
		[ICAL_WEEKLY_RECURRENCE] = 7 * (int64_t)SECONDS_PER_DAY,
	};
	return (size_t)rule->freq < LENGTH_OF(seconds) ? seconds[rule->freq] * MAX(rule->interval, 1)
	                                               : 0;
}

/* A series without a count, whose periods are all as long, can skip the years that are past. */
static int64_t late_start_s(const struct recurrence *recurrence,
                            const struct icalrecurrencetype *rule)
{
	int64_t first_s = recurrence->first.clock_s, length_s = period_s(rule);
	if (length_s == 0 || rule->count > 0)
		return first_s;
	return first_s + MAX((recurrence->from_s - first_s) / length_s - 1, 0) * length_s;
}

/* UNTIL should be in UTC for times and a date for whole days, but comes in every form. */
static bool is_past(struct calendar_time start, struct icaltimetype until)
{
	if (icaltime_is_null_time(until))
		return false;
	int64_t until_s = clock_from_ical(until);
	if (until.is_date)
		return start.clock_s >= until_s + SECONDS_PER_DAY;
	if (!icaltime_is_utc(until))
		return start.clock_s > until_s;
	return calendar_time_utc(start) > until_s && (!start.is_date || start.clock_s > until_s);
}

bool recurrence_expand(const struct recurrence *recurrence, struct icalrecurrencetype rule,
                       GArray *starts)
{
	struct calendar_time start = recurrence->first;
	struct icaltimetype until = rule.until;
	bool has_ended = !icaltime_is_null_time(until) &&
	                 clock_from_ical(until) + 2 * (int64_t)SECONDS_PER_DAY < recurrence->from_s;
	if (has_ended || start.clock_s >= recurrence->until_s ||
	    (start.is_date && rule.freq < ICAL_DAILY_RECURRENCE))
		return true;

	/* The count is kept here, so that libical can be told where to give up on a 30 February. */
	int left = rule.count > 0 ? rule.count : INT_MAX;
	struct icaltimetype first = clock_to_ical(late_start_s(recurrence, &rule), start.is_date);
	rule.count = 0;
	rule.until = clock_to_ical(recurrence->until_s, start.is_date);
	icalrecur_iterator *iterator = icalrecur_iterator_new(rule, first);
	for (; iterator && left > 0 && --*recurrence->effort > 0; left--) {
		struct icaltimetype next = icalrecur_iterator_next(iterator);
		start.clock_s = clock_from_ical(next);
		if (icaltime_is_null_time(next) || start.clock_s >= recurrence->until_s)
			break;
		if (start.clock_s < recurrence->from_s)
			continue;
		if (is_past(start, until))
			break;
		g_array_append_val(starts, start.clock_s);
	}
	if (iterator)
		icalrecur_iterator_free(iterator);
	return *recurrence->effort > 0;
}
