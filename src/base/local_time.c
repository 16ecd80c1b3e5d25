#include "base/local_time.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *system_zone;

/*
 * Adding a variable moves the environment under other threads, but replacing one only swaps a
 * pointer. So TZ exists from before the first thread.
 */
__attribute__((constructor)) static void claim_variable(void)
{
	setenv("TZ", ":/etc/localtime", false);
	system_zone = getenv("TZ");
}

void local_time_use_zone(const char *name)
{
	pthread_mutex_lock(&lock);
	/* By way of another zone, or libc would not notice that the system's has been changed. */
	setenv("TZ", "UTC0", true);
	tzset();
	setenv("TZ", name ? name : system_zone, true);
	tzset();
	pthread_mutex_unlock(&lock);
}

void local_time_zone_name(char name[ZONE_NAME_BYTES])
{
	pthread_mutex_lock(&lock);
	const char *zone = getenv("TZ");
	snprintf(name, ZONE_NAME_BYTES, "%s", zone ? zone : system_zone);
	pthread_mutex_unlock(&lock);
}

static struct tm local_at_second(int64_t second)
{
	time_t time = (time_t)second;
	struct tm local = {0};
	pthread_mutex_lock(&lock);
	localtime_r(&time, &local);
	pthread_mutex_unlock(&lock);
	return local;
}

struct tm local_time_at(int64_t wall_ns)
{
	return local_at_second(wall_ns / NS_PER_S);
}

static int64_t offset_at(int64_t second)
{
	return local_at_second(second).tm_gmtoff;
}

static int64_t seconds_as_utc(struct tm *fields)
{
	pthread_mutex_lock(&lock);
	int64_t seconds = timegm(fields);
	pthread_mutex_unlock(&lock);
	return seconds;
}

int64_t utc_seconds_of(struct tm fields)
{
	return seconds_as_utc(&fields);
}

/* mktime's answer for a repeated or skipped hour depends on the calls before it. */
int64_t local_time_to_wall_ns(struct tm local)
{
	int64_t shown = seconds_as_utc(&local);
	int64_t before = offset_at(shown - SECONDS_PER_DAY), after = offset_at(shown + SECONDS_PER_DAY);
	if (offset_at(shown - before) == before)
		return (shown - before) * NS_PER_S;

	int64_t early = shown - after, late = max_int64(shown - before, early);
	while (early < late) {
		int64_t middle = early + (late - early) / 2;
		if (middle + offset_at(middle) >= shown)
			late = middle;
		else
			early = middle + 1;
	}
	return early * NS_PER_S;
}

int64_t local_midnight_ns(int64_t wall_ns, int days_on)
{
	struct tm day = local_time_at(wall_ns);
	return local_time_to_wall_ns((struct tm){
		.tm_year = day.tm_year, .tm_mon = day.tm_mon, .tm_mday = day.tm_mday + days_on});
}

bool local_time_parse(const char *text, struct tm *local)
{
	static const char *const forms[] = {
		"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S",
	};
	for (size_t i = 0; i < LENGTH_OF(forms); i++) {
		*local = (struct tm){0};
		const char *end = strptime(text, forms[i], local);
		if (!end || *end)
			continue;
		int day = local->tm_mday, year = local->tm_year + 1900;
		seconds_as_utc(local);
		return year >= LOCAL_FIRST_YEAR && year <= LOCAL_LAST_YEAR && local->tm_mday == day;
	}
	return false;
}

int days_in_month(int year, int month)
{
	static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
	bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
	return days[month - 1] + (month == 2 && leap);
}
