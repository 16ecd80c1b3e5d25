/* The owner's show while its files are broken, gone or slow. */

#include "player/scripts.h"

#define FOLDER CUTS "[slide f]\nimage = f\n"

static void with_no_picture_to_keep_standby_shows_at_once(UNUSED void **state)
{
	write_pictures("bad.png");
	const char *ini = "[slide a]\nimage = bad.png\n[slide f]\nimage = f\n";
	PLAYS(ini, {0, "standby"}, {25, "standby"});
	PLAYS(text_of("[system]\nstandby = closed\n" SLIDE("closed") "%s", ini), {0, "closed@0"},
	      {25, "closed@25"});
	PLAYS(text_of("[system]\nstandby = closed\n[slide closed]\nimage = gone.png\n%s", ini),
	      {0, "standby"});
	PLAYS(CUTS "[system]\nstandby = closed\n" SLIDE("a") SLIDE("closed"), {15, "a@15"});

	follow_files();
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	require_text(fixture_at(fixture, 0), "standby");
	require(fixture_status(fixture).is_broken && !fixture_status(fixture).has_played);
	write_pictures("f/1.png");
	eventually(strstr(fixture_at(fixture, 1), "f:1@0"));
	require(fixture_status(fixture).has_played);
	fixture_close(fixture);
}

static void await_breakdown(struct player_fixture *fixture, double seconds)
{
	eventually(fixture_at(fixture, seconds) && fixture_status(fixture).is_broken);
}

static void the_last_picture_stays_for_a_minute_with_its_layers(UNUSED void **state)
{
	write_pictures("f/1.png f/2.png f/3.png logo/1.png");
	follow_files();
	struct player_fixture *fixture = fixture_open(
		PLAY_LIVE, MONDAY_NOON, FOLDER "layers = logo\n[layer logo]\nimage = logo/1.png\n");
	fixture_run(fixture, 12);
	shell("mv f f.away && mv logo logo.away");
	await_breakdown(fixture, 12);
	require_text(fixture_run(fixture, 71.9), "f:2@61.9 + logo:1@71.9");
	require_text(fixture_run(fixture, 72), "standby");

	shell("mv logo.away logo && mv f.away f");
	eventually(strncmp(fixture_at(fixture, 80), "f:2@0", 5) == 0);
	fixture_close(fixture);
}

static void a_board_of_layers_stays_whole_too(UNUSED void **state)
{
	write_pictures("f/1.png g/1.png");
	follow_files();
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON,
	                 CUTS "[slide a]\nlayers = f, g\n[layer f]\nimage = f\n[layer g]\nimage = g\n");
	fixture_run(fixture, 1);
	shell("rm -r f g");
	await_breakdown(fixture, 1);
	require_text(fixture_run(fixture, 60), "a@60 + f:1@60 + g:1@60");
	require_text(fixture_run(fixture, 61), "standby");
	fixture_close(fixture);
}

static void a_reload_that_leaves_nothing_keeps_the_picture_too(UNUSED void **state)
{
	write_pictures("menu.png");
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON, CUTS "[slide a]\nimage = menu.png\n" SLIDE("b"));
	fixture_run(fixture, 5);
	fixture_reload(fixture, "[slide a]\nimage = mneu.png\n");
	require_text(fixture_run(fixture, 64.9), "old a");
	struct player_status status = fixture_status(fixture);
	require(status.is_broken && !status.has_started && !status.has_played && !status.standby);
	require_text(fixture_run(fixture, 65), "standby");
	require(!fixture_status(fixture).has_played);

	fixture_reload(fixture, "[slide a]\nimage = mnue.png\n");
	require_text(fixture_at(fixture, 66), "standby");
	require(fixture_status(fixture).has_started);
	fixture_reload(fixture, "[slide a]\nimage = menu.png\n");
	require_text(fixture_at(fixture, 67), "a:menu@0");
	fixture_close(fixture);
}

static void an_item_that_fails_for_no_fault_of_its_file_is_tried_again(UNUSED void **state)
{
	write_pictures("flaky.png");
	follow_files();
	fail_next_flaky_build();
	struct player_fixture *fixture =
		fixture_open(PLAY_LIVE, MONDAY_NOON, "[slide a]\nimage = flaky.png\n");
	require_text(fixture_at(fixture, 0), "standby");
	assert_int_equal(skipped_count(), 1);
	eventually(strstr(fixture_at(fixture, 1), "a:flaky@0"));
	assert_int_equal(skipped_count(), 0);
	fixture_close(fixture);
}

static struct player_fixture *open_slow(const char *ini)
{
	hold_slow_files(true);
	return fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
}

static void close_slow(struct player_fixture *fixture)
{
	hold_slow_files(false);
	fixture_close(fixture);
}

static void a_slow_slide_is_passed_over_and_plays_when_it_has_loaded(UNUSED void **state)
{
	write_pictures("slow.png");
	struct player_fixture *fixture =
		open_slow(CUTS SLIDE("a") "[slide s]\nimage = slow.png\n" SLIDE("c"));
	require_text(fixture_run(fixture, 11), "c@1");
	require_text(fixture_run(fixture, 31), "c@1");
	require_text(fixture_run(fixture, 41), "a@1");
	hold_slow_files(false);
	fixture_at(fixture, 41);
	/* What has loaded is kept: it shows although no further build could end. */
	hold_slow_files(true);
	require_text(fixture_run(fixture, 51), "s:slow@1");
	close_slow(fixture);
}

static void a_slow_folder_gives_way_after_two_of_its_files(UNUSED void **state)
{
	write_pictures("f/1.png f/slow1.png f/slow2.png f/slow3.png f/slow4.png");
	struct player_fixture *fixture = open_slow(FOLDER SLIDE("b"));
	require_mention(fixture_run(fixture, 11), "b@0.");
	close_slow(fixture);
}

static void the_first_slide_may_be_the_slow_one(UNUSED void **state)
{
	write_pictures("slow.png");
	struct player_fixture *fixture = open_slow(CUTS "[slide s]\nimage = slow.png\n" SLIDE("b"));
	require_text(fixture_run(fixture, 9), "none");
	hold_slow_files(false);
	fixture_await(fixture, 9, "s:slow@0");
	close_slow(fixture);

	fixture = open_slow(CUTS "[slide s]\nimage = slow.png\n" SLIDE("b"));
	require_text(fixture_run(fixture, 9.9), "none");
	require_text(fixture_run(fixture, 11), "b@1");
	/* With nothing else to go on to, it gets its place as soon as it is ready. */
	require_text(fixture_run(fixture, 22), "b@12");
	hold_slow_files(false);
	fixture_await(fixture, 22, "s:slow@0");
	close_slow(fixture);

	fixture = open_slow("[slide s]\nimage = slow.png\n");
	require_text(fixture_run(fixture, 14.9), "none");
	require_text(fixture_run(fixture, 15), "standby");
	require(!fixture_status(fixture).is_broken);
	close_slow(fixture);
}

static void a_slow_layer_call_or_reload_holds_nothing_up(UNUSED void **state)
{
	write_pictures("slow.png");
	const char *slow = "image = slow.png\n";
	struct player_fixture *fixture =
		open_slow(text_of(CUTS "layers = s\n" SLIDE("a") SLIDE("b") "[layer s]\n%s", slow));
	require_text(fixture_run(fixture, 21), "b@1");
	close_slow(fixture);

	fixture = open_slow(text_of(CUTS SLIDE("a") SLIDE("b") "[slide s]\nkey = 1\n%s", slow));
	fixture_run(fixture, 1);
	player_show_slide(fixture->player, "s");
	require_text(fixture_run(fixture, 11), "b@1");
	hold_slow_files(false);
	fixture_await(fixture, 12, "s:slow@0");

	hold_slow_files(true);
	fixture_reload(fixture, text_of(CUTS "[slide s]\n%s" SLIDE("z"), slow));
	require_text(fixture_run(fixture, 16), "z@1");
	close_slow(fixture);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(with_no_picture_to_keep_standby_shows_at_once),
		CASE(the_last_picture_stays_for_a_minute_with_its_layers),
		CASE(a_board_of_layers_stays_whole_too),
		CASE(a_reload_that_leaves_nothing_keeps_the_picture_too),
		CASE(an_item_that_fails_for_no_fault_of_its_file_is_tried_again),
		CASE(a_slow_slide_is_passed_over_and_plays_when_it_has_loaded),
		CASE(a_slow_folder_gives_way_after_two_of_its_files),
		CASE(the_first_slide_may_be_the_slow_one),
		CASE(a_slow_layer_call_or_reload_holds_nothing_up),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
