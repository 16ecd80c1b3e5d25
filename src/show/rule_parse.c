/* The grammar of `when` and `on`. */

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/keys/words.h"
#include "base/local_time.h"
#include "show/rule.h"

#define DIGITS "0123456789"
#define ALL_WEEKDAYS 0x7fu
#define A_LEAP_YEAR 2000

enum part {
	PART_DAYS,
	PART_TIMES,
	PART_DATES,
};

struct scanner {
	const char *rest;
	struct arena *arena;
	struct error *error;
};

static const char *const day_names[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};

static const struct {
	const char *name;
	unsigned weekdays;
} day_groups[] = {
	{"weekdays", 0x1f},       {"weekends", 0x60},         {"weekend", 0x60},
	{"daily", ALL_WEEKDAYS},  {"everyday", ALL_WEEKDAYS}, {"every day", ALL_WEEKDAYS},
	{"always", ALL_WEEKDAYS},
};

static size_t count_letters(const char *text)
{
	size_t count = 0;
	while (isalpha((unsigned char)text[count]))
		count++;
	return count;
}

/* Takes a sign or a whole word, after any blanks. */
static bool take(struct scanner *scanner, const char *token)
{
	const char *at = scanner->rest + strspn(scanner->rest, " \t");
	size_t length = strlen(token);
	if (strncasecmp(at, token, length) != 0 ||
	    (isalpha((unsigned char)token[0]) && isalpha((unsigned char)at[length])))
		return false;
	scanner->rest = at + length;
	return true;
}

/* The same, and the blanks after it. */
static bool take_spaced(struct scanner *scanner, const char *token)
{
	if (!take(scanner, token))
		return false;
	scanner->rest += strspn(scanner->rest, " \t");
	return true;
}

static bool take_dash(struct scanner *scanner)
{
	return take_spaced(scanner, "..") || take_spaced(scanner, "-") || take_spaced(scanner, "–") ||
	       take_spaced(scanner, "—") || take_spaced(scanner, "to");
}

/* Takes a number of that many digits; -1 if there is none. */
static int take_digits(struct scanner *scanner, size_t fewest, size_t most)
{
	size_t count = strspn(scanner->rest, DIGITS);
	if (count < fewest || count > most)
		return -1;
	int number = 0;
	while (count-- > 0)
		number = number * 10 + (*scanner->rest++ - '0');
	return number;
}

/* The same, straight after `sign`. */
static int take_field(struct scanner *scanner, char sign, size_t fewest)
{
	struct scanner ahead = *scanner;
	int number = *ahead.rest++ == sign ? take_digits(&ahead, fewest, 2) : -1;
	if (number >= 0)
		*scanner = ahead;
	return number;
}

static bool refuse(struct scanner *scanner, const char *start, const char *advice)
{
	int length = min_int((int)strcspn(start, " \t,"), 100);
	return error_set(scanner->error, "'%.*s' %s", length, start, advice);
}

/* A day's name or two letters or more of it. Returns -1 if it is none. */
static int take_day(struct scanner *scanner)
{
	const char *word = scanner->rest;
	size_t length = count_letters(word);
	size_t singular =
		length > 6 && tolower((unsigned char)word[length - 1]) == 's' ? length - 1 : length;
	for (int day = 0; day < 7 && length >= 2; day++) {
		if (strncasecmp(word, day_names[day], singular) == 0) {
			scanner->rest += length + (word[length] == '.' && word[length + 1] != '.');
			return day;
		}
	}

	char typed[32] = "";
	memcpy(typed, word, (size_t)min_int((int)length, sizeof(typed) - 1));
	struct suggestion suggestion = {.typed = typed};
	for (int day = 0; day < 7; day++) {
		const char *name = day_names[day];
		suggestion_consider(&suggestion,
		                    length > 4 ? name : (char[]){name[0], name[1], name[2], 0});
	}
	suggestion_consider(&suggestion, "except");
	if (suggestion.nearest[0])
		error_unknown(scanner->error, "day", &suggestion);
	else
		refuse(scanner, word,
		       "is not a day, a time or a date; a rule is like Mon-Fri 09:00-17:00 except 12-25");
	return -1;
}

static bool take_days(struct scanner *scanner, unsigned *weekdays)
{
	take_spaced(scanner, "from");
	for (size_t i = 0; i < LENGTH_OF(day_groups); i++) {
		if (take(scanner, day_groups[i].name)) {
			*weekdays |= day_groups[i].weekdays;
			return true;
		}
	}
	int day = take_day(scanner);
	struct scanner ahead = *scanner;
	/* In "Mon ..2027-01-14" the dots are the date's. */
	bool has_end = day >= 0 && take_dash(&ahead) && !isdigit((unsigned char)*ahead.rest);
	int last = has_end && take_dash(scanner) ? take_day(scanner) : day;
	if (last < 0)
		return false;
	for (; day != last; day = (day + 1) % 7)
		*weekdays |= 1u << day;
	*weekdays |= 1u << last;
	return true;
}

/* Returns minutes after midnight, or -1. A bare number is no time: 9-17 could be a date. */
static int take_time(struct scanner *scanner)
{
	if (take(scanner, "noon"))
		return 12 * 60;
	if (take(scanner, "midnight"))
		return 0;

	int hour = take_digits(scanner, 1, 2), minute = take_field(scanner, ':', 2);
	int second = take_field(scanner, ':', 2);
	bool am = take(scanner, "am") || take(scanner, "a.m.");
	bool pm = !am && (take(scanner, "pm") || take(scanner, "p.m."));
	if (hour < 0 || minute > 59 || second > 0)
		return -1;
	if (am || pm)
		return hour < 1 || hour > 12 ? -1 : (hour % 12 + 12 * pm) * 60 + max_int(minute, 0);
	return minute < 0 || hour * 60 + minute > MINUTES_PER_DAY ? -1 : hour * 60 + minute;
}

static bool ends_with_meridiem(const struct scanner *scanner)
{
	return tolower((unsigned char)scanner->rest[-1]) == 'm' || scanner->rest[-1] == '.';
}

/* Whether the time just taken from `text` has nothing to tell its half of the day, as 5:30. */
static bool is_plain_time(const struct scanner *scanner, const char *text, int minutes)
{
	return minutes >= 0 && minutes < 13 * 60 && text[0] != '0' &&
	       isdigit((unsigned char)scanner->rest[-1]);
}

static bool take_times(struct scanner *scanner, const struct time_range **list)
{
	take_spaced(scanner, "from");
	const char *text = scanner->rest;
	int start = take_time(scanner);
	bool start_is_plain = is_plain_time(scanner, text, start);
	bool counts_to_24 = start >= 13 * 60 && !ends_with_meridiem(scanner);
	const char *end_text =
		start >= 0 && (take_dash(scanner) || take_spaced(scanner, "until")) ? scanner->rest : NULL;
	int end = end_text ? take_time(scanner) : -1;
	if (end < 0 || start == MINUTES_PER_DAY)
		return refuse(scanner, text, "is not a range of times such as 09:00-17:30 or 9am-5pm");
	/* 2:00-5pm could start in the night or in the afternoon. */
	if (start_is_plain && ends_with_meridiem(scanner) && start + 12 * 60 < end)
		return refuse(scanner, text, "is ambiguous: give both times their am or pm");
	/* 9:00-5:30 could end in the afternoon or the next morning. */
	if (!counts_to_24 && is_plain_time(scanner, end_text, end) && end < min_int(start, 12 * 60) &&
	    start < end + 12 * 60)
		return refuse(scanner, text,
		              "is ambiguous: give its end an am or pm, or write that as 17:30 or 05:30");
	if (start == end)
		return refuse(scanner, text, "ends when it starts; a whole day is 00:00-24:00");

	struct time_range *range = arena_allocate(scanner->arena, 1, sizeof(*range), scanner->error);
	if (!range)
		return false;
	*range = (struct time_range){start, end, *list};
	*list = range;
	return true;
}

/* Returns YYYYMMDD or MMDD, or -1. */
static int take_date(struct scanner *scanner)
{
	const char *text = scanner->rest;
	int year = take_digits(scanner, 4, 4);
	int month = year >= 0 ? take_field(scanner, '-', 1) : take_digits(scanner, 2, 2);
	int day = month >= 0 ? take_field(scanner, '-', year >= 0 ? 1 : 2) : -1;
	bool day_first = year < 0 && scanner->rest[0] == '-' && strspn(scanner->rest + 1, DIGITS) > 0;
	if (day < 0 || day_first || year == 0) {
		refuse(scanner, text,
		       "is ambiguous: write dates as YYYY-MM-DD, or MM-DD for every year, "
		       "and times as 09:00-17:00");
		return -1;
	}
	if (month < 1 || month > 12 || day < 1 ||
	    day > days_in_month(year > 0 ? year : A_LEAP_YEAR, month)) {
		refuse(scanner, text, "is no date that exists: the order is YYYY-MM-DD, or MM-DD");
		return -1;
	}
	return max_int(year, 0) * 10000 + month * 100 + day;
}

static enum part part_ahead(struct scanner ahead)
{
	if (!take_spaced(&ahead, "from") && !take_spaced(&ahead, "until"))
		take_spaced(&ahead, "..");
	if (take(&ahead, "noon") || take(&ahead, "midnight"))
		return PART_TIMES;
	size_t digits = strspn(ahead.rest, DIGITS);
	if (digits == 0)
		return PART_DAYS;
	return ahead.rest[digits] == ':' || take_time(&ahead) >= 0 ? PART_TIMES : PART_DATES;
}

/* Takes a word or sign, but only if a date comes next. */
static bool take_before_date(struct scanner *scanner, const char *token)
{
	struct scanner ahead = *scanner;
	return take_spaced(&ahead, token) && isdigit((unsigned char)*ahead.rest) &&
	       part_ahead(ahead) == PART_DATES && take_spaced(scanner, token);
}

/* Sets either end to -1 if it is wrong. */
static struct date_range take_ends(struct scanner *scanner)
{
	struct date_range ends = {RULE_OPEN_FIRST, RULE_OPEN_LAST};
	if (take_spaced(scanner, "until") || take_spaced(scanner, "..")) {
		ends.last = take_date(scanner);
		if (ends.last >= 0 && take_before_date(scanner, "from"))
			ends.first = take_date(scanner);
		return ends;
	}
	bool open = take_spaced(scanner, "from");
	if ((ends.first = take_date(scanner)) < 0)
		return ends;
	bool closed = take_before_date(scanner, "until") || take_before_date(scanner, "..");
	if (!closed && take(scanner, ".."))
		return ends;
	if (closed || take_dash(scanner))
		ends.last = take_date(scanner);
	else if (!open)
		ends.last = ends.first;
	return ends;
}

static bool take_dates(struct scanner *scanner, const struct date_range **list)
{
	const char *text = scanner->rest;
	struct date_range ends = take_ends(scanner);
	int first = ends.first, last = ends.last;
	if (first < 0 || last < 0)
		return false;
	bool yearly = first < 10000, open = first == RULE_OPEN_FIRST || last == RULE_OPEN_LAST;
	if (yearly != (last < 10000) && open)
		return error_set(scanner->error, "a range with one end needs a year, as in 2027-01-04..");
	if (yearly != (last < 10000))
		return refuse(scanner, text, "needs a year at both ends or at neither");
	if (!yearly && last < first)
		return refuse(scanner, text, "ends before it starts");
	if (first == RULE_OPEN_FIRST && *list && (*list)->last == RULE_OPEN_LAST &&
	    (*list)->first <= last)
		return error_set(scanner->error, "these two ranges cover every day; for the days between, "
		                                 "write them as one, without the comma");

	struct date_range *range = arena_allocate(scanner->arena, 1, sizeof(*range), scanner->error);
	if (!range)
		return false;
	*range = (struct date_range){first, last, *list};
	*list = range;
	return true;
}

/* Returns whether anything follows. */
static bool skip_separators(struct scanner *scanner)
{
	while (take(scanner, ",") || take(scanner, "&") || take(scanner, "and"))
		continue;
	scanner->rest += strspn(scanner->rest, " \t");
	return *scanner->rest;
}

static bool take_exceptions(struct scanner *scanner, struct rule_line *line)
{
	if (!skip_separators(scanner))
		return error_set(scanner->error, "'except' needs dates or days after it");
	do {
		enum part part = part_ahead(*scanner);
		if (part == PART_TIMES)
			return refuse(scanner, scanner->rest,
			              "cannot be an exception: list the times around it instead");
		if (part == PART_DAYS ? !take_days(scanner, &line->except_weekdays)
		                      : !take_dates(scanner, &line->except_dates))
			return false;
	} while (skip_separators(scanner));
	return true;
}

static bool take_line(struct scanner *scanner, struct rule_line *line)
{
	unsigned seen = 0, previous = 0;
	while (skip_separators(scanner)) {
		if (take(scanner, "except"))
			return take_exceptions(scanner, line);

		const char *text = scanner->rest;
		enum part part = part_ahead(*scanner);
		if (part == PART_DAYS    ? !take_days(scanner, &line->weekdays)
		    : part == PART_TIMES ? !take_times(scanner, &line->times)
		                         : !take_dates(scanner, &line->dates))
			return false;
		/* "Mon-Fri 9am-5pm, Sat 10am-2pm" does not mean both times on all six days. */
		if (seen & ~previous & 1u << part)
			return refuse(scanner, text,
			              "starts another rule: repeat the key on a line of its own");
		previous = 1u << part;
		seen |= previous;
	}
	return seen || error_set(scanner->error, "the rule is empty");
}

static bool parse_rule(UNUSED const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	struct rule *rule = value;
	struct rule_line *line = arena_allocate(context->arena, 1, sizeof(*line), error);
	if (!line || !take_line(&(struct scanner){text, context->arena, error}, line))
		return false;
	line->next = rule->lines;
	rule->lines = line;
	return true;
}

const struct key_type key_rule = {"rule", parse_rule, .repeats = true};
