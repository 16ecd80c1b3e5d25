/* iCalendar (RFC 5545): a row for each occurrence of an event. */

#include <string.h>

#include "loaders/data/formats.h"
#include "loaders/data/html.h"
#include "loaders/data/recurrence.h"

#define DAY_S ((int64_t)SECONDS_PER_DAY)
/* Rows are made for so many more days, and keep a sign right while its file cannot be read. */
#define SPARE_DAYS 7
#define MAX_STEPS 500000
#define PRIVATE_TITLE "Private"

enum {
	START,
	END,
	TITLE,
	LOCATION,
	DESCRIPTION
};

static const char *const columns[] = {"start", "end", "title", "location", "description", NULL};

/* Days follow the clocks when they change, and seconds do not. */
struct extent {
	int64_t days, seconds;
};

struct event {
	icalcomponent *component;
	struct zones *zones;
	guint place; /* in the file */
	const char *uid;
	int sequence;
	bool is_cancelled, is_private;
	struct calendar_time start;
	struct extent extent;

	/* Of one that takes the place of an occurrence of its series, and perhaps of all later ones. */
	bool replaces, replaces_later;
	struct calendar_time replaced;
};

struct occurrence {
	const struct event *event;
	int64_t start_s, end_s;
};

struct calendar {
	GArray *events, *occurrences;
	int64_t from_s, until_s; /* occurrences that touch this stretch are wanted */
	int64_t effort;
};

static icalproperty *property_of(const struct event *event, icalproperty_kind kind)
{
	return icalcomponent_get_first_property(event->component, kind);
}

static bool read_time(const struct event *event, icalproperty *property, struct calendar_time *time)
{
	icalvalue *value = property ? icalproperty_get_value(property) : NULL;
	struct icaltimetype typed = value ? icalvalue_get_datetimedate(value) : icaltime_null_time();
	if (icaltime_is_null_time(typed))
		return false;
	*time = zones_read_time(event->zones, property, typed);
	return true;
}

static int64_t day_of(int64_t clock_s)
{
	return clock_s / DAY_S - (clock_s % DAY_S < 0);
}

static struct extent extent_of_duration(struct icaldurationtype duration)
{
	if (duration.is_neg)
		return (struct extent){0};
	return (struct extent){MIN(7 * (int64_t)duration.weeks + duration.days, 1000000),
	                       3600 * (int64_t)duration.hours + 60 * (int64_t)duration.minutes +
	                           duration.seconds};
}

static void read_extent(struct event *event)
{
	struct calendar_time end = event->start;
	bool has_end = read_time(event, property_of(event, ICAL_DTEND_PROPERTY), &end);
	icalproperty *duration = property_of(event, ICAL_DURATION_PROPERTY);
	/* Outlook may write a whole day as midnight to midnight, in its owner's zone. */
	const char *whole = calendar_extension(event->component, "X-MICROSOFT-CDO-ALLDAYEVENT");
	if (whole && g_ascii_strcasecmp(whole, "true") == 0 && event->start.clock_s % DAY_S == 0)
		event->start = (struct calendar_time){event->start.clock_s, .is_date = true};

	if (!has_end && duration)
		event->extent = extent_of_duration(icalproperty_get_duration(duration));
	else if (event->start.is_date)
		event->extent.days = day_of(end.clock_s) - day_of(event->start.clock_s);
	else
		event->extent.seconds = MAX(calendar_time_utc(end) - calendar_time_utc(event->start), 0);
	if (event->start.is_date)
		event->extent = (struct extent){MAX(event->extent.days + event->extent.seconds / DAY_S, 1)};
}

static bool read_event(struct event *event)
{
	icalproperty *uid = property_of(event, ICAL_UID_PROPERTY);
	icalproperty *class = property_of(event, ICAL_CLASS_PROPERTY);
	icalproperty *replaced = property_of(event, ICAL_RECURRENCEID_PROPERTY);
	event->uid = uid && icalproperty_get_uid(uid) ? icalproperty_get_uid(uid) : "";
	event->sequence = icalcomponent_get_sequence(event->component);
	event->is_cancelled |= icalcomponent_get_status(event->component) == ICAL_STATUS_CANCELLED;
	/* The standard asks that a class which is not known count as private. */
	event->is_private = class && icalproperty_get_class(class) != ICAL_CLASS_PUBLIC;
	if ((event->replaces = read_time(event, replaced, &event->replaced))) {
		icalparameter *range = icalproperty_get_first_parameter(replaced, ICAL_RANGE_PARAMETER);
		event->replaces_later = range && icalparameter_get_range(range) == ICAL_RANGE_THISANDFUTURE;
		event->start = event->replaced;
	}
	if (!read_time(event, property_of(event, ICAL_DTSTART_PROPERTY), &event->start) &&
	    !event->replaces)
		return false;
	read_extent(event);
	return true;
}

/* libical puts a complaint in the place of a line that it cannot read. */
static void warn_of_lost_rule(const struct event *event, struct draft *draft)
{
	for (icalproperty *each = property_of(event, ICAL_XLICERROR_PROPERTY); each;
	     each = icalcomponent_get_next_property(event->component, ICAL_XLICERROR_PROPERTY)) {
		const char *complaint = icalproperty_get_xlicerror(each);
		const char *rule = complaint ? strstr(complaint, "FREQ=") : NULL;
		if (rule)
			error_set(&draft->warning,
			          "an event shows only once, since its rule is invalid: %.200s",
			          draft_text(draft, rule));
	}
}

static void read_events(struct calendar *calendar, icalcomponent *parent, struct zones *zones,
                        struct draft *draft)
{
	bool is_cancelled = icalcomponent_get_method(parent) == ICAL_METHOD_CANCEL;
	for (icalcompiter at = icalcomponent_begin_component(parent, ICAL_VEVENT_COMPONENT);
	     icalcompiter_deref(&at); icalcompiter_next(&at)) {
		struct event event = {icalcompiter_deref(&at), zones, calendar->events->len,
		                      .is_cancelled = is_cancelled};
		warn_of_lost_rule(&event, draft);
		if (read_event(&event))
			g_array_append_val(calendar->events, event);
		else
			error_set(&draft->warning, "an event is left out, since it has no valid start");
	}
}

static int compare_numbers(int64_t a, int64_t b)
{
	return (a > b) - (a < b);
}

/* A series and its changes come together: the series first, and the latest revision first. */
static int compare_events(const void *left, const void *right)
{
	const struct event *a = left, *b = right;
	int order = strcmp(a->uid, b->uid);
	order = order ? order : a->replaces - b->replaces;
	order = order ? order : compare_numbers(b->sequence, a->sequence);
	return order ? order : compare_numbers(b->place, a->place);
}

/*
 * What tells the occurrences of a series apart. A whole day is named by its date, though some
 * programs write the moment at which that begins, in UTC.
 */
static int64_t identity_of(struct calendar_time time, bool of_whole_days)
{
	if (!of_whole_days)
		return calendar_time_utc(time);
	bool is_utc = !time.is_date && time.zone && calendar_time_utc(time) == time.clock_s;
	return day_of(time.clock_s + (is_utc ? DAY_S / 2 + 3600 : 0));
}

/* The occurrences of one series that are not to be added, or not again. */
struct exclusions {
	GHashTable *identities, *days;
	bool of_whole_days;
};

/* Returns whether it was not excluded before. A date excludes whatever falls on it. */
static bool exclude(struct exclusions *exclusions, struct calendar_time time)
{
	bool is_day = time.is_date && !exclusions->of_whole_days;
	int64_t day = day_of(time.clock_s);
	int64_t key = is_day ? day : identity_of(time, exclusions->of_whole_days);
	bool had_day = g_hash_table_contains(exclusions->days, &day);
	return g_hash_table_add(is_day ? exclusions->days : exclusions->identities,
	                        g_memdup2(&key, sizeof(key))) &&
	       !had_day;
}

static void add_occurrence(struct calendar *calendar, const struct event *event,
                           struct calendar_time start, struct extent extent)
{
	struct calendar_time end = start;
	end.clock_s += extent.days * DAY_S;
	struct occurrence occurrence = {event, calendar_time_utc(start),
	                                calendar_time_utc(end) + extent.seconds};
	if (!event->is_cancelled && occurrence.start_s < calendar->until_s &&
	    occurrence.end_s >= calendar->from_s)
		g_array_append_val(calendar->occurrences, occurrence);
}

/* An event, and those that replace some of its occurrences. */
struct series {
	const struct event *event, *changes, *changes_end;
	struct exclusions exclusions;
};

static int64_t shift_s(const struct event *change)
{
	return change->start.zone == change->replaced.zone
	           ? change->start.clock_s - change->replaced.clock_s
	           : calendar_time_utc(change->start) - calendar_time_utc(change->replaced);
}

static void add_repeat(struct calendar *calendar, struct series *series, struct calendar_time start,
                       struct extent extent)
{
	if (!exclude(&series->exclusions, start))
		return;
	const struct event *latest = NULL;
	for (const struct event *change = series->changes; change < series->changes_end; change++) {
		if (change->replaces_later &&
		    calendar_time_utc(change->replaced) <= calendar_time_utc(start) &&
		    (!latest || change->replaced.clock_s > latest->replaced.clock_s))
			latest = change;
	}
	if (latest)
		start.clock_s += shift_s(latest);
	add_occurrence(calendar, latest ? latest : series->event, start,
	               latest ? latest->extent : extent);
}

static void add_listed_repeats(struct calendar *calendar, struct series *series)
{
	const struct event *event = series->event;
	for (icalproperty *each = property_of(event, ICAL_RDATE_PROPERTY); each;
	     each = icalcomponent_get_next_property(event->component, ICAL_RDATE_PROPERTY)) {
		struct icaldatetimeperiodtype value = icalproperty_get_rdate(each);
		struct icalperiodtype period = value.period;
		bool is_period = icaltime_is_null_time(value.time);
		if (is_period && icaltime_is_null_time(period.start))
			continue;
		struct calendar_time start =
			zones_read_time(event->zones, each, is_period ? period.start : value.time);
		struct extent extent = is_period ? extent_of_duration(period.duration) : event->extent;
		if (is_period && !icaltime_is_null_time(period.end))
			extent.seconds = MAX(clock_from_ical(period.end) - start.clock_s, 0);
		/* One of the other kind than the series gives only the day. */
		if (start.is_date != event->start.is_date) {
			int64_t days = day_of(start.clock_s) - day_of(event->start.clock_s);
			start = event->start;
			start.clock_s += days * DAY_S;
			extent = event->extent;
		}
		add_repeat(calendar, series, start, extent);
	}
}

/* `kind` is RRULE, or the EXRULE of older calendars. */
static bool apply_rules(struct calendar *calendar, struct series *series, icalproperty_kind kind)
{
	const struct event *event = series->event;
	/* Room for any zone's offset, and for occurrences that are moved into the stretch. */
	int64_t margin_s = DAY_S;
	for (const struct event *change = series->changes; change < series->changes_end; change++)
		margin_s = MAX(margin_s, change->replaces_later ? DAY_S + llabs(shift_s(change)) : 0);
	int64_t length_s = event->extent.days * DAY_S + event->extent.seconds;
	struct recurrence recurrence = {event->start, calendar->from_s - length_s - margin_s,
	                                calendar->until_s + margin_s, &calendar->effort};
	g_autoptr(GArray) starts = g_array_new(false, false, sizeof(int64_t));
	for (icalproperty *each = property_of(event, kind); each;
	     each = icalcomponent_get_next_property(event->component, kind)) {
		if (!recurrence_expand(&recurrence, icalvalue_get_recur(icalproperty_get_value(each)),
		                       starts))
			return false;
	}
	for (guint i = 0; i < starts->len; i++) {
		struct calendar_time start = event->start;
		start.clock_s = g_array_index(starts, int64_t, i);
		if (kind == ICAL_EXRULE_PROPERTY)
			exclude(&series->exclusions, start);
		else
			add_repeat(calendar, series, start, event->extent);
	}
	return true;
}

static bool add_series(struct calendar *calendar, struct series *series)
{
	const struct event *event = series->event;
	for (icalproperty *each = property_of(event, ICAL_EXDATE_PROPERTY); each;
	     each = icalcomponent_get_next_property(event->component, ICAL_EXDATE_PROPERTY)) {
		struct calendar_time time;
		if (!read_time(event, each, &time))
			continue;
		if (!time.zone && !time.is_date && !event->start.is_date)
			time.zone = event->start.zone;
		exclude(&series->exclusions, time);
	}
	if (!apply_rules(calendar, series, ICAL_EXRULE_PROPERTY))
		return false;
	add_repeat(calendar, series, event->start, event->extent);
	add_listed_repeats(calendar, series);
	return apply_rules(calendar, series, ICAL_RRULE_PROPERTY);
}

/* All that have one UID. Some programs give the same to different events, which then all show. */
static bool add_group(struct calendar *calendar, struct event *first, struct event *end)
{
	struct event *changes = first;
	while (changes < end && !changes->replaces)
		changes++;
	g_autoptr(GHashTable) identities =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_autoptr(GHashTable) days = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	bool has_series = changes > first;
	struct series series = {
		first,
		changes,
		end,
		{identities, days, (has_series ? first->start : first->replaced).is_date}};
	if (has_series && first->is_cancelled)
		return true;

	for (struct event *change = changes; change < end; change++) {
		change->is_private |= has_series && first->is_private;
		if (exclude(&series.exclusions, change->replaced))
			add_occurrence(calendar, change, change->start, change->extent);
	}
	for (; series.event < changes && series.event->sequence == first->sequence; series.event++) {
		if (!add_series(calendar, &series))
			return false;
	}
	return true;
}

static bool find_occurrences(struct calendar *calendar)
{
	g_array_sort(calendar->events, compare_events);
	struct event *events = (void *)calendar->events->data;
	for (guint first = 0, end; first < calendar->events->len; first = end) {
		end = first + 1;
		while (end < calendar->events->len && *events[first].uid &&
		       strcmp(events[end].uid, events[first].uid) == 0)
			end++;
		if (!add_group(calendar, &events[first], &events[end]))
			return false;
	}
	return true;
}

static int compare_occurrences(const void *left, const void *right)
{
	const struct occurrence *a = left, *b = right;
	int order = compare_numbers(a->start_s, b->start_s);
	order = order ? order : b->event->start.is_date - a->event->start.is_date;
	return order ? order : compare_numbers(a->event->place, b->event->place);
}

static const char *text_of(const struct event *event, icalproperty_kind kind)
{
	icalproperty *property = property_of(event, kind);
	icalvalue *value = property ? icalproperty_get_value(property) : NULL;
	return value && icalvalue_isa(value) == ICAL_TEXT_VALUE ? icalvalue_get_text(value) : NULL;
}

static void set_details(struct draft *draft, const struct event *event)
{
	draft_set(draft, TITLE, text_of(event, ICAL_SUMMARY_PROPERTY));
	draft_set(draft, LOCATION, text_of(event, ICAL_LOCATION_PROPERTY));
	/* Google's are HTML once they have been styled. */
	const char *description = text_of(event, ICAL_DESCRIPTION_PROPERTY);
	struct html_text reduced = description && html_is_likely(description) ? html_reduce(description)
	                                                                      : (struct html_text){0};
	draft_set(draft, DESCRIPTION, reduced.text ? reduced.text : description);
	g_free(reduced.text);
	g_free(reduced.image);
}

static int64_t wall_ns_of(int64_t utc_s)
{
	return CLAMP(utc_s, 0, (LOCAL_LAST_YEAR - 1970) * 365 * DAY_S) * NS_PER_S;
}

static void add_row(struct draft *draft, const struct occurrence *occurrence, int days)
{
	const struct event *event = occurrence->event;
	bool has_time = !event->start.is_date;
	int64_t start_ns = wall_ns_of(occurrence->start_s), end_ns = wall_ns_of(occurrence->end_s);
	draft_add_row(draft, (struct wall_span){local_midnight_ns(start_ns, 1 - days),
	                                        MAX(end_ns, start_ns + NS_PER_S)});
	draft_set_date(draft, START, start_ns, has_time);
	/* A calendar ends whole days with the day after, and people with the last. */
	draft_set_date(draft, END, has_time ? end_ns : end_ns - NS_PER_S, has_time);
	if (event->is_private)
		draft_set(draft, TITLE, PRIVATE_TITLE);
	else
		set_details(draft, event);
}

static bool add_rows(struct draft *draft, const struct input *input, struct calendar *calendar,
                     struct error *error)
{
	int days = input->options.days;
	draft->fresh = (struct wall_span){local_midnight_ns(input->wall_ns, 0),
	                                  local_midnight_ns(input->wall_ns, 1)};
	calendar->from_s = draft->fresh.from_ns / NS_PER_S;
	calendar->until_s = local_midnight_ns(input->wall_ns, days + SPARE_DAYS) / NS_PER_S;
	if (!find_occurrences(calendar))
		return error_set(error, "has events that repeat more often than the limit of %d times",
		                 MAX_STEPS);
	g_array_sort(calendar->occurrences, compare_occurrences);
	draft->kind = TABLE_CALENDAR;
	draft_add_columns(draft, columns);
	int64_t needed_until_s = local_midnight_ns(input->wall_ns, days) / NS_PER_S;
	for (guint i = 0; i < calendar->occurrences->len && draft_is_sound(draft); i++) {
		const struct occurrence *each = &g_array_index(calendar->occurrences, struct occurrence, i);
		if (each->start_s >= needed_until_s && i >= TABLE_MAX_ROWS / 10)
			break;
		add_row(draft, each, days);
	}
	return true;
}

static bool ends_with(const char *text, const char *last_line)
{
	const char *last = NULL;
	for (const char *at = text; (at = strcasestr(at, last_line)); at++)
		last = at;
	return last && !strcasestr(last, "BEGIN:");
}

/* NULL if it is not whole. Events without a calendar around them get one. */
static icalcomponent *parse(const char *text)
{
	icalerror_set_errors_are_fatal(false);
	const char *start = strcasestr(text, "BEGIN:VCALENDAR");
	if (start)
		return ends_with(start, "END:VCALENDAR") ? icalparser_parse_string(start) : NULL;
	g_autofree char *wrapped = g_strconcat("BEGIN:VCALENDAR\n", text, "\nEND:VCALENDAR\n", NULL);
	return ends_with(text, "END:VEVENT") ? icalparser_parse_string(wrapped) : NULL;
}

bool calendar_read(struct draft *draft, const struct input *input, const char *text,
                   struct error *error)
{
	if (!strcasestr(text, "BEGIN:V"))
		return error_set(error, "is not a calendar: it lacks BEGIN:VCALENDAR");
	icalcomponent *root = parse(text);
	if (!root)
		return error_set(error, "is a calendar that is cut off or damaged");

	g_autoptr(GArray) events = g_array_new(false, false, sizeof(struct event));
	g_autoptr(GArray) occurrences = g_array_new(false, false, sizeof(struct occurrence));
	struct calendar calendar = {events, occurrences, .effort = MAX_STEPS};
	GSList *all_zones = NULL;
	/* Files that have been joined hold several. */
	bool is_one = icalcomponent_isa(root) == ICAL_VCALENDAR_COMPONENT;
	for (icalcomponent *each =
	         is_one ? root : icalcomponent_get_first_component(root, ICAL_VCALENDAR_COMPONENT);
	     each;
	     each = is_one ? NULL : icalcomponent_get_next_component(root, ICAL_VCALENDAR_COMPONENT)) {
		const char *name = calendar_extension(each, "X-WR-CALNAME");
		draft->title = name && !*draft->title ? draft_text(draft, name) : draft->title;
		all_zones = g_slist_prepend(all_zones, zones_create(each, draft));
		read_events(&calendar, each, all_zones->data, draft);
	}
	bool done = add_rows(draft, input, &calendar, error);
	for (; all_zones; all_zones = g_slist_delete_link(all_zones, all_zones))
		zones_destroy(all_zones->data);
	icalcomponent_free(root);
	return done;
}
