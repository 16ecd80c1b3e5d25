#include "media/cell.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/local_time.h"

#define DIGITS "0123456789"
#define MAX_UNIT_BYTES 7

/* Passes over the first of the choices that the text starts with, if any. */
static bool skip_one_of(const char **text, const char *const *choices)
{
	for (; *choices; choices++) {
		if (strncmp(*text, *choices, strlen(*choices)) == 0) {
			*text += strlen(*choices);
			return true;
		}
	}
	return false;
}

static const char *const spaces[] = {" ", "\u00a0", "\u202f", NULL};

static bool skip_sign(const char **text)
{
	*text += **text == '+';
	return skip_one_of(text, (const char *const[]){"-", "−", NULL});
}

static void skip_currency(const char **text)
{
	static const char *const signs[] = {"$",   "€",   "£",   "¥",   "₹",   "₩",   "₪",   "₺", "R$",
	                                    "kr.", "kr ", "CHF", "Fr.", "EUR", "USD", "GBP", NULL};
	if (skip_one_of(text, signs))
		skip_one_of(text, spaces);
}

/* A mark before three digits may stand between thousands: `1,200` and `1.200,50`, not `1.200`. */
static bool skip_thousands_mark(const char **text, double whole, char *mark)
{
	const char *rest = *text;
	char own = *rest;
	if (!skip_one_of(&rest, spaces) &&
	    !skip_one_of(&rest, (const char *const[]){",", ".", "'", "’", NULL}))
		return false;
	if (whole == 0 || strspn(rest, DIGITS) != 3 || (*mark && own != *mark) ||
	    (own == '.' && !*mark && rest[3] != '.' && rest[3] != ','))
		return false;
	*mark = own;
	*text = rest;
	return true;
}

/* As spreadsheets and jq write one. Without its sign, 12E3 is more likely a name. */
static double scan_exponent(const char **text)
{
	const char *at = *text;
	if (tolower((uint8_t)at[0]) != 'e' || (at[1] != '+' && at[1] != '-') ||
	    !isdigit((uint8_t)at[2]))
		return 1;
	return pow(10, (double)strtol(at + 1, (char **)text, 10));
}

bool cell_number(const char *text, double *number)
{
	bool negative = skip_sign(&text);
	skip_currency(&text);
	negative |= skip_sign(&text);
	if (!isdigit((uint8_t)text[*text == '.']))
		return false;

	double value = 0, divisor = 1;
	char mark = '\0';
	do {
		for (; isdigit((uint8_t)*text); text++)
			value = value * 10 + (*text - '0');
	} while (skip_thousands_mark(&text, value, &mark));
	if (*text == '.' || *text == ',') {
		for (text++; isdigit((uint8_t)*text); text++) {
			value = value * 10 + (*text - '0');
			divisor *= 10;
		}
	}
	*number = (negative ? -value : value) * scan_exponent(&text) / divisor;
	skip_one_of(&text, spaces);
	return strlen(text) <= MAX_UNIT_BYTES && !strpbrk(text, DIGITS " \n") && isfinite(*number);
}

/* Exactly so many digits. */
static bool scan_digits(const char **text, size_t count, int *value)
{
	if (strspn(*text, DIGITS) < count)
		return false;
	for (*value = 0; count > 0; count--)
		*value = *value * 10 + *(*text)++ - '0';
	return true;
}

static bool skip(const char **text, char wanted)
{
	bool found = **text == wanted;
	*text += found;
	return found;
}

static bool scan_time(const char **text, struct tm *time)
{
	if (!(scan_digits(text, 2, &time->tm_hour) || scan_digits(text, 1, &time->tm_hour)) ||
	    !skip(text, ':') || !scan_digits(text, 2, &time->tm_min) ||
	    (skip(text, ':') && !scan_digits(text, 2, &time->tm_sec)))
		return false;
	if (skip(text, '.'))
		*text += strspn(*text, DIGITS);
	return time->tm_hour < 24 && time->tm_min < 60 && time->tm_sec < 60;
}

static bool parse_offset(const char *text, int *seconds)
{
	*seconds = 0;
	skip(&text, ' ');
	if (strcasecmp(text, "Z") == 0 || strcmp(text, "UTC") == 0)
		return true;
	int sign = skip(&text, '-') ? -1 : skip(&text, '+'), hours, minutes = 0;
	if (sign == 0 || !scan_digits(&text, 2, &hours))
		return false;
	skip(&text, ':');
	scan_digits(&text, 2, &minutes);
	*seconds = sign * (hours * 3600 + minutes * 60);
	return !*text;
}

bool cell_date(const char *text, struct cell_date *date)
{
	struct tm typed = {0};
	int year, month, offset_s;
	if (!scan_digits(&text, 4, &year) || !skip(&text, '-') || !scan_digits(&text, 2, &month) ||
	    !skip(&text, '-') || !scan_digits(&text, 2, &typed.tm_mday) || year < LOCAL_FIRST_YEAR ||
	    year > LOCAL_LAST_YEAR || month < 1 || month > 12 || typed.tm_mday < 1 ||
	    typed.tm_mday > days_in_month(year, month))
		return false;
	typed.tm_year = year - 1900;
	typed.tm_mon = month - 1;
	date->has_time = skip(&text, 'T') || skip(&text, ' ');
	if (date->has_time && !scan_time(&text, &typed))
		return false;

	if (!*text)
		date->wall_ns = local_time_to_wall_ns(typed);
	else if (date->has_time && parse_offset(text, &offset_s))
		date->wall_ns = (utc_seconds_of(typed) - offset_s) * NS_PER_S;
	else
		return false;
	date->local = local_time_at(date->wall_ns);
	return true;
}

bool cell_time_of_day(const char *text, int *seconds)
{
	struct tm time = {0};
	if (!scan_time(&text, &time))
		return false;
	skip_one_of(&text, spaces);
	bool is_pm = strcasecmp(text, "pm") == 0;
	if (is_pm || strcasecmp(text, "am") == 0)
		time.tm_hour = time.tm_hour % 12 + 12 * is_pm;
	else if (*text)
		return false;
	*seconds = time.tm_hour * 3600 + time.tm_min * 60 + time.tm_sec;
	return true;
}
