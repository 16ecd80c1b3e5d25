#include "scenes/content/date_locale.h"

#include <langinfo.h>
#include <stdio.h>
#include <string.h>

#include "assets/deps.h"

/* Month names must come in UTF-8, whatever encoding the locale's name asks for. */
locale_t date_locale_open(const struct scene_setup *setup)
{
	char name[128] = "";
	if (setup->locale)
		snprintf(name, sizeof(name), "%.*s.UTF-8%s", (int)strcspn(setup->locale, ".@"),
		         setup->locale, strchrnul(setup->locale, '@'));
	locale_t locale = newlocale(LC_TIME_MASK, name, (locale_t)0);
	if (locale)
		return locale;
	if (setup->locale)
		asset_deps_warn(setup->deps,
		                "the locale %s is not installed, so dates are in English; "
		                "add it with dpkg-reconfigure locales",
		                name);
	return newlocale(LC_TIME_MASK, "C", (locale_t)0);
}

/* A locale's own time has seconds, and its own date is all figures. They only show its customs. */
struct date_formats date_formats_of(locale_t locale)
{
	const char *own_time = nl_langinfo_l(T_FMT, locale), *own_date = nl_langinfo_l(D_FMT, locale);
	const char *time =
		strstr(own_time, "%r") || strstr(own_time, "%p") ? "%-I:%M\u00a0%p" : "%H:%M";
	if (strncmp(own_date, "%m", 2) == 0)
		return (struct date_formats){time, "%A, %B %-d", "%a, %b %-d", "%B %-d, %Y"};
	if (strncasecmp(own_date, "%y", 2) == 0)
		return (struct date_formats){time, "%x %A", "%x %a", "%x"};
	if (strstr(nl_langinfo_l(_NL_LOCALE_NAME(LC_TIME), locale), "de_"))
		return (struct date_formats){time, "%A, %-d. %B", "%a %-d. %b", "%-d. %B %Y"};
	return (struct date_formats){time, "%A %-d %B", "%a %-d %b", "%-d %B %Y"};
}
