/*
 * Buttons, the way back from what they play, and slides that last for ever. The canvas is 160x90.
 */

#include <math.h>

#include "player_fixture.h"

#define BUTTON(name, target, area) \
	"[layer " name "]\ncolor = blue\ntap = " target "\narea = " area "\n"
#define FOREVER "duration = forever\n"

/* clang-format off */
#define KIOSK CUTS \
	SLIDE("menu") FOREVER "layers = left, right\n" \
	SLIDE("clip") "duration = 5s\n" \
	SLIDE("more") FOREVER "layers = deep, back\n" \
	SLIDE("page") FOREVER "layers = back, home\n" \
	BUTTON("left", "clip", "10 10 40 40") BUTTON("right", "more", "60 10 40 40") \
	BUTTON("deep", "page", "10 10 40 40") BUTTON("back", "back", "10 60 40 20") \
	BUTTON("home", "menu", "60 60 40 20")
/* clang-format on */

static const char *slide_at(struct player_fixture *fixture, double seconds)
{
	fixture_run(fixture, seconds);
	return text_of("%s", fixture_status(fixture).slide);
}

static enum input_use tap(struct player_fixture *fixture, int x, int y)
{
	player_note_visitor(fixture->player);
	player_touch(fixture->player, TOUCH_DOWN, x, y);
	return player_touch(fixture->player, TOUCH_UP, x, y);
}

static struct player_fixture *start(const char *ini)
{
	struct player_fixture *fixture = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	fixture_run(fixture, 1);
	return fixture;
}

static void a_button_plays_its_slide_and_the_show_returns(void **state UNUSED)
{
	struct player_fixture *fixture = start(KIOSK);
	require_text(slide_at(fixture, 200), "menu");
	assert_int_equal(tap(fixture, 150, 80), INPUT_USED);
	assert_int_equal(tap(fixture, 49, 49), INPUT_CHOSE);
	require_text(slide_at(fixture, 204.9), "clip");
	require_text(slide_at(fixture, 205.1), "menu");

	tap(fixture, 60, 10);
	require_text(slide_at(fixture, 210), "more");
	tap(fixture, 20, 20);
	require_text(slide_at(fixture, 220), "page");
	tap(fixture, 20, 70);
	require_text(slide_at(fixture, 221), "more");
	tap(fixture, 20, 20);
	require_text(slide_at(fixture, 222), "page");
	tap(fixture, 70, 70);
	require_text(slide_at(fixture, 223), "menu");
	require_text(slide_at(fixture, 400), "menu");
	assert_int_equal(fixture_status(fixture).slide_starts, 8);
	fixture_close(fixture);
}

static void a_visit_ends_a_while_after_its_last_touch(void **state UNUSED)
{
	struct player_fixture *fixture = start("[system]\nresume-after = 20s\n" KIOSK);
	tap(fixture, 70, 20);
	fixture_run(fixture, 2);
	tap(fixture, 20, 20);
	require_text(slide_at(fixture, 15), "page");
	tap(fixture, 150, 5);
	fixture_run(fixture, 20);
	fixture_reload(fixture, "[system]\nresume-after = 20s\n\n" KIOSK);
	require_text(slide_at(fixture, 34.9), "page");
	require_text(slide_at(fixture, 35.1), "menu");

	/* What a command has brought stays, and is come back to. */
	player_show_slide(fixture->player, "more");
	require_text(slide_at(fixture, 100), "more");
	tap(fixture, 20, 20);
	require_text(slide_at(fixture, 119), "page");
	require_text(slide_at(fixture, 200), "more");
	fixture_close(fixture);
}

static void a_rule_ends_what_lasts_for_ever(void **state UNUSED)
{
	static const char ini[] = CUTS SLIDE("day") FOREVER SLIDE("lunch") SLIDE("keyed") FOREVER
		"key = a\n[playlist lunch]\nslides = lunch\nwhen = 12:02-12:03\nstart = after-slide\n";
	for (int called = 0; called <= 1; called++) {
		struct player_fixture *fixture = start(ini);
		if (called)
			player_show_slide(fixture->player, "keyed");
		require_text(slide_at(fixture, 119), called ? "keyed" : "day");
		require_text(slide_at(fixture, 121), "lunch");
		fixture_close(fixture);
	}
	struct player_fixture *fixture =
		fixture_open(PLAY_OFFLINE, MONDAY_NOON, CUTS SLIDE("a") FOREVER SLIDE("b"));
	fixture_at(fixture, 0);
	require_text(fixture_at(fixture, 900000), "a@900000");
	fixture_close(fixture);
}

static void a_target_shows_in_the_next_frame(void **state UNUSED)
{
	struct player_fixture *fixture = start(KIOSK);
	hold_builds(true);
	tap(fixture, 70, 20);
	require_text(fixture_glance(fixture, 1.02), "more@0 + deep@0 + back@0");
	hold_builds(false);
	fixture_run(fixture, 2);
	hold_builds(true);
	tap(fixture, 20, 70);
	require_text(fixture_glance(fixture, 2.02), "menu@0 + left@0 + right@0");
	hold_builds(false);
	fixture_close(fixture);

	/* A button that stays while slides change keeps its target, which shares it. */
	fixture =
		start(CUTS "layers = info\n" SLIDE("a") SLIDE("b") SLIDE("c") BUTTON("info", "c", "full"));
	fixture_run(fixture, 9);
	hold_builds(true);
	require_text(fixture_glance(fixture, 10), "b@0 + info@10");
	tap(fixture, 5, 5);
	require_text(fixture_glance(fixture, 11), "c@0 + info@11");
	hold_builds(false);
	fixture_close(fixture);
}

static void a_screen_that_follows_the_clock_comes_back_in_step(void **state UNUSED)
{
	struct player_fixture *fixture =
		start("[system]\nsync = clock\nresume-after = 25s\n" CUTS "layers = go\n" SLIDE("a")
	              SLIDE("b") SLIDE("page") FOREVER "layers = back\n" BUTTON("go", "page", "full")
	                  BUTTON("back", "back", "full"));
	tap(fixture, 5, 5);
	require_text(slide_at(fixture, 12), "page");
	tap(fixture, 5, 5);
	require_mention(fixture_run(fixture, 13), "b@3 + ");
	tap(fixture, 5, 5);
	require_text(slide_at(fixture, 37), "page");
	require_text(slide_at(fixture, 39), "b");
	assert_true(fixture_status(fixture).in_step);
	fixture_close(fixture);
}

static void a_broken_target_leaves_the_menu(void **state UNUSED)
{
	write_pictures("bad.png");
	struct player_fixture *fixture = start(CUTS SLIDE(
		"menu") "layers = go\n[slide lost]\nimage = bad.png\n" BUTTON("go", "lost", "full"));
	tap(fixture, 5, 5);
	require_text(slide_at(fixture, 2), "menu");
	fixture_close(fixture);
}

static const struct node *node_of(const struct player_fixture *fixture, const char *layer)
{
	for (int i = 0; i < fixture->frame.node_count; i++) {
		const struct node *node = &fixture->frame.nodes[i];
		if (node->button && strcmp(node->button->heading.name, layer) == 0)
			return node;
	}
	test_fail(__FILE__, __LINE__, "%s is not in the frame", layer);
}

static void a_press_shows_and_may_be_taken_back(void **state UNUSED)
{
	struct player_fixture *fixture = start(KIOSK);
	player_touch(fixture->player, TOUCH_DOWN, 20, 20);
	fixture_glance(fixture, 1.02);
	assert_true(node_of(fixture, "left")->movement.magnify < 0.97f);
	player_touch(fixture->player, TOUCH_MOTION, 70, 20);
	fixture_glance(fixture, 1.04);
	assert_true(node_of(fixture, "left")->movement.magnify == 1);
	assert_int_equal(player_touch(fixture->player, TOUCH_UP, 70, 20), INPUT_USED);
	require_text(slide_at(fixture, 2), "menu");
	fixture_close(fixture);
}

/* Every pixel, against the geometry worked out by hand. */
static void buttons_are_hit_where_they_are_seen(void **state UNUSED)
{
	struct player_fixture *fixture =
		start(CUTS SLIDE("menu") FOREVER "layers = zone\n" SLIDE("page") SLIDE(
			"inner") "layers = go\n"
	                 "[playlist inner]\nslides = inner\n"
	                 "[layer zone]\nplaylist = inner\narea = 40 10 80 60\noffset = (10 * t) 0\n" BUTTON(
						 "go", "page", "50 20 60 20") "angle = 30\nmagnify = 0.8\n");
	int hits = 0;
	for (int y = 0; y < 90; y++) {
		for (int x = 0; x < 160; x++) {
			double right = x + 0.5 - 130, down = y + 0.5 - 40, turn = M_PI / 6;
			double beyond = fmax(fmax(fabs(right * cos(turn) + down * sin(turn)) - 24,
			                          fabs(down * cos(turn) - right * sin(turn)) - 8),
			                     (x - 129.5) / 3);
			player_touch(fixture->player, TOUCH_DOWN, x, y);
			bool hit = player_touch(fixture->player, TOUCH_UP, x, y) == INPUT_CHOSE;
			require_that(hit == (beyond < 0) || (beyond > -0.01 && beyond < 0.01) ||
			                 (x >= 130 && x < 133),
			             "at %d, %d", x, y);
			hits += hit;
		}
	}
	assert_true(hits > 300);
	require_text(slide_at(fixture, 2), "page");
	fixture_close(fixture);
}

/* The layer that the first of the added outlines lies over, or nothing. */
static const char *focus_after(struct player_fixture *fixture, enum menu_key key)
{
	player_press_menu_key(fixture->player, key);
	fixture_run(fixture, (double)fixture->now_ns / NS_PER_S + 0.5);
	const char *name = "";
	for (int i = 0; i < fixture->frame.node_count; i++) {
		const struct node *node = &fixture->frame.nodes[i];
		if (node->outline.border > 0)
			return name;
		name = node->button ? node->button->heading.name : name;
	}
	return "";
}

static void keys_move_a_focus(void **state UNUSED)
{
	struct player_fixture *fixture = start(KIOSK);
	assert_int_equal(player_press_menu_key(fixture->player, MENU_BACK), INPUT_UNUSED);
	require_text(focus_after(fixture, MENU_RIGHT), "left");
	require_text(focus_after(fixture, MENU_RIGHT), "right");
	require_text(focus_after(fixture, MENU_CHOOSE), "deep");
	require_text(focus_after(fixture, MENU_DOWN), "back");
	require_text(focus_after(fixture, MENU_UP), "deep");
	require_text(focus_after(fixture, MENU_BACK), "right");
	require_text(focus_after(fixture, MENU_RIGHT), "left");
	require_text(focus_after(fixture, MENU_CHOOSE), "");
	assert_int_equal(player_press_menu_key(fixture->player, MENU_RIGHT), INPUT_UNUSED);
	require_text(slide_at(fixture, 20), "menu");
	require_text(focus_after(fixture, MENU_LEFT), "right");
	tap(fixture, 150, 80);
	fixture_run(fixture, 22);
	assert_int_equal(fixture->frame.node_count, 6);
	fixture_close(fixture);
}

static float yaw_at(struct player_fixture *fixture, double seconds)
{
	fixture_run(fixture, seconds);
	return fixture->frame.nodes[0].turn.yaw_degrees;
}

static void a_dragged_model_eases_back(void **state UNUSED)
{
	struct player_fixture *fixture =
		start(CUTS "[slide a]\nmodel = torus\nduration = 3s\n" SLIDE("b"));
	player_touch(fixture->player, TOUCH_DOWN, 60, 45);
	player_touch(fixture->player, TOUCH_MOTION, 105, 45);
	assert_float_equal(yaw_at(fixture, 10), -110, 0.01);
	assert_int_equal(player_touch(fixture->player, TOUCH_UP, 105, 45), INPUT_USED);
	assert_float_equal(yaw_at(fixture, 11), -110, 0.01);
	assert_float_equal(yaw_at(fixture, 11.75), -55, 0.01);
	assert_float_equal(yaw_at(fixture, 12.5), 0, 0);
	require_text(fixture_status(fixture).slide, "a");
	assert_int_equal(tap(fixture, 80, 45), INPUT_UNUSED);
	require_text(slide_at(fixture, 13.1), "b");
	fixture_close(fixture);
}

static void the_screen_sleeps_without_visitors(void **state UNUSED)
{
	struct player_fixture *fixture =
		start("[display]\nsleep-after = 30s\non = 12:00-12:10\n" KIOSK);
	tap(fixture, 70, 20);
	require_text(slide_at(fixture, 30.9), "more");
	require_text(fixture_run(fixture, 31.1), "off");
	fixture_run(fixture, 100);
	assert_false(player_note_visitor(fixture->player));
	player_set_keys_held(fixture->player, 1);
	require_text(slide_at(fixture, 101), "menu");
	require_text(slide_at(fixture, 300), "menu");
	player_set_keys_held(fixture->player, 0);
	require_text(slide_at(fixture, 329.9), "menu");
	require_text(fixture_run(fixture, 330.1), "off");

	fixture_run(fixture, 601);
	player_note_visitor(fixture->player);
	require_text(fixture_run(fixture, 602), "off");
	fixture_set_date(fixture, "2027-03-02 12:00");
	require_text(slide_at(fixture, 603), "menu");
	fixture_close(fixture);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_button_plays_its_slide_and_the_show_returns),
		CASE(a_visit_ends_a_while_after_its_last_touch),
		CASE(a_rule_ends_what_lasts_for_ever),
		CASE(a_target_shows_in_the_next_frame),
		CASE(a_screen_that_follows_the_clock_comes_back_in_step),
		CASE(a_broken_target_leaves_the_menu),
		CASE(a_press_shows_and_may_be_taken_back),
		CASE(buttons_are_hit_where_they_are_seen),
		CASE(keys_move_a_focus),
		CASE(a_dragged_model_eases_back),
		CASE(the_screen_sleeps_without_visitors),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
