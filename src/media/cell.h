#pragma once

#include <time.h>

#include "base/util.h"

/* What the text of a table's cell may stand for. */

/* A number as people type it, with a short unit or currency: `3,50`, `€ 1.200,00`, `-4 °C`. */
bool cell_number(const char *text, double *number);

struct cell_date {
	struct tm local; /* ready for strftime */
	int64_t wall_ns;
	bool has_time;
};

/* A date of ISO 8601. One with a zone, such as `2027-03-01T09:00:00Z`, becomes local. */
bool cell_date(const char *text, struct cell_date *date);

/* A time of day alone, such as `9:30` or `9:30 pm`, in seconds from midnight. */
bool cell_time_of_day(const char *text, int *seconds);
