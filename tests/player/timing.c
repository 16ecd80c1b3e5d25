/* Durations, transitions, layers and zones. Most cases run both live and offline. */

#include "player/scripts.h"
#include "timeline/shuffle.h"

static void a_duration_begins_with_its_transition(UNUSED void **state)
{
	PLAYS(SLIDE("a") SLIDE("b") "duration = 4s\ntransition-time = 2s\n", {0, "a@0"},
	      {9.999, "a@9.999"}, {10, "a@10 > b@0 0%"}, {11.5, "a@11.5 > b@1.5 75%"}, {12, "b@2"},
	      {14.25, "b@4.25 > a@0.25 25%"}, {15, "a@1"});
}

static void a_transition_is_at_most_the_duration(UNUSED void **state)
{
	PLAYS("[defaults]\nduration = 500ms\n" SLIDE("a") SLIDE("b"), {0.75, "a@0.75 > b@0.25 50%"},
	      {1.1, "b@0.6 > a@0.1 20%"});
}

static void a_lone_slide_just_continues(UNUSED void **state)
{
	PLAYS(SLIDE("a") "text = hello\n", {0, "a@0 + caption@0"}, {35.5, "a@35.5 + caption@35.5"});
}

static void a_shared_layer_stays_still_and_keeps_playing(UNUSED void **state)
{
	PLAYS(SLIDE("a") "layers = own, logo\n" SLIDE("b") "layers = logo\n" SLIDE("c") LAYER("logo")
	          LAYER("own"),
	      {1, "a@1 + own@1 + logo@1"}, {10.5, "((a@10.5 + own@10.5) > b@0.5 50%) + logo@10.5"},
	      {20.5, "(b@10.5 + logo@20.5) > c@0.5 50%"}, {32, "a@2 + own@2 + logo@2"});
}

static void a_zone_has_its_own_loop_and_no_default_layers(UNUSED void **state)
{
	PLAYS("[defaults]\nlayers = logo\nduration = 3s\n" SLIDE("a") "layers = side\n" SLIDE("x")
	          SLIDE("y")
	              LAYER("logo") "[layer side]\nplaylist = ads\n[playlist ads]\nslides = x, y\n",
	      {0, "a@0 + x@0"}, {3.5, "a@3.5 + (x@3.5 > y@0.5 50%)"}, {7, "a@7 + x@1"});
}

static void each_picture_gets_the_whole_duration(UNUSED void **state)
{
	write_pictures("f/10.png f/2.png f/bad.png f/1.png");
	PLAYS(CUTS "[slide f]\nimage = f\n[slide lost]\nimage = gone\n" SLIDE("a"), {0, "f:1@0"},
	      {11, "f:2@1"}, {21, "f:10@1"}, {31, "a@1"}, {41, "f:1@1"}, {71, "a@1"});
}

static void a_clip_plays_whole_and_rests_on_its_last_frame(UNUSED void **state)
{
	write_pictures("f/1.png f/2.mp4 f/3.mp4");
	pretend_clip("2.mp4", 25 * NS_PER_S);
	pretend_clip("3.mp4", 500 * NS_PER_MS);
	PLAYS("[slide f]\nimage = f\n", {34, "f:2@24"}, {35.25, "f:2@24.999 > f:3@0.25 50%"},
	      {36, "f:3@0.499 > f:1@0.5 50%"}, {35.5 * 9 + 12, "f:2@2"});
}

static void a_seek_of_years_lands_where_arithmetic_says(UNUSED void **state)
{
	const char *ini = CUTS SLIDE("a") "duration = 700ms\n" SLIDE("b") "duration = 1600ms\n";
	struct player_fixture *fixture = fixture_open(PLAY_OFFLINE, MONDAY_NOON, ini);
	fixture_at(fixture, 0);
	require_text(fixture_at(fixture, 2.3 * 200000000 + 1), "b@0.3");
	fixture_close(fixture);
}

static void no_transition_waits_for_a_decode(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png");
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, "[slide f]\nimage = f\n");
	fixture_run(fixture, 2);
	hold_builds(true);
	require_text(fixture_glance(fixture, 10), "f:1@10 > f:2@0 0%");
	require_text(fixture_glance(fixture, 10.5), "f:1@10.5 > f:2@0.5 50%");

	/* A picture that is late keeps the last on screen, and then gets all of its time. */
	require_text(fixture_glance(fixture, 12), "f:2@2");
	require_text(fixture_glance(fixture, 25), "f:2@15");
	hold_builds(false);
	require_text(fixture_at(fixture, 26), "f:2@16 > f:3@0 0%");
	require_text(fixture_run(fixture, 35.9), "f:3@9.9");
	fixture_close(fixture);
}

static void a_late_frame_does_not_shift_the_show(UNUSED void **state)
{
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON, CUTS SLIDE("a") SLIDE("b"));
	fixture_at(fixture, 0);
	require_text(fixture_at(fixture, 10.04), "b@0.04");
	fixture_close(fixture);
}

static void a_still_show_asks_for_a_frame_a_second(UNUSED void **state)
{
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON, SLIDE("a") "duration = 2.5s\n" SLIDE("b"));
	fixture_at(fixture, 0);
	assert_int_equal(fixture->report.next_ns, NS_PER_S);
	fixture_at(fixture, 2);
	assert_int_equal(fixture->report.next_ns, SECONDS(2.5));
	fixture_at(fixture, 2.75);
	assert_int_equal(fixture->report.next_ns, SECONDS(2.75));
	fixture_close(fixture);
}

static void a_shuffle_shows_each_once_and_none_twice_running(UNUSED void **state)
{
	for (size_t count = 1; count <= 64; count++) {
		size_t last = SIZE_MAX;
		int in_place = 0;
		for (uint32_t round = UINT32_MAX - 19; round != 20; round++) {
			uint64_t seen = 0;
			for (size_t position = 0; position < count; position++) {
				size_t index = shuffled(position, count, round, 7);
				require(index < count && (index != last || count == 1));
				seen |= UINT64_C(1) << index;
				in_place += index == position;
				last = index;
			}
			assert_int_equal(__builtin_popcountll(seen), count);
		}
		/* A random order leaves one thing in its place, on average. */
		require(count < 5 || in_place < 2 * 40);
	}
}

static void seeking_agrees_with_playing(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png f/4.png f/bad.png");
	struct random random = {5};
	for (int trial = 0; trial < 25; trial++) {
		const char *ini = random_show(&random);
		struct player_fixture *live = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
		for (int i = 0; i < 4; i++) {
			double seconds = 60 * i + 0.25 * random_below(&random, 240);
			struct player_fixture *seeker = fixture_open(PLAY_OFFLINE, MONDAY_NOON, ini);
			fixture_at(seeker, 0);
			const char *played = fixture_run(live, seconds), *sought = fixture_at(seeker, seconds);
			require_that(strcmp(played, sought) == 0, "at %g, '%s' live but '%s' offline:\n%s",
			             seconds, played, sought, ini);
			fixture_close(seeker);
		}
		fixture_close(live);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_duration_begins_with_its_transition),
		CASE(a_transition_is_at_most_the_duration),
		CASE(a_lone_slide_just_continues),
		CASE(a_shared_layer_stays_still_and_keeps_playing),
		CASE(a_zone_has_its_own_loop_and_no_default_layers),
		CASE(each_picture_gets_the_whole_duration),
		CASE(a_clip_plays_whole_and_rests_on_its_last_frame),
		CASE(a_seek_of_years_lands_where_arithmetic_says),
		CASE(no_transition_waits_for_a_decode),
		CASE(a_late_frame_does_not_shift_the_show),
		CASE(a_still_show_asks_for_a_frame_a_second),
		CASE(a_shuffle_shows_each_once_and_none_twice_running),
		CASE(seeking_agrees_with_playing),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
