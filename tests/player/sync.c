/* `sync = clock`. At MONDAY_NOON a whole number of minutes has passed since the Unix epoch. */

#include <stdio.h>

#include "player/scripts.h"

#define SYNC "[system]\nsync = clock\ntimezone = UTC\n"
#define ABC SYNC CUTS SLIDE("a") SLIDE("b") SLIDE("c")

/* A machine that was started at MONDAY_NOON plus that time. */
static struct player_fixture *start_late(enum play_mode kind, const char *ini, double seconds)
{
	struct player_fixture *fixture = fixture_open(kind, MONDAY_NOON, ini);
	fixture_at(fixture, seconds);
	return fixture;
}

static void the_wall_clock_says_what_plays(UNUSED void **state)
{
	const char *ini = SYNC SLIDE("a") "duration = 7s\n" SLIDE("b") "duration = 4s\n";
	/* 2027-03-01 12:00 UTC is 1803902400, which leaves 3 when divided by 11. */
	PLAYS(ini, {0, "a@3"}, {4.5, "a@7.5 > b@0.5 50%"}, {9, "a@1"},
	      {8 + 11 * 5 + 0.25, "b@4.25 > a@0.25 25%"});
}

static void a_change_of_rules_starts_the_playlist_at_its_top(UNUSED void **state)
{
	PLAYS(ABC "duration = 7s\n[playlist lunch]\nslides = c, b\nwhen = 12:01-12:02\n"
	          "[playlist day]\nslides = a, b\n",
	      {61, "c@1"}, {68, "b@1"}, {119, "b@1"}, {121, "a@1"}, {131, "b@1"});
}

static void a_layer_starts_with_the_first_slide_that_has_it(UNUSED void **state)
{
	PLAYS(SYNC CUTS SLIDE("a") "layers = all\n" SLIDE("b") "layers = all, two\n" SLIDE(
			  "c") "layers = all, two\n" LAYER("all") LAYER("two"),
	      {21, "c@1 + all@1803902421 + two@11"}, {41, "b@1 + all@1803902441 + two@1"});
}

static void machines_agree_whenever_they_start(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png f/4.png f/5.png");
	struct random random = {9};
	for (int trial = 0; trial < 25; trial++) {
		const char *ini = text_of(SYNC "%s", random_show(&random));
		struct player_fixture *first = start_late(PLAY_LIVE, ini, 0);
		for (int i = 0; i < 4; i++) {
			/* Only a machine that saw a transition begin shows it, so give each time for one. */
			double seconds = 60 * i + 4 + 0.25 * random_below(&random, 224);
			struct player_fixture *late = start_late(PLAY_LIVE, ini, seconds - 3.5);
			struct player_fixture *offline = start_late(PLAY_OFFLINE, ini, seconds);
			const char *frames[] = {fixture_run(first, seconds), fixture_run(late, seconds),
			                        fixture_at(offline, seconds)};
			require_that(strcmp(frames[0], frames[1]) == 0 && strcmp(frames[0], frames[2]) == 0,
			             "at %g: '%s', '%s' if late, '%s' offline:\n%s", seconds, frames[0],
			             frames[1], frames[2], ini);
			require(fixture_status(first).in_step && fixture_status(late).in_step);
			fixture_close(late);
			fixture_close(offline);
		}
		fixture_close(first);
	}
}

static void shuffles_agree_across_days_and_still_shuffle(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png f/4.png f/5.png f/6.png");
	const char *ini = SYNC CUTS "[slide f]\nimage = f\norder = shuffle\n";
	struct player_fixture *early = fixture_open(PLAY_LIVE, "2027-02-20 08:00", ini);
	fixture_at(early, 0);
	fixture_set_date(early, MONDAY_NOON);
	struct player_fixture *late = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	char order[2][7] = {""};
	for (int i = 0; i < 12; i++) {
		const char *frame = fixture_run(early, 10 * i + 1);
		require_text(fixture_run(late, 10 * i + 1), frame);
		require(!strchr(order[i / 6], frame[2]));
		order[i / 6][i % 6] = frame[2];
	}
	assert_string_not_equal(order[0], order[1]);
	fixture_close(early);
	fixture_close(late);
}

static void a_bad_or_missing_file_keeps_its_slot(UNUSED void **state)
{
	write_pictures("f/a.png f/bad.png f/c.png");
	PLAYS(SYNC CUTS
	      "[slide f]\nimage = f\n" SLIDE("x") "[slide lost]\nimage = gone.png\n" SLIDE("y"),
	      {1, "f:a@1"}, {21, "f:c@1"}, {31, "x@1"}, {51, "y@1"}, {81, "f:c@1"});

	struct player_fixture *fixture = start_late(PLAY_LIVE, SYNC CUTS "[slide f]\nimage = f\n", 0);
	require_text(fixture_run(fixture, 19), "f:a@19");
	fixture_close(fixture);
}

static void clips_are_measured_before_a_machine_joins(UNUSED void **state)
{
	write_pictures("f/1.png f/2.mp4 f/3.mp4");
	pretend_clip("2.mp4", 45 * NS_PER_S);
	pretend_clip("3.mp4", 5 * NS_PER_S);
	const char *ini = SYNC CUTS "[slide f]\nimage = f\n";
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	hold_builds(true);
	require_text(fixture_glance(fixture, 56), "none");
	hold_builds(false);
	require_text(fixture_at(fixture, 57), "f:3@2");
	fixture_close(fixture);
	PLAYS(ini, {54, "f:2@44"}, {61, "f:1@1"});
}

static void videos_are_measured_once_whatever_else_changes(UNUSED void **state)
{
	write_pictures("f/1.mp4 f/2.mp4 f/3.mp4");
	pretend_clip("1.mp4", 20 * NS_PER_S);
	pretend_clip("2.mp4", 20 * NS_PER_S);
	pretend_clip("3.mp4", 10 * NS_PER_S);
	follow_files();
	const char *ini = SYNC CUTS "[slide f]\nimage = f\n";
	int before = probe_count();
	struct player_fixture *fixture = start_late(PLAY_LIVE, ini, 55);
	uint64_t digest = fixture_status(fixture).digest;
	write_pictures("f/4.png");
	for (bool arrived = false; !arrived; usleep(2000)) {
		arrived = strcmp(fixture_at(fixture, 55), "f:4@5") == 0;
		require(fixture_status(fixture).in_step);
	}
	require(fixture_status(fixture).digest != digest);
	fixture_reload(fixture, ini);
	require_text(fixture_at(fixture, 61), "f:1@1");
	assert_int_equal(probe_count() - before, 3);
	fixture_close(fixture);
}

static void with_every_file_bad_the_standby_slide_shows(UNUSED void **state)
{
	write_pictures("bad.png");
	PLAYS(SYNC "[slide a]\nimage = bad.png\n", {0, "standby"}, {15, "standby"});
}

static void a_machine_falls_back_in_step_after_a_pause(UNUSED void **state)
{
	struct player_fixture *fixture = start_late(PLAY_LIVE, ABC, 3);
	player_pause(fixture->player, TIME_NEVER);
	require_text(fixture_run(fixture, 24), "a@3");
	require(!fixture_status(fixture).in_step);
	player_resume(fixture->player);
	require_text(fixture_at(fixture, 25), "c@5");
	require(fixture_status(fixture).in_step);
	fixture_close(fixture);
}

static void and_after_the_slide_that_a_command_brought(UNUSED void **state)
{
	struct player_fixture *fixture = start_late(PLAY_LIVE, ABC SLIDE("help") "key = f1\n", 3);
	player_show_slide(fixture->player, "help");
	require_text(fixture_run(fixture, 12.9), "help@9.9");
	require_text(fixture_run(fixture, 13), "b@3");

	player_previous(fixture->player);
	require_text(fixture_run(fixture, 22.9), "a@9.9");
	require(!fixture_status(fixture).in_step);
	require_text(fixture_run(fixture, 23), "c@3");
	fixture_close(fixture);
}

static void it_runs_free_until_the_clock_is_trusted_and_follows_steps(UNUSED void **state)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, "2027-03-01 12:00:14", ABC);
	fixture->untrusted = true;
	require_text(fixture_run(fixture, 2), "a@2");
	require(!fixture_status(fixture).in_step);
	fixture->untrusted = false;
	require_text(fixture_at(fixture, 2), "b@6");
	fixture->wall_offset_ns -= 500 * NS_PER_MS;
	require_text(fixture_at(fixture, 2), "b@5.5");
	require_text(fixture_run(fixture, 6.5), "c@0");
	fixture->wall_offset_ns -= 15 * NS_PER_S;
	require_text(fixture_at(fixture, 7), "a@5.5");
	fixture_close(fixture);
}

static void a_late_slide_joins_at_its_own_time(UNUSED void **state)
{
	struct player_fixture *fixture = start_late(PLAY_LIVE, ABC, 9);
	hold_builds(true);
	require_text(fixture_glance(fixture, 10), "b@0");
	require_text(fixture_glance(fixture, 22), "b@12");
	hold_builds(false);
	require_text(fixture_at(fixture, 23), "c@3");
	fixture_close(fixture);
}

static void a_reload_takes_the_new_timetable(UNUSED void **state)
{
	struct player_fixture *fixture = start_late(PLAY_LIVE, ABC, 23);
	fixture_reload(fixture, SYNC CUTS SLIDE("c") SLIDE("a") SLIDE("b"));
	require_text(fixture_at(fixture, 24), "b@4");
	fixture_close(fixture);
}

static uint64_t digest_of(const char *ini)
{
	struct player_fixture *fixture = start_late(PLAY_LIVE, ini, 0);
	uint64_t digest = fixture_status(fixture).digest;
	fixture_close(fixture);
	return digest;
}

static void the_digest_tells_machines_that_differ(UNUSED void **state)
{
#define WALL(tile) "[display]\nwall = 2x1\ntile = " tile "\n" ABC "[slide f]\nimage = f\n"
	write_pictures("f/1.png f/2.png");
	uint64_t digest = digest_of(WALL("1 1"));
	require(digest != 0 && digest_of(SLIDE("a")) == 0);
	require(digest_of(WALL("2 1") "; a comment\n") == digest);
	require(digest_of(WALL("1 1") "fit = cover\n") != digest);
	require(rename("f/2.png", "f/3.png") == 0);
	/* The index may still hold the listing that the last player used. */
	eventually(digest_of(WALL("1 1")) != digest);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(the_wall_clock_says_what_plays),
		CASE(a_change_of_rules_starts_the_playlist_at_its_top),
		CASE(a_layer_starts_with_the_first_slide_that_has_it),
		CASE(machines_agree_whenever_they_start),
		CASE(shuffles_agree_across_days_and_still_shuffle),
		CASE(a_bad_or_missing_file_keeps_its_slot),
		CASE(clips_are_measured_before_a_machine_joins),
		CASE(videos_are_measured_once_whatever_else_changes),
		CASE(with_every_file_bad_the_standby_slide_shows),
		CASE(a_machine_falls_back_in_step_after_a_pause),
		CASE(and_after_the_slide_that_a_command_brought),
		CASE(it_runs_free_until_the_clock_is_trusted_and_follows_steps),
		CASE(a_late_slide_joins_at_its_own_time),
		CASE(a_reload_takes_the_new_timetable),
		CASE(the_digest_tells_machines_that_differ),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
