#include <stdio.h>
#include <stdlib.h>

#include "base/local_time.h"
#include "cli/cli.h"
#include "cli/data_forecast.h"
#include "timeline/forecast.h"

#define DEFAULT_DAYS 7
#define DAYS_MAX 3660

struct plan_options {
	struct date_option from, to;
	const char *display;
	bool json;
};

struct planner {
	struct playlist_set playlists;
	const struct rule *on;
	struct data_forecast *data;
};

/* A time in which the screen shows the same. */
struct period {
	int64_t start_ns, end_ns;
	bool screen_on;
	const struct playlist *playlist; /* NULL for none */
	json_t *slides;                  /* the names of those that play; NULL without memory */
};

/* Up to the next change of a rule or of data, which need not change what shows. */
static struct period period_at(const struct planner *planner, int64_t wall_ns)
{
	struct forecast rules = forecast_at(&planner->playlists, planner->on, wall_ns);
	struct period period = {wall_ns, rules.end_ns, rules.screen_on, .slides = json_array()};
	if (!period.screen_on)
		return period;
	const struct media_snapshot *media = data_forecast_at(planner->data, wall_ns, &period.end_ns);
	period.playlist = schedule_choose(&planner->playlists, &rules.moment, true, media).playlist;
	for (size_t i = 0; period.playlist && i < period.playlist->slides.count; i++) {
		const struct slide *slide = period.playlist->slides.items[i];
		if (schedule_allows(slide, &rules.moment) && media_can_start(media, slide))
			cli_append(&period.slides, json_string(slide->heading.name));
	}
	return period;
}

/* For as long as the screen shows the same, up to `until_ns`. */
static struct period whole_period_at(const struct planner *planner, int64_t start_ns,
                                     int64_t until_ns)
{
	struct period period = period_at(planner, start_ns);
	for (bool is_same = true; is_same && period.end_ns < until_ns;) {
		struct period next = period_at(planner, period.end_ns);
		is_same = next.screen_on == period.screen_on && next.playlist == period.playlist &&
		          json_equal(next.slides, period.slides);
		if (is_same)
			period.end_ns = next.end_ns;
		json_decref(next.slides);
	}
	period.end_ns = min_int64(period.end_ns, until_ns);
	return period;
}

/* In the form of RFC 3339. */
static json_t *describe_time(int64_t wall_ns)
{
	struct tm local = local_time_at(wall_ns);
	char text[32];
	strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", &local);
	int minutes = abs((int)local.tm_gmtoff / 60);
	return json_sprintf("%s%c%02d:%02d", text, local.tm_gmtoff < 0 ? '-' : '+', minutes / 60,
	                    minutes % 60);
}

static json_t *describe_period(const struct period *period)
{
	const char *name = period->playlist ? period->playlist->heading.name : "";
	return json_pack("{so so ss ss? sO}", "start", describe_time(period->start_ns), "end",
	                 describe_time(period->end_ns), "screen", period->screen_on ? "on" : "off",
	                 "playlist", *name ? name : NULL, "slides", period->slides);
}

static void print_period(const struct period *period, int64_t midnight_ns)
{
	char start[32], end[8] = "24:00";
	struct tm local = local_time_at(period->start_ns);
	strftime(start, sizeof(start), "%a %Y-%m-%d %H:%M", &local);
	local = local_time_at(period->end_ns);
	if (period->end_ns != midnight_ns)
		strftime(end, sizeof(end), "%H:%M", &local);
	printf("%s-%s  ", start, end);

	if (!period->playlist)
		fputs(period->screen_on ? "nothing to show" : "screen off", stdout);
	else if (*period->playlist->heading.name)
		printf("%s: ", period->playlist->heading.name);
	for (size_t i = 0; i < json_array_size(period->slides); i++)
		printf("%s%s", i > 0 ? ", " : "", json_string_value(json_array_get(period->slides, i)));
	putchar('\n');
}

static int print_periods(const struct planner *planner, int64_t from_ns, int64_t to_ns, bool json)
{
	json_t *periods = json ? json_array() : NULL;
	for (int64_t start_ns = from_ns; start_ns < to_ns;) {
		/* People read a plan day by day. */
		int64_t midnight_ns = local_midnight_ns(start_ns, 1);
		bool cut = !json && midnight_ns > start_ns && midnight_ns < to_ns;
		struct period period = whole_period_at(planner, start_ns, cut ? midnight_ns : to_ns);
		if (json)
			cli_append(&periods, describe_period(&period));
		else
			print_period(&period, midnight_ns);
		json_decref(period.slides);
		start_ns = period.end_ns;
	}
	return json ? cli_print_json(json_pack("{so so so}", "from", describe_time(from_ns), "to",
	                                       describe_time(to_ns), "periods", periods))
	            : EXIT_SUCCESS;
}

static int print_plan(const struct show *show, const struct display_config *display,
                      const struct plan_options *options)
{
	int64_t from_ns = date_option_wall_ns(&options->from);
	if (!options->from.given)
		from_ns -= from_ns % NS_PER_MINUTE;
	int64_t to_ns = date_option_wall_ns(&options->to);
	if (!options->to.given)
		to_ns = local_midnight_ns(from_ns, DEFAULT_DAYS + !options->from.given);
	else if (!options->to.has_time)
		to_ns = local_midnight_ns(to_ns, 1);
	if (to_ns <= from_ns)
		return cli_misuse("--to must come after --from, which is now unless given");
	if ((to_ns - from_ns) / NS_PER_S > (int64_t)DAYS_MAX * SECONDS_PER_DAY)
		return cli_misuse("a plan covers at most %d days", DAYS_MAX);

	struct error error;
	struct planner planner = {
		{&display->playlists, &show->unlisted}, &display->on, data_forecast_create(show, &error)};
	if (!planner.data)
		return cli_fail(&error);
	int status = print_periods(&planner, from_ns, to_ns, options->json);
	data_forecast_destroy(planner.data);
	return status;
}

static int plan(const void *given, char **operands)
{
	const struct plan_options *options = given;
	struct show *show = cli_load_show(operands[0]);
	if (!show)
		return EXIT_FAILURE;
	struct error error;
	const struct display_config *display = show_find_display(show, options->display, &error);
	int status = display ? print_plan(show, display, options) : cli_fail(&error);
	show_unref(show);
	return status;
}

#define AT(member) offsetof(struct plan_options, member)
static const struct key plan_keys[] = {
	{"from", &key_date_option, AT(from), NULL, "the first day, or a moment (default: now)"},
	{"to", &key_date_option, AT(to), NULL, "the last day, or a moment (default: a week later)"},
	{"display", &key_string, AT(display), NULL, "which [display NAME] (default: the first)"},
	OPTION_JSON(struct plan_options, json),
	{0},
};

const struct command command_plan = {
	"plan",
	"CONFIG",
	1,
	1,
	"print what plays when, and when the screen is off",
	plan_keys,
	sizeof(struct plan_options),
	plan,
};
