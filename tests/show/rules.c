#include <time.h>

#include "base/local_time.h"
#include "base/random.h"
#include "show/reading.h"
#include "timeline/forecast.h"

static struct show *show_with_rule(const char *zone, const char *rule)
{
	struct show *show =
		show_of(text_of("[display]\non = %s\n[slide a]\ncolor = red\n", rule), NULL);
	local_time_use_zone(zone);
	return show;
}

static int64_t wall_of(const char *date)
{
	struct tm local;
	require(local_time_parse(date, &local));
	return local_time_to_wall_ns(local);
}

static bool holds_at(const struct show *show, int64_t wall_ns)
{
	struct rule_moment moment = rule_moment_at(wall_ns);
	return rule_holds(&show->displays[0]->on, &moment);
}

static void rules_hold_up_to_their_edges(UNUSED void **state)
{
	/* 2027-03-01 is a Monday. */
	static const struct {
		const char *rule, *inside, *outside;
	} rows[] = {
		{"Mon-Fri 11:30-14:00", "2027-03-05 11:30", "2027-03-05 11:29:59"},
		{"Mon-Fri 11:30-14:00", "2027-03-05 13:59:59", "2027-03-05 14:00"},
		{"Fri-Mon", "2027-03-07 12:00", "2027-03-02"},
		{"Fri 22:00-02:00", "2027-03-06 01:59", "2027-03-05 01:00"},
		{"12-31 22:00-02:00", "2028-01-01 01:00", "2027-12-31 01:00"},
		{"22:00-02:00 except 12-24", "2027-12-24 01:00", "2027-12-25 01:00"},
		{"12-24..01-06", "2028-01-06 23:59", "2028-01-07"},
		{"2026-12-01..2026-12-26", "2026-12-26 23:59", "2027-12-10"},
		{"02-29", "2028-02-29", "2027-03-01"},
		{"02-29 23:00-01:00", "2028-03-01 00:30", "2100-03-01 00:30"},
		{"except 12-25, 2027-04-02..2027-04-05", "2028-04-03", "2027-04-05 23:59"},
		{"2027-01-04..", "2199-12-31", "2027-01-03 23:59"},
		{"from 2027-01-04", "2027-01-04", "2027-01-03 23:59"},
		{"..2027-01-14", "1971-01-01", "2027-01-15"},
		{"Until 2027-01-14", "2027-01-14 23:59", "2027-01-15"},
		{"2027-03-02.. 09:00-17:00", "2027-03-09 09:00", "2027-03-09 08:00"},
		{"2027-03-02.. Mon", "2027-03-08", "2027-03-01"},
		{"Mon ..2027-03-02", "2027-03-01", "2027-03-08"},
		{"Mon except from 2027-03-02", "2027-03-01", "2027-03-08"},
		{"..2027-03-02, 2027-03-04..", "2027-03-04", "2027-03-03"},
		{"Sat\non = Sun 10:00-11:00", "2027-03-07 10:00", "2027-03-07 11:00"},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct show *show = show_with_rule("Europe/Berlin", rows[i].rule);
		require_that(holds_at(show, wall_of(rows[i].inside)) &&
		                 !holds_at(show, wall_of(rows[i].outside)),
		             "row %zu: %s", i, rows[i].rule);
		show_unref(show);
	}
}

static void usual_spellings_mean_the_same(UNUSED void **state)
{
	static const char *const rows[][2] = {
		{"Mon-Fri 09:00-17:00", "monday - FRIDAY 9am-5pm"},
		{"Mon-Fri 09:00-17:00", "9:00 – 17:00 weekdays"},
		{"Mon-Fri 09:00-17:00", "Mon to Fri, 9 a.m. to 5 p.m."},
		{"Sat,Sun 07:00-00:00", "Sat & Sun 7:00—24:00"},
		{"Tue,Thu 12:00-00:30", "Tues and Thursdays noon-12:30am"},
		{"18:00-08:00", "18:00-8:00"},
		{"21:00-02:00", "9pm-2:00"},
		{"09:00-05:30", "9:00-5:30am"},
		{"Mon-Sat", "daily except Sun"},
		{"2027-03-02..2027-03-04", "2027-3-2 - 2027-3-4"},
		{"2027-03-02..2027-03-04", "from 2027-03-02 until 2027-03-04"},
		{"2027-03-02..2027-03-04", "from 2027-03-02 to 2027-03-04"},
		{"2027-03-02..2027-03-04", "until 2027-03-04 from 2027-03-02"},
		{"Mon-Fri 09:00-17:00", "from Mon to Fri from 9am until 5pm"},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct show *plain = show_with_rule("UTC", rows[i][0]),
					*typed = show_with_rule("UTC", rows[i][1]);
		int64_t start_ns = wall_of("2027-03-01");
		for (int minute = 0; minute < 7 * MINUTES_PER_DAY; minute += 15) {
			int64_t wall_ns = start_ns + minute * NS_PER_MINUTE;
			require_that(holds_at(plain, wall_ns) == holds_at(typed, wall_ns), "%s", rows[i][1]);
		}
		show_unref(plain);
		show_unref(typed);
	}
}

static void what_is_unclear_is_refused_with_the_form_to_use(UNUSED void **state)
{
	static const char *const rows[][2] = {
		{"03/04/2027", "YYYY-MM-DD"},
		{"03-04-2027", "YYYY-MM-DD"},
		{"3.4.2027", "YYYY-MM-DD"},
		{"25-12", "MM-DD"},
		{"9-17", "09:00-17:00"},
		{"2027-02-29", "no date that exists"},
		{"2:00-5pm", "am or pm"},
		{"9am-5:30", "am or pm"},
		{"9:00-5:30", "am or pm"},
		{"1pm-5:30", "am or pm"},
		{"09:00", "not a range"},
		{"09:00-25:00", "not a range"},
		{"09:00-09:00", "00:00-24:00"},
		{"Mun", "did you mean 'Mon'?"},
		{"2027-05-01..2027-04-01", "ends before it starts"},
		{"2027-12-24..01-06", "at both ends"},
		{"from 12-24", "needs a year"},
		{"..12-24", "needs a year"},
		{"until 17:00", "not a range"},
		{"until 14/01/2027", "YYYY-MM-DD"},
		{"from 2027-01-04, until 2027-01-14", "without the comma"},
		{"Mon except", "needs dates"},
		{"Mon except 12:00-13:00", "cannot be an exception"},
		{"Mon-Fri 9am-5pm, Sat 10am-2pm", "a line of its own"},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++)
		require_refusal(text_of("[slide a]\ncolor = red\nwhen = %s\n", rows[i][0]), 3, rows[i][1]);
}

/* A rule as the oracle knows it. Days count from 1970-01-01, which was a Thursday. */
struct model {
	unsigned weekdays;         /* bit 0 is Monday */
	int start_minute, minutes; /* no times if there are no minutes */
	int first_day, day_count;  /* no dates if there are no days */
	bool yearly;
	int holiday;
};

static const char *date_text(int day, bool yearly)
{
	time_t time = (time_t)day * SECONDS_PER_DAY;
	struct tm date;
	char text[16];
	strftime(text, sizeof(text), "%Y-%m-%d", gmtime_r(&time, &date));
	return text_of("%s", text + (yearly ? 5 : 0));
}

static const char *model_text(const struct model *model)
{
	static const char *const names[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
	const char *text = "";
	for (int day = 0; day < 7; day++) {
		if (model->weekdays >> day & 1)
			text = text_of("%s%s%s", text, *text ? "," : "", names[day]);
	}
	int end = (model->start_minute + model->minutes) % MINUTES_PER_DAY;
	bool end_needs_am = end >= 10 * 60 && end < 12 * 60 && end < model->start_minute;
	if (model->minutes)
		text = text_of("%s %02d:%02d-%02d:%02d%s", text, model->start_minute / 60,
		               model->start_minute % 60, end / 60, end % 60, end_needs_am ? "am" : "");
	if (model->day_count)
		text = text_of("%s %s..%s", text, date_text(model->first_day, model->yearly),
		               date_text(model->first_day + model->day_count - 1, model->yearly));
	return text_of("%s except %s", text, date_text(model->holiday, model->yearly));
}

/* It lays each day's range out on a line of local minutes, with no calendar. */
static bool oracle(const struct model *model, time_t time)
{
	struct tm local;
	int64_t minute = (time + localtime_r(&time, &local)->tm_gmtoff) / 60;
	int today = (int)(minute / MINUTES_PER_DAY);
	for (int day = today - 1; day <= today; day++) {
		int64_t into =
			minute - (int64_t)day * MINUTES_PER_DAY - (model->minutes ? model->start_minute : 0);
		if (into >= 0 && into < (model->minutes ? model->minutes : MINUTES_PER_DAY) &&
		    model->weekdays >> (day + 3) % 7 & 1 && day != model->holiday &&
		    (!model->day_count ||
		     (day >= model->first_day && day < model->first_day + model->day_count)))
			return true;
	}
	return false;
}

static struct model random_model(struct random *random, int first_day)
{
	/* Half of the ranges start in the small hours, when clocks change. */
	int start = (int)random_below(random, random_below(random, 2) ? MINUTES_PER_DAY : 240);
	struct model model = {.start_minute = start};
	model.weekdays = random_below(random, 2) ? 0x7f : 1 + random_below(random, 0x7f);
	model.minutes =
		random_below(random, 5) ? 1 + (int)random_below(random, MINUTES_PER_DAY - 1) : 0;
	model.first_day = first_day - 2 + (int)random_below(random, 4);
	model.day_count = (int)random_below(random, 7);
	model.yearly = random_below(random, 2);
	model.holiday = first_day - 1 + (int)random_below(random, 8);
	return model;
}

static void rules_and_forecasts_agree_with_an_oracle_every_minute(UNUSED void **state)
{
	/*
	 * Four days around each: changes of the clock by 30 or 60 minutes or a day, New Year, leap
	 * days.
	 */
	static const char *const scenes[][2] = {
		{"Europe/Berlin", "2027-03-26"},
		{"Europe/Berlin", "2027-10-29"},
		{"America/New_York", "2027-11-05"},
		{"America/Havana", "2024-03-08"},
		{"America/Santiago", "2024-04-05"},
		{"Australia/Lord_Howe", "2027-10-01"},
		{"Australia/Lord_Howe", "2027-04-02"},
		{"Pacific/Apia", "2011-12-28"},
		{"Asia/Kathmandu", "2027-12-30"},
		{"Pacific/Auckland", "2028-02-27"},
		{"UTC", "2100-02-27"},
	};
	struct random random = {1};
	int held = 0, minutes = 0;
	for (size_t i = 0; i < 20 * LENGTH_OF(scenes); i++) {
		const char *const *scene = scenes[i % LENGTH_OF(scenes)];
		local_time_use_zone(scene[0]);
		int64_t start_ns = wall_of(scene[1]);
		struct model model = random_model(&random, (int)(start_ns / NS_PER_S / SECONDS_PER_DAY));
		const char *text = model_text(&model);
		struct show *show = show_with_rule(scene[0], text);
		struct playlist_set playlists = {&show->displays[0]->playlists, &show->unlisted};
		struct forecast forecast = {.end_ns = start_ns};
		for (int minute = 0; minute < 4 * MINUTES_PER_DAY; minute++, minutes++) {
			int64_t wall_ns = start_ns + minute * NS_PER_MINUTE;
			if (wall_ns >= forecast.end_ns)
				forecast = forecast_at(&playlists, &show->displays[0]->on, forecast.end_ns);
			bool expected = oracle(&model, wall_ns / NS_PER_S);
			require_that(holds_at(show, wall_ns) == expected && forecast.screen_on == expected,
			             "'%s' in %s, %d minutes after %s", text, scene[0], minute, scene[1]);
			held += expected;
		}
		show_unref(show);
	}
	assert_in_range(held, minutes / 10, minutes * 9 / 10);
}

static void idle_playlists_are_found(UNUSED void **state)
{
	struct show *show = show_of("[display]\non = 06:00-23:00\n[slide a]\ncolor = red\n"
	                            "[playlist past]\nslides = a\nwhen = 2026-12-01..2026-12-26\n"
	                            "[playlist week]\nslides = a\nwhen = Mon-Fri\n"
	                            "[playlist hidden]\nslides = a\nwhen = Tue 09:00-10:00\n"
	                            "[playlist dark]\nslides = a\nwhen = 01:00-02:00\n"
	                            "[playlist rare]\nslides = a\nwhen = Sun 02-29\n"
	                            "[music carols]\nsource = carols\nwhen = 2026-12-24\n",
	                            NULL);
	struct arena arena = {0};
	struct problems warnings = {&arena};
	forecast_find_idle(show, wall_of("2027-03-01"), &warnings);
	require(warnings.count == 4);
	require_mention(warnings.first->cause,
	                "[playlist past] has expired: its last day was 2026-12-26");
	require_mention(warnings.first->next->cause, "[playlist hidden] can never play");
	require_mention(warnings.first->next->next->cause, "[playlist dark] can never play");
	require_mention(warnings.first->next->next->next->cause, "[music carols] has expired");
	arena_finish(&arena);
	show_unref(show);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(rules_hold_up_to_their_edges),
		CASE(usual_spellings_mean_the_same),
		CASE(what_is_unclear_is_refused_with_the_form_to_use),
		CASE(rules_and_forecasts_agree_with_an_oracle_every_minute),
		CASE(idle_playlists_are_found),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
