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
	struct player_fixture *fixture = fixture_open(PLAY_OFFLINE, MONDAY_NOON, ini);
	fixture_at(fixture, 0);
	const char *seen = "";
	int count = 0;
	for (int i = 0; i < 8; i++) {
		const char *frame = text_of("<%s>", fixture_at(fixture, first + i * apart));
		count += !strstr(seen, frame);
		seen = text_of("%s%s", seen, frame);
	}
	fixture_close(fixture);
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
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON, "[display]\non = 09:00-12:01\n" SLIDE("a"));
	require_text(fixture_run(fixture, 59), "a@59");
	require_text(fixture_run(fixture, 60), "off");
	struct error error;
	struct show *message = show_of_text("[slide message]\n", "Fire drill", &error);
	require_ok(message, error);
	player_set_message(fixture->player, message, MESSAGE_NOTICE);
	show_unref(message);
	require_text(fixture_run(fixture, 64.9), "message");
	player_set_message(fixture->player, NULL, MESSAGE_NOTICE);
	require_text(fixture_run(fixture, 65), "off");
	fixture_close(fixture);
}

static void an_untrusted_clock_holds_no_rule(UNUSED void **state)
{
	struct player_fixture *fixture = fixture_open(
		PLAY_LIVE, MONDAY_NOON,
		"[display]\non = Sun\non = 12:00-12:01\n" CUTS SLIDE("a") "layers = sale\n" SLIDE(
			"b") "when = Mon\n" LAYER("sale") "when = Mon\n");
	fixture->untrusted = true;
	require_text(fixture_run(fixture, 75), "a@75");
	fixture->untrusted = false;
	require_text(fixture_at(fixture, 76), "off");
	fixture_set_date(fixture, MONDAY_NOON);
	require_text(fixture_at(fixture, 77), "a@77 + sale@0");
	require_text(fixture_run(fixture, 81), "b@1");
	fixture_close(fixture);
}

static void the_saved_time_decides_if_nothing_else_is_left(UNUSED void **state)
{
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON, SLIDE("a") "when = Sun\n" SLIDE("b") "when = Mon\n");
	fixture->untrusted = true;
	require_text(fixture_run(fixture, 15), "b@15");
	fixture_close(fixture);
}

static void clock_steps_neither_freeze_nor_skip_a_slide(UNUSED void **state)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ABC);
	fixture_run(fixture, 4);
	fixture_set_date(fixture, "2031-07-01 03:00");
	require_text(fixture_run(fixture, 9), "a@9");
	require_text(fixture_run(fixture, 14), "b@4");
	fixture_set_date(fixture, "1970-01-02");
	require_text(fixture_run(fixture, 21), "c@1");
	fixture_close(fixture);
}

static void next_and_previous_step_and_give_a_whole_duration(UNUSED void **state)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ABC);
	fixture_run(fixture, 3);
	player_previous(fixture->player);
	require_text(fixture_at(fixture, 3), "c@0");
	player_next(fixture->player);
	player_next(fixture->player);
	require_text(fixture_at(fixture, 5), "b@0");
	require_text(fixture_run(fixture, 16), "c@1");
	fixture_close(fixture);
}

static void a_pause_stops_time_until_it_runs_out(UNUSED void **state)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, SLIDE("a") SLIDE("b"));
	fixture_run(fixture, 3);
	player_pause(fixture->player, 30 * NS_PER_S);
	require_text(fixture_run(fixture, 20), "a@3");
	player_next(fixture->player);
	require_text(fixture_run(fixture, 32), "b@0");
	require_text(fixture_run(fixture, 35), "b@2");
	fixture_close(fixture);
}

static void a_called_slide_plays_once_and_the_show_resumes(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png");
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON, ABC "[slide f]\nimage = f\nkey = 1\n");
	fixture_run(fixture, 13);
	require(!player_press_key(fixture->player, 3));
	require(player_press_key(fixture->player, 2));
	require_text(fixture_at(fixture, 13), "f:1@0");
	require_text(fixture_run(fixture, 24), "f:2@1");
	require_text(fixture_run(fixture, 34), "b@1");
	fixture_close(fixture);
}

static void a_called_slide_ends_only_a_visitors_pause(UNUSED void **state)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ABC "key = 1\n");
	fixture_run(fixture, 3);
	player_pause(fixture->player, TIME_NEVER);
	player_show_slide(fixture->player, "b");
	require_text(fixture_run(fixture, 60), "b@0");
	require(player_press_key(fixture->player, 2));
	require_text(fixture_run(fixture, 120), "c@0");

	player_pause(fixture->player, 600 * NS_PER_S);
	player_show_slide(fixture->player, "b");
	require_text(fixture_run(fixture, 130), "b@0");
	require(player_press_key(fixture->player, 2));
	require_text(fixture_run(fixture, 135), "c@5");
	fixture_close(fixture);
}

static void a_reload_keeps_its_place_behind_a_playlist_that_is_empty(UNUSED void **state)
{
	const char *ini = ABC "[slide offers]\nimage = gone\n[playlist first]\nslides = offers\n";
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	fixture_run(fixture, 13);
	fixture_reload(fixture, ini);
	require_text(fixture_run(fixture, 14), "b@4");
	require_text(fixture_run(fixture, 21), "c@1");
	fixture_close(fixture);
}

static void a_reload_keeps_the_slide_and_its_time(UNUSED void **state)
{
	struct player_fixture *fixture = fixture_open(
		PLAY_LIVE, MONDAY_NOON, "[defaults]\nlayers = logo\n" SLIDE("a") SLIDE("b") LAYER("logo"));
	fixture_run(fixture, 13);
	hold_builds(true);
	fixture_reload(fixture, CUTS "layers = logo\n" SLIDE("new")
	                            SLIDE("B") "duration = 6s\n" SLIDE("z") LAYER("logo"));
	require_text(fixture_glance(fixture, 13.5), "old b + old logo");
	hold_builds(false);
	require_text(fixture_at(fixture, 14), "B@4 + logo@14");
	require_text(fixture_run(fixture, 17), "z@1 + logo@17");

	fixture_reload(fixture, ABC);
	require_text(fixture_at(fixture, 18), "a@0");
	fixture_close(fixture);
}

static void a_reload_keeps_a_transition_and_a_folders_place(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png");
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, "[slide f]\nimage = f\n");
	fixture_run(fixture, 10.25);
	fixture_reload(fixture, "[slide f]\nimage = f\nfit = cover\n");
	require_text(fixture_at(fixture, 10.5), "f:1@10.5 > f:2@0.5 50%");
	require_text(fixture_run(fixture, 22), "f:3@2");
	fixture_close(fixture);
}

static void a_held_slide_ignores_rules_and_hours(UNUSED void **state)
{
	struct player_fixture *fixture =
		fixture_open(PLAY_OFFLINE, MONDAY_NOON, "[display]\non = Sun\n" ABC "when = Sun\n");
	struct error error;
	require_ok(player_hold_slide(fixture->player, "c", &error), error);
	require_text(fixture_at(fixture, 0), "c@0");
	require_text(fixture_at(fixture, 95), "c@95");
	fixture_close(fixture);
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
		CASE(next_and_previous_step_and_give_a_whole_duration),
		CASE(a_pause_stops_time_until_it_runs_out),
		CASE(a_called_slide_plays_once_and_the_show_resumes),
		CASE(a_called_slide_ends_only_a_visitors_pause),
		CASE(a_reload_keeps_its_place_behind_a_playlist_that_is_empty),
		CASE(a_reload_keeps_the_slide_and_its_time),
		CASE(a_reload_keeps_a_transition_and_a_folders_place),
		CASE(a_held_slide_ignores_rules_and_hours),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
