/* What plays: rules, the state of the clock, commands and reloads. */

#include "player/scripts.h"

#define ABC CUTS SLIDE("a") SLIDE("b") SLIDE("c")
#define LUNCH "[playlist lunch]\nslides = c\nwhen = 12:01-12:02\n"

static void a_playlist_takes_over_while_its_rule_holds(UNUSED void **state)
{
	PLAYS(ABC "[playlist day]\nslides = b, a\n" LUNCH, {0, "b@0"}, {59, "a@9"}, {61, "c@1"},
	      {119, "c@59"}, {121, "b@1"});
}

static void after_slide_lets_the_slide_finish(UNUSED void **state)
{
	PLAYS(CUTS SLIDE("a") "duration = 45s\n" SLIDE("b") "duration = 45s\n" SLIDE("c") LUNCH
	      "start = after-slide\n",
	      {89, "b@44"}, {91, "c@1"}, {121, "a@1"});
}

static void a_playlist_with_nothing_to_show_is_passed_over(UNUSED void **state)
{
	PLAYS(ABC "when = Sun\n[slide lost]\nimage = gone\n"
	          "[playlist first]\nslides = c, lost\nwhen = Mon\n"
	          "[playlist second]\nslides = b\nwhen = Mon\n",
	      {0, "b@0"}, {15, "b@15"});
}

static void unlisted_slides_come_last_and_without_keyed_ones(UNUSED void **state)
{
	PLAYS(ABC SLIDE("help") "key = f1\n[playlist p]\nslides = b\nwhen = Sun\n", {0, "a@0"},
	      {11, "c@1"}, {21, "a@1"});
}

static void rules_that_leave_nothing_leave_the_background(UNUSED void **state)
{
	PLAYS(SLIDE("a") "when = 12:01-12:02\n", {0, "blank"}, {60.5, "blank > a@0.5 50%"},
	      {120.5, "a@60.5 > blank 50%"}, {125, "blank"});
}

static void a_layer_follows_its_rule(UNUSED void **state)
{
	PLAYS(SLIDE("a") "layers = sale\n" LAYER("sale") "when = 12:01-12:02, 12:03-12:04\n",
	      {59, "a@59"}, {61, "a@61 + sale@1"}, {121, "a@121"}, {182, "a@182 + sale@2"});
}

static void a_slide_of_only_layers_waits_for_one_of_them(UNUSED void **state)
{
	const char *ini =
		CUTS "layers = logo\n" SLIDE("a") "layers = none\n[slide b]\nlayers = sale\n" LAYER("logo")
			LAYER("sale") "when = 12:01-12:02\n";
	PLAYS(ini, {15, "a@15"}, {61, "b@1 + sale@1"}, {71, "a@1"}, {135, "a@25"});
	PLAYS(text_of("[system]\nsync = clock\ntimezone = UTC\n%s", ini), {61, "a@1"},
	      {71, "b@1 + sale@1"}, {135, "a@15"});
}

/* How many different frames there are at eight times that lie `apart` seconds from each other. */
static int count_different(const char *ini, double first, double apart)
{
	struct booth *booth = booth_open(BOOTH_OFFLINE, MONDAY_NOON, ini);
	booth_at(booth, 0);
	const char *seen = "";
	int count = 0;
	for (int i = 0; i < 8; i++) {
		const char *frame = text_of("<%s>", booth_at(booth, first + i * apart));
		count += !strstr(seen, frame);
		seen = text_of("%s%s", seen, frame);
	}
	booth_close(booth);
	return count;
}

static void a_shuffle_starts_elsewhere_each_time_it_comes_on(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png f/4.png f/5.png f/6.png f/7.png f/8.png");
	const char *folder = "image = f\norder = shuffle\n";
	const char *daily = text_of(CUTS SLIDE("a") "[slide c]\n%s" LUNCH, folder);
	require(count_different(daily, 61, 86400) > 2);
	const char *layer = text_of(CUTS SLIDE("a") SLIDE("b") "layers = f\n[layer f]\n%s", folder);
	require(count_different(layer, 11, 20) > 2);
}

static void the_screen_is_off_outside_its_hours_but_for_a_message(UNUSED void **state)
{
	struct booth *booth =
		booth_open(BOOTH_LIVE, MONDAY_NOON, "[display]\non = 09:00-12:01\n" SLIDE("a"));
	require_text(booth_run(booth, 59), "a@59");
	require_text(booth_run(booth, 60), "off");
	struct error error;
	require_ok(player_show_message(booth->player, "Fire drill", 5 * NS_PER_S, &error), error);
	require_text(booth_run(booth, 64.9), "message");
	require_text(booth_run(booth, 65), "off");
	booth_close(booth);
}

static void an_untrusted_clock_holds_no_rule(UNUSED void **state)
{
	struct booth *booth = booth_open(
		BOOTH_LIVE, MONDAY_NOON,
		"[display]\non = Sun\non = 12:00-12:01\n" CUTS SLIDE("a") "layers = sale\n" SLIDE(
			"b") "when = Mon\n" LAYER("sale") "when = Mon\n");
	booth->untrusted = true;
	require_text(booth_run(booth, 75), "a@75");
	booth->untrusted = false;
	require_text(booth_at(booth, 76), "off");
	booth_set_date(booth, MONDAY_NOON);
	require_text(booth_at(booth, 77), "a@77 + sale@0");
	require_text(booth_run(booth, 81), "b@1");
	booth_close(booth);
}

static void the_saved_time_decides_if_nothing_else_is_left(UNUSED void **state)
{
	struct booth *booth =
		booth_open(BOOTH_LIVE, MONDAY_NOON, SLIDE("a") "when = Sun\n" SLIDE("b") "when = Mon\n");
	booth->untrusted = true;
	require_text(booth_run(booth, 15), "b@15");
	booth_close(booth);
}

static void clock_steps_neither_freeze_nor_skip_a_slide(UNUSED void **state)
{
	struct booth *booth = booth_open(BOOTH_LIVE, MONDAY_NOON, ABC);
	booth_run(booth, 4);
	booth_set_date(booth, "2031-07-01 03:00");
	require_text(booth_run(booth, 9), "a@9");
	require_text(booth_run(booth, 14), "b@4");
	booth_set_date(booth, "1970-01-02");
	require_text(booth_run(booth, 21), "c@1");
	booth_close(booth);
}

static void next_and_previous_step_and_give_a_whole_turn(UNUSED void **state)
{
	struct booth *booth = booth_open(BOOTH_LIVE, MONDAY_NOON, ABC);
	booth_run(booth, 3);
	player_previous(booth->player);
	require_text(booth_at(booth, 3), "c@0");
	player_next(booth->player);
	player_next(booth->player);
	require_text(booth_at(booth, 5), "b@0");
	require_text(booth_run(booth, 16), "c@1");
	booth_close(booth);
}

static void a_pause_stops_time_until_it_runs_out(UNUSED void **state)
{
	struct booth *booth = booth_open(BOOTH_LIVE, MONDAY_NOON, SLIDE("a") SLIDE("b"));
	booth_run(booth, 3);
	player_pause(booth->player, 30 * NS_PER_S);
	require_text(booth_run(booth, 20), "a@3");
	player_next(booth->player);
	require_text(booth_run(booth, 32), "b@0");
	require_text(booth_run(booth, 35), "b@2");
	booth_close(booth);
}

static void a_called_slide_plays_once_and_the_show_resumes(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png");
	struct booth *booth =
		booth_open(BOOTH_LIVE, MONDAY_NOON, ABC "[slide f]\nimage = f\nkey = 1\n");
	booth_run(booth, 13);
	require(!player_press_key(booth->player, 3));
	require(player_press_key(booth->player, 2));
	require_text(booth_at(booth, 13), "f:1@0");
	require_text(booth_run(booth, 24), "f:2@1");
	require_text(booth_run(booth, 34), "b@1");

	struct error error;
	require(!player_show_slide(booth->player, "d", &error));
	require_mention(error.message, "unknown slide 'd'");
	booth_close(booth);
}

static void a_reload_keeps_the_slide_and_its_time(UNUSED void **state)
{
	struct booth *booth = booth_open(
		BOOTH_LIVE, MONDAY_NOON, "[defaults]\nlayers = logo\n" SLIDE("a") SLIDE("b") LAYER("logo"));
	booth_run(booth, 13);
	hold_builds(true);
	booth_reload(booth, CUTS "layers = logo\n" SLIDE("new") SLIDE("B") "duration = 6s\n" SLIDE("z")
	                        LAYER("logo"));
	require_text(booth_glance(booth, 13.5), "old b + old logo");
	hold_builds(false);
	require_text(booth_at(booth, 14), "B@4 + logo@14");
	require_text(booth_run(booth, 17), "z@1 + logo@17");

	booth_reload(booth, ABC);
	require_text(booth_at(booth, 18), "a@0");
	booth_close(booth);
}

static void a_reload_keeps_a_transition_and_a_folders_place(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png");
	struct booth *booth = booth_open(BOOTH_LIVE, MONDAY_NOON, "[slide f]\nimage = f\n");
	booth_run(booth, 10.25);
	booth_reload(booth, "[slide f]\nimage = f\nfit = cover\n");
	require_text(booth_at(booth, 10.5), "f:1@10.5 > f:2@0.5 50%");
	require_text(booth_run(booth, 22), "f:3@2");
	booth_close(booth);
}

static void a_held_slide_ignores_rules_and_hours(UNUSED void **state)
{
	struct booth *booth =
		booth_open(BOOTH_OFFLINE, MONDAY_NOON, "[display]\non = Sun\n" ABC "when = Sun\n");
	struct error error;
	require_ok(player_hold_slide(booth->player, "c", &error), error);
	require_text(booth_at(booth, 0), "c@0");
	require_text(booth_at(booth, 95), "c@95");
	booth_close(booth);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_playlist_takes_over_while_its_rule_holds),
		CASE(after_slide_lets_the_slide_finish),
		CASE(a_playlist_with_nothing_to_show_is_passed_over),
		CASE(unlisted_slides_come_last_and_without_keyed_ones),
		CASE(rules_that_leave_nothing_leave_the_background),
		CASE(a_layer_follows_its_rule),
		CASE(a_slide_of_only_layers_waits_for_one_of_them),
		CASE(a_shuffle_starts_elsewhere_each_time_it_comes_on),
		CASE(the_screen_is_off_outside_its_hours_but_for_a_message),
		CASE(an_untrusted_clock_holds_no_rule),
		CASE(the_saved_time_decides_if_nothing_else_is_left),
		CASE(clock_steps_neither_freeze_nor_skip_a_slide),
		CASE(next_and_previous_step_and_give_a_whole_turn),
		CASE(a_pause_stops_time_until_it_runs_out),
		CASE(a_called_slide_plays_once_and_the_show_resumes),
		CASE(a_reload_keeps_the_slide_and_its_time),
		CASE(a_reload_keeps_a_transition_and_a_folders_place),
		CASE(a_held_slide_ignores_rules_and_hours),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
