#include <stdio.h>
#include <stdlib.h>

#include "base/local_time.h"
#include "cli/cli.h"
#include "timeline/forecast.h"

#define DEFAULT_DAYS 7
#define DAYS_MAX 3660

struct plan_options {
	struct date_option from, to;
	const char *display;
	bool json;
};

struct stamp {
	char text[48];
};

static struct stamp stamp_of(int64_t wall_ns)
{
	struct tm local = local_time_at(wall_ns);
	struct stamp stamp;
	size_t length = strftime(stamp.text, sizeof(stamp.text), "%Y-%m-%dT%H:%M:%S", &local);
	int minutes = abs((int)local.tm_gmtoff / 60);
	snprintf(stamp.text + length, sizeof(stamp.text) - length, "%c%02d:%02d",
	         local.tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
	return stamp;
}

static bool plays(const struct forecast *forecast, size_t index)
{
	return schedule_allows(forecast->playlist->slides.items[index], &forecast->moment);
}

static size_t slide_count(const struct forecast *forecast)
{
	return forecast->playlist ? forecast->playlist->slides.count : 0;
}

static bool look_alike(const struct forecast *a, const struct forecast *b)
{
	return a->screen_on == b->screen_on && a->playlist == b->playlist &&
	       schedule_leaves_the_same(a->playlist, &a->moment, &b->moment);
}

static struct forecast forecast_for(const struct show *show, const struct display_config *display,
                                    int64_t wall_ns)
{
	struct forecast forecast = forecast_at(
		&(struct playlist_set){&display->playlists, &show->unlisted}, &display->on, wall_ns);
	if (!forecast.screen_on)
		forecast.playlist = NULL;
	return forecast;
}

/* For as long as the screen shows the same, up to `until_ns`. */
static struct forecast next_period(const struct show *show, const struct display_config *display,
                                   int64_t start_ns, int64_t until_ns)
{
	struct forecast period = forecast_for(show, display, start_ns);
	while (period.end_ns < until_ns) {
		struct forecast following = forecast_for(show, display, period.end_ns);
		if (!look_alike(&period, &following))
			break;
		period.end_ns = following.end_ns;
	}
	period.end_ns = min_int64(period.end_ns, until_ns);
	return period;
}

static json_t *period_json(const struct forecast *period)
{
	json_t *slides = json_array();
	for (size_t i = 0; i < slide_count(period); i++) {
		if (plays(period, i))
			cli_append(&slides, json_string(period->playlist->slides.items[i]->heading.name));
	}
	const char *name = period->playlist ? period->playlist->heading.name : "";
	return json_pack("{ss ss ss ss? so}", "start", stamp_of(period->start_ns).text, "end",
	                 stamp_of(period->end_ns).text, "screen", period->screen_on ? "on" : "off",
	                 "playlist", *name ? name : NULL, "slides", slides);
}

static void print_period(const struct forecast *period, int64_t midnight_ns)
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
	const char *separator = "";
	for (size_t i = 0; i < slide_count(period); i++) {
		if (plays(period, i)) {
			printf("%s%s", separator, period->playlist->slides.items[i]->heading.name);
			separator = ", ";
		}
	}
	putchar('\n');
}

static int64_t midnight_after(struct tm day, int days)
{
	return local_time_to_wall_ns(
		(struct tm){.tm_year = day.tm_year, .tm_mon = day.tm_mon, .tm_mday = day.tm_mday + days});
}

static int print_plan(const struct show *show, const struct display_config *display,
                      const struct plan_options *options)
{
	int64_t from_ns = date_option_wall_ns(&options->from);
	if (!options->from.given)
		from_ns -= from_ns % NS_PER_MINUTE;
	int64_t to_ns = !options->to.given     ? midnight_after(local_time_at(from_ns),
	                                                        DEFAULT_DAYS + !options->from.given)
	                : options->to.has_time ? date_option_wall_ns(&options->to)
	                                       : midnight_after(options->to.local, 1);
	if (to_ns <= from_ns)
		return cli_misuse("--to must come after --from, which is now unless given");
	if ((to_ns - from_ns) / NS_PER_S > (int64_t)DAYS_MAX * SECONDS_PER_DAY)
		return cli_misuse("a plan covers at most %d days", DAYS_MAX);

	json_t *periods = options->json ? json_array() : NULL;
	for (int64_t start_ns = from_ns; start_ns < to_ns;) {
		/* People read a plan day by day. */
		int64_t midnight_ns = midnight_after(local_time_at(start_ns), 1);
		bool cut = !options->json && midnight_ns > start_ns && midnight_ns < to_ns;
		struct forecast period = next_period(show, display, start_ns, cut ? midnight_ns : to_ns);
		if (options->json)
			cli_append(&periods, period_json(&period));
		else
			print_period(&period, midnight_ns);
		start_ns = period.end_ns;
	}
	return options->json ? cli_print_json(json_pack("{ss ss so}", "from", stamp_of(from_ns).text,
	                                                "to", stamp_of(to_ns).text, "periods", periods))
	                     : EXIT_SUCCESS;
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
