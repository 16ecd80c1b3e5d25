#pragma once

#include "base/time.h"
#include "base/util.h"

/*
 * Local time, in one zone for the whole process: that of the show that plays. All of this is safe
 * on any thread; nothing else may call tzset, localtime or mktime.
 */

#define SECONDS_PER_DAY 86400
#define ZONE_NAME_BYTES 256
/* A wall_ns reaches the year 2262; these leave room for arithmetic. */
#define LOCAL_FIRST_YEAR 1970
#define LOCAL_LAST_YEAR 2199

/* Takes a name such as "Europe/Berlin", or NULL for the system's zone. It reads a system file. */
void local_time_use_zone(const char *name);
/* The one in use, as another process would take it. */
void local_time_zone_name(char name[ZONE_NAME_BYTES]);

/* Ready for strftime. */
struct tm local_time_at(int64_t wall_ns);

/*
 * The first moment at which the clock shows that date and time, or has jumped past it. Fields may
 * be out of range, as for mktime: a `tm_mday` one higher is the next day.
 */
int64_t local_time_to_wall_ns(struct tm local);
/* The start of the day that lies so many days from that moment's. */
int64_t local_midnight_ns(int64_t wall_ns, int days_on);
/* Seconds since the Unix epoch, of a date and time in UTC. */
int64_t utc_seconds_of(struct tm fields);

/* Reads `YYYY-MM-DD`, then optionally `HH:MM` or `HH:MM:SS`; refuses dates that do not exist. */
bool local_time_parse(const char *text, struct tm *local);

/* January is month 1. */
int days_in_month(int year, int month);
