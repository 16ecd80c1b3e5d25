#pragma once

#include <locale.h>

#include "scenes/scene.h"

/* How the show's locale writes dates and times. */

/* Release it with freelocale(). NULL without memory. */
locale_t date_locale_open(const struct scene_setup *setup);

/* All are for strftime. */
struct date_formats {
	const char *time;                  /* hours and minutes */
	const char *day, *abbreviated_day; /* the weekday, day and month */
	const char *with_year;             /* the day, month and year */
};

struct date_formats date_formats_of(locale_t locale);
