#pragma once

#include "base/time.h"
#include "base/util.h"

/*
 * Local time, in one zone for the whole process: that of the show that plays. All of this is safe
 * on any thread; nothing else may call tzset, localtime or mktime.
 */

#define SECONDS_PER_DAY 86400

/* Takes a name such as "Europe/Berlin", or NULL for the system's zone. It reads a system file. */
void local_time_use_zone(const char *name);

/* Ready for strftime. */
struct tm local_time_at(int64_t wall_ns);

/*
 * The first moment at which the clock shows that date and time, or has jumped past it. Fields may
 * be out of range, as for mktime: a `tm_mday` one higher is the next day.
 */
int64_t local_time_to_wall_ns(struct tm local);

/* Reads `YYYY-MM-DD`, then optionally `HH:MM` or `HH:MM:SS`; refuses dates that do not exist. */
bool local_time_parse(const char *text, struct tm *local);

/* January is month 1. */
int days_in_month(int year, int month);
