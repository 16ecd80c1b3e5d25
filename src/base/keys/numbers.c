/* The key types that are made of numbers. */

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/keys/values.h"
#include "base/time.h"

#define DIGITS "0123456789"
/* Keeps every number, and the product of a few, well inside a float. */
#define NUMBER_MAX 1e12
#define TIME_MAX_S 3.2e9
/* The limits of a length are in pixels; a percentage is held to them as one of this many. */
#define NOMINAL_WHOLE_PIXELS 1000

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t");
}

/* Reads a decimal number and the blanks after it. strtod alone would take "0x10" and "nan" too. */
static bool scan_number(const char **text, double *number)
{
	char decimal[64] = "";
	size_t length = strspn(*text, DIGITS "+-.eE");
	if (length >= sizeof(decimal))
		return false;
	memcpy(decimal, *text, length);

	char *end;
	*number = strtod(decimal, &end);
	*text = skip_blanks(*text + (end - decimal));
	return end != decimal && fabs(*number) <= NUMBER_MAX;
}

static bool refuse(struct error *error, const char *text, const char *expected)
{
	const char *comma = strchr(text, ',');
	bool decimal_comma = comma && comma > text && isdigit((unsigned char)comma[-1]) &&
	                     isdigit((unsigned char)comma[1]);
	return error_set(error, "'%.100s' is not %s%s", text, expected,
	                 decimal_comma ? "; write decimals with a point, and thousands without a mark"
	                               : "");
}

static bool in_range(const struct key *key, double number)
{
	return (key->min == 0 && key->max == 0) || (number >= key->min && number <= key->max);
}

/* The message gives the limits times `scale`, in `unit`. */
static bool check_range(const struct key *key, double number, const char *text, double scale,
                        const char *unit, struct error *error)
{
	return in_range(key, number) ||
	       error_set(error, "%.100s is out of range: use %.10g%s to %.10g%s", text,
	                 key->min * scale, unit, key->max * scale, unit);
}

static void unset_float(void *value)
{
	*(float *)value = NAN;
}

static bool parse_integer(const struct key *key, const char *text,
                          UNUSED struct key_context *context, void *value, struct error *error)
{
	const char *rest = text;
	double number;
	if (!scan_number(&rest, &number) || *rest || number != floor(number))
		return refuse(error, text, "a whole number");
	if (!check_range(key, number, text, 1, "", error) ||
	    !check_range(&(struct key){.min = INT32_MIN, .max = INT32_MAX}, number, text, 1, "", error))
		return false;
	*(int *)value = (int)number;
	return true;
}

static bool parse_percent(const struct key *key, const char *text, struct key_context *context,
                          void *value, struct error *error)
{
	char number[64];
	size_t length = strlen(text);
	snprintf(number, sizeof(number), "%.*s", (int)length - (length > 1 && text[length - 1] == '%'),
	         text);
	return parse_integer(key, length < sizeof(number) ? number : text, context, value, error);
}

static bool parse_number(const struct key *key, const char *text,
                         UNUSED struct key_context *context, void *value, struct error *error)
{
	const char *rest = text;
	double number;
	if (!scan_number(&rest, &number) || *rest)
		return refuse(error, text, "a number");
	*(float *)value = (float)number;
	return check_range(key, number, text, 1, "", error);
}

static bool parse_percentage(const struct key *key, const char *text,
                             UNUSED struct key_context *context, void *value, struct error *error)
{
	const char *rest = text;
	double number;
	/* A bare 0.5 can only be a half, but a bare 2 could be 2% or twice. */
	if (!scan_number(&rest, &number) || (*rest ? strcmp(rest, "%") != 0 : fabs(number) > 1))
		return refuse(error, text, "a percentage such as 50%");
	if (*rest)
		number /= 100;
	*(float *)value = (float)number;
	return check_range(key, number, text, 100, "%", error);
}

static const struct time_unit {
	int64_t ns;
	const char *names[6];
} time_units[] = {
	{NS_PER_MS, {"ms", "msec", "millisecond", "milliseconds"}},
	{NS_PER_S, {"s", "sec", "secs", "second", "seconds"}},
	{60 * NS_PER_S, {"min", "m", "mins", "minute", "minutes"}},
	{3600 * NS_PER_S, {"h", "hr", "hrs", "hour", "hours"}},
	{86400 * NS_PER_S, {"d", "day", "days"}},
};

/* Returns the unit's nanoseconds, or 0. */
static int64_t scan_time_unit(const char **text)
{
	size_t length = strcspn(*text, DIGITS " \t");
	for (size_t i = 0; i < LENGTH_OF(time_units); i++) {
		for (const char *const *name = time_units[i].names; *name; name++) {
			if (strlen(*name) == length && strncasecmp(*text, *name, length) == 0) {
				*text = skip_blanks(*text + length);
				return time_units[i].ns;
			}
		}
	}
	return 0;
}

/* The largest unit up to hours in which a limit is a whole number. */
static const struct time_unit *unit_for(double seconds)
{
	const struct time_unit *unit = &time_units[seconds == 0 ? 1 : 3];
	while (unit > time_units && llround(seconds * (double)NS_PER_S) % unit->ns != 0)
		unit--;
	return unit;
}

static bool time_out_of_range(const struct key *key, const char *text, struct error *error)
{
	double max = key->max > 0 ? key->max : TIME_MAX_S;
	const struct time_unit *low = unit_for(key->min), *high = unit_for(max);
	return error_set(error, "%.100s is out of range: use %.10g%s to %.10g%s", text,
	                 key->min * (double)NS_PER_S / (double)low->ns, low->names[0],
	                 max * (double)NS_PER_S / (double)high->ns, high->names[0]);
}

static bool parse_time(const struct key *key, const char *text, UNUSED struct key_context *context,
                       void *value, struct error *error)
{
	int64_t total_ns = 0;
	const char *rest = text;
	do {
		bool first = rest == text;
		double number;
		int64_t unit_ns = 0;
		if (scan_number(&rest, &number))
			unit_ns = first && !*rest ? NS_PER_S : scan_time_unit(&rest);
		if (!unit_ns)
			return refuse(error, text, "a time such as 500ms, 10s, 2min or 1h");
		if (number < 0 || number * (double)unit_ns + (double)total_ns > TIME_MAX_S * NS_PER_S)
			return time_out_of_range(key, text, error);
		/* In two parts, as a double cannot count the nanoseconds in a year. */
		total_ns += (int64_t)number * unit_ns + llround(fmod(number, 1) * (double)unit_ns);
	} while (*rest);

	*(int64_t *)value = total_ns;
	return in_range(key, (double)total_ns / (double)NS_PER_S) ||
	       time_out_of_range(key, text, error);
}

static void unset_time(void *value)
{
	*(int64_t *)value = KEY_UNSET;
}

bool length_scan(const char **text, struct length *length)
{
	double number;
	if (!scan_number(text, &number))
		return false;
	length->is_fraction = **text == '%';
	length->amount = (float)(length->is_fraction ? number / 100 : number);
	if (length->is_fraction)
		*text += 1;
	else if (strncasecmp(*text, "px", 2) == 0)
		*text += 2;
	*text = skip_blanks(*text);
	return true;
}

static bool parse_length(const struct key *key, const char *text,
                         UNUSED struct key_context *context, void *value, struct error *error)
{
	struct length *length = value;
	const char *rest = text;
	if (!length_scan(&rest, length) || *rest)
		return refuse(error, text, "a length such as 40px or 5%");
	double pixels = length_pixels(*length, NOMINAL_WHOLE_PIXELS);
	if (length->is_fraction)
		return check_range(key, pixels, text, 100.0 / NOMINAL_WHOLE_PIXELS, "%", error);
	return check_range(key, pixels, text, 1, "px", error);
}

static void unset_length(void *value)
{
	*(struct length *)value = (struct length){NAN, false};
}

static bool scan_times_sign(const char **text)
{
	static const char *const signs[] = {"x", "X", "×", "*"};
	for (size_t i = 0; i < LENGTH_OF(signs); i++) {
		if (strncmp(*text, signs[i], strlen(signs[i])) == 0) {
			*text = skip_blanks(*text + strlen(signs[i]));
			return true;
		}
	}
	return false;
}

static bool parse_size(const struct key *key, const char *text, UNUSED struct key_context *context,
                       void *value, struct error *error)
{
	const char *rest = text;
	double width, height;
	if (!scan_number(&rest, &width) || !scan_times_sign(&rest) || !scan_number(&rest, &height) ||
	    *rest || width != floor(width) || height != floor(height))
		return refuse(error, text, "a size such as 1920x1080");

	const struct key *limits = key->max > 0 ? key : &(struct key){.min = 1, .max = CANVAS_MAX_SIDE};
	if (!in_range(limits, width) || !in_range(limits, height))
		return error_set(error, "%.100s is out of range: each side may be %g to %g", text,
		                 limits->min, limits->max);
	*(struct size *)value = (struct size){(int)width, (int)height};
	return true;
}

int numbers_scan(const char *text, float *numbers, int capacity)
{
	int count = 0, commas = 0;
	for (;;) {
		double number;
		if (count == capacity || !scan_number(&text, &number))
			return 0;
		numbers[count++] = (float)number;
		if (!*text)
			break;
		if (*text == ',') {
			commas++;
			text = skip_blanks(text + 1);
		} else if (!isblank((unsigned char)text[-1])) {
			return 0;
		}
	}
	/* In "1,5 2" the comma is a decimal mark, not a separator. */
	return commas == 0 || commas == count - 1 ? count : 0;
}

static bool parse_vector(const struct key *key, const char *text,
                         UNUSED struct key_context *context, void *value, struct error *error)
{
	float *vector = value;
	if (numbers_scan(text, vector, 3) != 3)
		return refuse(error, text, "three numbers such as 0 1.5 -2");
	for (int axis = 0; axis < 3; axis++) {
		if (!check_range(key, vector[axis], text, 1, "", error))
			return false;
	}
	return true;
}

static void unset_vector(void *value)
{
	float *vector = value;
	vector[0] = vector[1] = vector[2] = NAN;
}

const struct key_type key_integer = {"integer", parse_integer};
const struct key_type key_percent = {"percentage", parse_percent};
const struct key_type key_number = {"number", parse_number, unset_float};
const struct key_type key_percentage = {"percentage", parse_percentage, unset_float};
const struct key_type key_time = {"time", parse_time, unset_time};
const struct key_type key_length = {"length", parse_length, unset_length};
const struct key_type key_size = {"size", parse_size};
const struct key_type key_vector = {"vector", parse_vector, unset_vector};
