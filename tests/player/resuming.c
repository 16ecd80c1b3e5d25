/* Going on in a folder: from another player's bookmark, and when its order has changed. */

#include "player/scripts.h"
#include "timeline/bookmark.h"
#include "timeline/sequence.h"

#define PICTURES "f/1.png f/2.png f/3.png f/4.png f/5.png f/6.png f/7.png f/8.png"

static void hand_over(void *player, const struct bookmark *bookmark)
{
	player_add_bookmark(player, bookmark);
}

static struct player_fixture *restart(struct player_fixture *old, const char *date, const char *ini)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, date, ini);
	player_visit_bookmarks(old->player, hand_over, fixture->player);
	fixture_close(old);
	return fixture;
}

static char picture_in(const char *frame)
{
	const char *name = strstr(frame, "f:");
	require_that(name, "no picture in '%s'", frame);
	return name[2];
}

/* On another day each time, and two pictures on. */
static void require_one_round_over_restarts(const char *ini)
{
	char seen[9] = "";
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	for (int i = 0; i < 8; i++) {
		char picture = picture_in(fixture_run(fixture, 1 + i % 2 * 10));
		require_that(!strchr(seen, picture), "%c again after %s:\n%s", picture, seen, ini);
		seen[i] = picture;
		if (i % 2) {
			fixture_run(fixture, 21);
			fixture = restart(fixture, text_of("2027-03-%02d 07:00", i + 2), ini);
		}
	}
	fixture_close(fixture);
}

static void a_folder_is_seen_whole_however_often_it_is_restarted(UNUSED void **state)
{
	write_pictures(PICTURES);
	static const char *const orders[] = {"listed", "shuffle"};
	for (size_t i = 0; i < LENGTH_OF(orders); i++) {
		const char *folder = text_of("image = f\norder = %s\n", orders[i]);
		require_one_round_over_restarts(text_of(CUTS "[slide f]\n%s" SLIDE("after"), folder));
		require_one_round_over_restarts(
			text_of(CUTS SLIDE("a") "layers = f\n[layer f]\n%s", folder));
	}
}

static struct player_fixture *open_at(const char *ini, const char *file, int page)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	player_add_bookmark(fixture->player, &(struct bookmark){"", "f", here("f"), here(file), page});
	return fixture;
}

static void it_goes_by_name_and_page(UNUSED void **state)
{
	write_pictures("f/1.png f/2.pdf f/4.png");
	const char *ini = CUTS SLIDE("a") "[slide f]\nimage = f\n";
	struct player_fixture *fixture = open_at(ini, "f/3.png", 0);
	require_text(fixture_run(fixture, 1), "f:4@1");
	require_text(fixture_run(fixture, 21), "f:1@1");
	fixture_close(fixture);

	/* The last of its three pages. */
	fixture = open_at(ini, "f/2.pdf", 2);
	require_text(fixture_run(fixture, 1), "f:2@1");
	require_text(fixture_run(fixture, 11), "f:4@1");
	fixture_close(fixture);

	fixture = open_at(CUTS SLIDE("a") "[slide f]\nimage = f/*.png\n", "f/4.png", 0);
	require_text(fixture_run(fixture, 1), "a@1");
	fixture_close(fixture);
}

static void it_waits_for_its_playlist_and_is_used_once(UNUSED void **state)
{
	write_pictures(PICTURES);
	const char *ini = CUTS SLIDE(
		"a") "[slide f]\nimage = f\n[playlist p]\nslides = f\nwhen = 12:00-12:01, 12:02-12:03\n";
	struct player_fixture *fixture = open_at(ini, "f/5.png", 0);
	fixture->untrusted = true;
	require_text(fixture_run(fixture, 20), "a@20");
	fixture->untrusted = false;
	require_text(fixture_at(fixture, 20), "f:5@0");
	require_text(fixture_run(fixture, 121), "f:1@1");
	fixture_close(fixture);
}

static void a_photo_that_its_date_moves_on_does_not_play_twice(UNUSED void **state)
{
	static const struct media_item by_file_time[] = {{"a"}, {"b"}, {"c"}},
								   by_date_taken[] = {{"b"}, {"a"}, {"c"}};
	const struct listing guessed = {3, .items = by_file_time, .by_date = true},
						 known = {3, .items = by_date_taken, .has_details = true, .by_date = true};
	const struct slide slide = {0};
	struct slide_media folder = {.answered = true, .listing = &known};
	const struct media_snapshot media = {1, .slides = &folder};
	struct cursor cursor = {.slide = &slide, .listing = &guessed, .item = by_file_time};
	require(sequence_move(&(struct sequence){&media}, &cursor, 1) == MOVE_DONE);
	require_text(cursor.item->path, "c");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_folder_is_seen_whole_however_often_it_is_restarted),
		CASE(it_goes_by_name_and_page),
		CASE(it_waits_for_its_playlist_and_is_used_once),
		CASE(a_photo_that_its_date_moves_on_does_not_play_twice),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
