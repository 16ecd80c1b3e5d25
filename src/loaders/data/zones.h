#pragma once

#include <libical/ical.h>

#include "loaders/data/draft.h"

/* The time zones of one calendar. */
struct zones;
struct zone_rules;

/* A time as a calendar writes it. */
struct calendar_time {
	int64_t clock_s; /* what clocks in its zone show, counted from 1970 as if that were UTC */
	const struct zone_rules *zone; /* NULL for the sign's own, as with all whole days */
	bool is_date;
};

/* Names that cannot be found leave a warning in the draft. */
struct zones *zones_create(icalcomponent *calendar, struct draft *draft);
void zones_destroy(struct zones *zones);

/* A value of that property, in the zone that the property names. */
struct calendar_time zones_read_time(struct zones *zones, icalproperty *property,
                                     struct icaltimetype value);

/* In seconds since the Unix epoch. */
int64_t calendar_time_utc(struct calendar_time time);

/* To libical's form and back, without a zone. */
struct icaltimetype clock_to_ical(int64_t clock_s, bool is_date);
int64_t clock_from_ical(struct icaltimetype time);

/* The value of one of a component's X- properties, or NULL. */
const char *calendar_extension(icalcomponent *component, const char *name);
