/* MET Norway's Locationforecast 2.0: the weather now, and then of each day. */

#include <math.h>
#include <string.h>

#include "loaders/data/formats.h"
#include "media/cell.h"

#define HOUR_NS (3600 * NS_PER_S)
#define MAX_STEPS 1000
#define CREDIT "Weather data from MET Norway"

enum {
	DATE,
	TEMPERATURE,
	LOW,
	HIGH,
	RAIN,
	WIND,
	SUMMARY,
	SYMBOL
};

static const char *const columns[] = {"date", "temperature", "low",    "high", "rain",
                                      "wind", "summary",     "symbol", NULL};

/* What is forecast for some hours. Numbers are NaN where the reply has none. */
struct period {
	double rain;
	char symbol[48];
};

/* Steps are an hour apart at first, and then six. */
struct step {
	struct wall_span span;
	double temperature, wind;
	struct period next_1, next_6, next_12;
};

struct conditions {
	double temperature, low, high, rain, wind;
	const char *symbol;
};

/* Follows names with dots between them. It does not take over `value`. */
static jv member(jv value, const char *path)
{
	g_auto(GStrv) names = g_strsplit(path, ".", 0);
	value = jv_copy(value);
	for (char **name = names; *name; name++) {
		if (jv_get_kind(value) != JV_KIND_OBJECT) {
			jv_free(value);
			return jv_invalid();
		}
		value = jv_object_get(value, jv_string(*name));
	}
	return value;
}

static double number_at(jv object, const char *path)
{
	jv value = member(object, path);
	double number = jv_get_kind(value) == JV_KIND_NUMBER ? jv_number_value(value) : NAN;
	jv_free(value);
	return fabs(number) < 10000 ? number : NAN;
}

static void copy_text_at(char *out, size_t size, jv object, const char *path)
{
	jv value = member(object, path);
	g_strlcpy(out, jv_get_kind(value) == JV_KIND_STRING ? jv_string_value(value) : "", size);
	jv_free(value);
}

bool weather_is_forecast(jv reply)
{
	char unit[16];
	copy_text_at(unit, sizeof(unit), reply, "properties.meta.units.air_temperature");
	return *unit;
}

static struct period period_at(jv entry, const char *path)
{
	jv value = member(entry, path);
	struct period period = {number_at(value, "details.precipitation_amount")};
	copy_text_at(period.symbol, sizeof(period.symbol), value, "summary.symbol_code");
	jv_free(value);
	return period;
}

static void add_step(GArray *steps, jv entry)
{
	char time[40];
	copy_text_at(time, sizeof(time), entry, "time");
	struct cell_date date;
	struct step *last = steps->len > 0 ? &g_array_index(steps, struct step, steps->len - 1) : NULL;
	if (!cell_date(time, &date) || (last && date.wall_ns <= last->span.from_ns))
		return;
	struct step step = {{date.wall_ns, date.wall_ns + HOUR_NS},
	                    number_at(entry, "data.instant.details.air_temperature"),
	                    number_at(entry, "data.instant.details.wind_speed"),
	                    period_at(entry, "data.next_1_hours"),
	                    period_at(entry, "data.next_6_hours"),
	                    period_at(entry, "data.next_12_hours")};
	if (isnan(step.temperature))
		return;
	if (last)
		last->span.until_ns = date.wall_ns;
	g_array_append_val(steps, step);
}

static const struct step *step_at(const GArray *steps, guint index)
{
	return &g_array_index(steps, struct step, index);
}

/* What falls until the next step. */
static double rain_of(const struct step *step)
{
	double hours = (double)(step->span.until_ns - step->span.from_ns) / (double)HOUR_NS;
	if (hours <= 1 && !isnan(step->next_1.rain))
		return step->next_1.rain;
	return isnan(step->next_6.rain) ? 0 : step->next_6.rain * fmin(hours / 6, 1);
}

static const char *first_symbol(const struct period *a, const struct period *b,
                                const struct period *c)
{
	return *a->symbol ? a->symbol : *b->symbol ? b->symbol : c->symbol;
}

/* Its temperature is its high, and its symbol is that of the twelve hours from about 07:00. */
static struct conditions sum_up_day(const GArray *steps, struct wall_span day)
{
	struct conditions sum = {NAN, NAN, NAN, 0, NAN, ""};
	int64_t nearest_ns = INT64_MAX;
	for (guint i = 0; i < steps->len; i++) {
		const struct step *step = step_at(steps, i);
		struct wall_span shared = wall_span_shared(step->span, day);
		if (shared.from_ns < shared.until_ns)
			sum.rain += rain_of(step) * (double)(shared.until_ns - shared.from_ns) /
			            (double)(step->span.until_ns - step->span.from_ns);
		if (!wall_span_holds(day, step->span.from_ns))
			continue;
		sum.low = fmin(sum.low, step->temperature);
		sum.temperature = sum.high = fmax(sum.high, step->temperature);
		sum.wind = fmax(sum.wind, step->wind);
		int64_t distance_ns = llabs(step->span.from_ns - day.from_ns - 7 * HOUR_NS);
		const char *symbol = first_symbol(&step->next_12, &step->next_6, &step->next_1);
		if (*symbol && distance_ns < nearest_ns) {
			nearest_ns = distance_ns;
			sum.symbol = symbol;
		}
	}
	return sum;
}

/* Codes are words run together, as in `heavysnowshowers_day`. Two have a stray `s`. */
static void set_summary(struct draft *draft, const char *symbol)
{
	static const char *const words[] = {"clear", "sky",     "fair",  "partly", "cloudy",
	                                    "fog",   "light",   "heavy", "rain",   "sleet",
	                                    "snow",  "showers", "and",   "thunder"};
	g_autoptr(GString) summary = g_string_new(NULL);
	while (*symbol && *symbol != '_') {
		size_t i = 0;
		while (i < LENGTH_OF(words) && !g_str_has_prefix(symbol, words[i]))
			i++;
		if (i < LENGTH_OF(words))
			g_string_append_printf(summary, "%s ", words[i]);
		symbol += i < LENGTH_OF(words) ? strlen(words[i]) : 1;
	}
	summary->str[0] = g_ascii_toupper(summary->str[0]);
	draft_set(draft, SUMMARY, summary->str);
}

static void set_number(struct draft *draft, int column, double number, int decimals)
{
	char text[32];
	double scale = pow(10, decimals);
	/* Adding zero leaves no "-0". */
	g_snprintf(text, sizeof(text), "%g", round(number * scale) / scale + 0.0);
	draft_set(draft, column, isnan(number) ? "" : text);
}

static void set_conditions(struct draft *draft, const struct conditions *conditions, bool imperial)
{
	const double degrees[] = {conditions->temperature, conditions->low, conditions->high};
	for (int i = 0; i < 3; i++)
		set_number(draft, TEMPERATURE + i, imperial ? degrees[i] * 1.8 + 32 : degrees[i], 0);
	set_number(draft, RAIN, imperial ? conditions->rain / 25.4 : conditions->rain, 1 + imperial);
	set_number(draft, WIND, imperial ? conditions->wind / 0.44704 : conditions->wind, 0);
	set_summary(draft, conditions->symbol);
	draft_set(draft, SYMBOL, conditions->symbol);
}

static struct wall_span day_at(int64_t wall_ns, int days_on)
{
	return (struct wall_span){local_midnight_ns(wall_ns, days_on),
	                          local_midnight_ns(wall_ns, days_on + 1)};
}

/* Until the forecast begins, its first hour is now. A sample stays at that for good. */
static struct wall_span shown_during(struct wall_span span, int64_t start_ns, bool is_sample)
{
	if (is_sample)
		return wall_span_holds(span, start_ns) ? WALL_SPAN_ALWAYS : (struct wall_span){0};
	return (struct wall_span){span.from_ns <= start_ns ? INT64_MIN : span.from_ns, span.until_ns};
}

static void add_rows(struct draft *draft, const struct input *input, const GArray *steps)
{
	bool imperial = input->options.units == UNITS_IMPERIAL;
	int64_t start_ns = step_at(steps, 0)->span.from_ns;
	int64_t end_ns = step_at(steps, steps->len - 1)->span.until_ns;
	/* A reply that was out of date before it was even saved is there to design a sign with. */
	bool is_sample = input->written_ns > end_ns && input->wall_ns >= end_ns;
	draft->fresh = input->wall_ns >= end_ns ? (struct wall_span){end_ns, INT64_MAX}
	                                        : (struct wall_span){INT64_MIN, end_ns};
	for (guint i = 0; i < steps->len; i++) {
		const struct step *step = step_at(steps, i);
		struct conditions now = sum_up_day(steps, day_at(step->span.from_ns, 0));
		now = (struct conditions){
			step->temperature, now.low,
			now.high,          rain_of(step),
			step->wind,        first_symbol(&step->next_1, &step->next_6, &step->next_12)};
		draft_add_row(draft, shown_during(step->span, start_ns, is_sample));
		draft_set_date(draft, DATE, step->span.from_ns, true);
		set_conditions(draft, &now, imperial);
	}
	for (int i = 0; i < MAX_STEPS && day_at(start_ns, i).from_ns < end_ns; i++) {
		struct wall_span day = day_at(start_ns, i);
		struct conditions sum = sum_up_day(steps, day);
		if (isnan(sum.high) || !*sum.symbol)
			continue;
		struct wall_span span = {local_midnight_ns(day.from_ns, 1 - input->options.days),
		                         MIN(day.until_ns, end_ns)};
		draft_add_row(draft, shown_during(span, start_ns, is_sample));
		draft_set_date(draft, DATE, day.from_ns, false);
		set_conditions(draft, &sum, imperial);
	}
}

bool weather_read(struct draft *draft, const struct input *input, jv reply, struct error *error)
{
	g_autoptr(GArray) steps = g_array_new(false, false, sizeof(struct step));
	jv series = member(reply, "properties.timeseries");
	int count = jv_get_kind(series) == JV_KIND_ARRAY ? jv_array_length(jv_copy(series)) : 0;
	for (int i = 0; i < count && i < MAX_STEPS; i++) {
		jv entry = jv_array_get(jv_copy(series), i);
		add_step(steps, entry);
		jv_free(entry);
	}
	jv_free(series);
	if (steps->len == 0)
		return error_set(error, "is not a forecast from MET Norway");
	draft->kind = TABLE_WEATHER;
	draft->credit = CREDIT;
	draft_add_columns(draft, columns);
	add_rows(draft, input, steps);
	return true;
}
