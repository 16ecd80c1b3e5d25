#include "loaders/data/zones.h"

#include <string.h>
#include <unicode/ucal.h>
#include <unicode/ustring.h>

#include "base/local_time.h"

#define NAME_CHARACTERS 128
#define EPOCH_DAY 719163 /* 1970-01-01, as GDate counts */

/* One of the two, or neither for UTC. */
struct zone_rules {
	GTimeZone *known;
	icaltimezone *described; /* by the calendar */
};

static const struct zone_rules utc;

struct zones {
	icalcomponent *calendar;
	struct draft *draft;
	GHashTable *by_name; /* NULL for one that could not be found */
	const char *usual;   /* the name of the calendar's own, or NULL */
};

static void free_rules(void *pointer)
{
	struct zone_rules *rules = pointer;
	if (rules && rules->known)
		g_time_zone_unref(rules->known);
	g_free(rules);
}

const char *calendar_extension(icalcomponent *component, const char *name)
{
	for (icalproperty *each = icalcomponent_get_first_property(component, ICAL_X_PROPERTY); each;
	     each = icalcomponent_get_next_property(component, ICAL_X_PROPERTY)) {
		const char *own = icalproperty_get_x_name(each);
		if (own && g_ascii_strcasecmp(own, name) == 0)
			return icalproperty_get_x(each);
	}
	return NULL;
}

struct zones *zones_create(icalcomponent *calendar, struct draft *draft)
{
	struct zones *zones = g_new(struct zones, 1);
	*zones = (struct zones){calendar, draft,
	                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_rules),
	                        calendar_extension(calendar, "X-WR-TIMEZONE")};
	return zones;
}

void zones_destroy(struct zones *zones)
{
	g_hash_table_unref(zones->by_name);
	g_free(zones);
}

/* Some programs put a path before the name: /mozilla.org/20050126_1/Europe/Berlin. */
static GTimeZone *find_by_place(const char *name)
{
	for (const char *part = name; part; part = strchr(part, '/')) {
		part += *part == '/';
		GTimeZone *zone = g_ascii_isalpha(*part) && strchr(part, '/') && !strchr(part, '.')
		                      ? g_time_zone_new_identifier(part)
		                      : NULL;
		if (zone)
			return zone;
	}
	return NULL;
}

/* Outlook's, such as "W. Europe Standard Time". */
static GTimeZone *find_by_windows_name(const char *name)
{
	UChar wide[NAME_CHARACTERS], place[NAME_CHARACTERS];
	char text[NAME_CHARACTERS];
	UErrorCode status = U_ZERO_ERROR;
	int32_t length = 0;
	u_strFromUTF8(wide, NAME_CHARACTERS, &length, name, -1, &status);
	length = ucal_getTimeZoneIDForWindowsID(wide, length, NULL, place, NAME_CHARACTERS, &status);
	u_strToUTF8(text, sizeof(text), NULL, place, length, &status);
	return status == U_ZERO_ERROR && length > 0 ? g_time_zone_new_identifier(text) : NULL;
}

/* What Windows shows people, "(UTC+01:00) Amsterdam, Berlin, Bern", or a name such as CET. */
static GTimeZone *find_by_label(const char *name)
{
	if (*name != '(')
		return g_ascii_isalpha(*name) && !strpbrk(name, "+-./ ") ? g_time_zone_new_identifier(name)
		                                                         : NULL;
	g_auto(GStrv) words = g_strsplit_set(name + strcspn(name, ")"), "),:&", 16);
	for (char **word = words; *word; word++) {
		static const char *const regions[] = {"Europe",    "America", "Asia",
		                                      "Australia", "Africa",  "Pacific"};
		g_autofree char *windows =
			g_strdup_printf("%.*s Standard Time", (int)strcspn(g_strstrip(*word), " "), *word);
		GTimeZone *zone = strstr(*word, " Time (US") ? find_by_windows_name(windows) : NULL;
		for (size_t i = 0; i < LENGTH_OF(regions) && **word && !zone; i++) {
			g_autofree char *place = g_strdup_printf("%s/%s", regions[i], *word);
			zone = find_by_place(g_strdelimit(place, " ", '_'));
		}
		if (zone)
			return zone;
	}
	return NULL;
}

/* As in GMT+0100, which unlike POSIX's lies east. */
static GTimeZone *find_by_offset(const char *name)
{
	bool has_offset = (g_str_has_prefix(name, "GMT") || g_str_has_prefix(name, "UTC")) &&
	                  (name[3] == '+' || name[3] == '-') && g_ascii_isdigit(name[4]);
	if (!has_offset)
		return NULL;
	g_autofree char *offset =
		g_strdup_printf("%c%s%s", name[3], g_ascii_isdigit(name[5]) ? "" : "0", name + 4);
	return g_time_zone_new_identifier(offset);
}

/* The system knows a place's rules better than a calendar, which often lists only a few years. */
static struct zone_rules *find_rules(const struct zones *zones, const char *name)
{
	struct zone_rules rules = {find_by_place(name)};
	if (!rules.known)
		rules.described = icalcomponent_get_timezone(zones->calendar, name);
	if (!rules.known && !rules.described && !(rules.known = find_by_windows_name(name)) &&
	    !(rules.known = find_by_offset(name)))
		rules.known = find_by_label(name);
	if (rules.known || rules.described)
		return g_memdup2(&rules, sizeof(rules));
	error_set(&zones->draft->warning,
	          "the time zone '%.100s' is unknown, so its times count as local", name);
	return NULL;
}

static const struct zone_rules *rules_named(struct zones *zones, const char *name)
{
	void *rules;
	if (!g_hash_table_lookup_extended(zones->by_name, name, NULL, &rules))
		g_hash_table_insert(zones->by_name, g_strdup(name), rules = find_rules(zones, name));
	return rules;
}

struct calendar_time zones_read_time(struct zones *zones, icalproperty *property,
                                     struct icaltimetype value)
{
	struct calendar_time time = {clock_from_ical(value), .is_date = value.is_date};
	icalparameter *parameter = icalproperty_get_first_parameter(property, ICAL_TZID_PARAMETER);
	const char *name = parameter ? icalparameter_get_tzid(parameter) : zones->usual;
	if (!time.is_date)
		time.zone = icaltime_is_utc(value) ? &utc : name ? rules_named(zones, name) : NULL;
	return time;
}

/* These go by GDate, since time_t may have 32 bits. */
struct icaltimetype clock_to_ical(int64_t clock_s, bool is_date)
{
	int64_t since_first_day_s =
		MAX(clock_s + (int64_t)EPOCH_DAY * SECONDS_PER_DAY, SECONDS_PER_DAY);
	int second = (int)(since_first_day_s % SECONDS_PER_DAY);
	GDate date;
	g_date_clear(&date, 1);
	g_date_set_julian(&date, (guint32)(since_first_day_s / SECONDS_PER_DAY));
	return (struct icaltimetype){g_date_get_year(&date), (int)g_date_get_month(&date),
	                             g_date_get_day(&date),  second / 3600,
	                             second / 60 % 60,       second % 60,
	                             .is_date = is_date};
}

int64_t clock_from_ical(struct icaltimetype time)
{
	GDate date;
	g_date_clear(&date, 1);
	g_date_set_dmy(&date, 1, (GDateMonth)CLAMP(time.month, 1, 12),
	               (GDateYear)CLAMP(time.year, 1, 9999));
	int64_t day = (int64_t)g_date_get_julian(&date) - EPOCH_DAY + time.day - 1;
	return day * SECONDS_PER_DAY +
	       (time.is_date ? 0 : time.hour * 3600 + time.minute * 60 + time.second);
}

static int offset_at(const struct zone_rules *rules, int64_t utc_s)
{
	const int64_t last_s = (int64_t)(LOCAL_LAST_YEAR - 1970) * 365 * SECONDS_PER_DAY;
	utc_s = CLAMP(utc_s, 0, last_s);
	if (!rules)
		return (int)local_time_at(utc_s * NS_PER_S).tm_gmtoff;
	if (rules->known)
		return g_time_zone_get_offset(
			rules->known, g_time_zone_find_interval(rules->known, G_TIME_TYPE_UNIVERSAL, utc_s));
	struct icaltimetype time = clock_to_ical(utc_s, false);
	return rules->described ? icaltimezone_get_utc_offset_of_utc_time(rules->described, &time, NULL)
	                        : 0;
}

/* RFC 5545, 3.3.5: a time that comes twice, or not at all, has the earlier offset. */
int64_t calendar_time_utc(struct calendar_time time)
{
	int before = offset_at(time.zone, time.clock_s - SECONDS_PER_DAY);
	int after = offset_at(time.zone, time.clock_s - before);
	bool is_after = after != before && offset_at(time.zone, time.clock_s - after) == after;
	return time.clock_s - (is_after ? after : before);
}
