/* Which displays apply on a machine, and where they lie in a wall. */

#include "show/reading.h"

#define A "[slide a]\ncolor = red\n"

static const char *host_name;

int __wrap_gethostname(char *name, size_t size);

int __wrap_gethostname(char *name, size_t size)
{
	strncpy(name, host_name ? host_name : "", size);
	return 0;
}

static void host_picks_the_sections_of_a_machine(UNUSED void **state)
{
	static const char *const rows[][2] = {
		{"pi-1", "a c "},   {"PI-1.example.org", "a c "}, {"pi-2", "b "},
		{"pi-2.lan", "b "}, {"pi-2.example.org", " "},    {"pi-10", " "},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		host_name = rows[i][0];
		struct show *show = show_of("[display a]\nhost = pi-1\n[display b]\nhost = pi-2.lan\n"
		                            "[display c]\nhost = Pi-1\n" A "[playlist p]\nslides = a\n",
		                            NULL);
		const char *names = "";
		for (size_t j = 0; j < show->display_count; j++)
			names = text_of("%s%s ", names, show->displays[j]->heading.name);
		assert_string_equal(names, rows[i][1]);
		assert_int_equal(show->displays[0]->playlists.count, 1);
		struct error error;
		require_ok(show_find_display(show, "b", &error), error);
		show_unref(show);
	}
}

static void a_stick_plays_on_the_machines_displays(UNUSED void **state)
{
	struct show *machine =
		show_of("[display left]\nrotate = 90\nplaylists = p\n[display right]\ncec = on\n"
	            "[system]\nusb = yes\n" A "[playlist p]\nslides = a\n",
	            NULL);
	struct show *stick =
		show_of("[display]\nrotate = 180\n[display right]\nplaylists = y\n[system]\ninput = no\n" A
	            "[playlist x]\nslides = a\n[playlist y]\nslides = a\n",
	            &(struct show_options){.host = machine});
	show_unref(machine);
	assert_true(stick->system.usb && stick->system.input == SYSTEM_INPUT_YES);
	assert_int_equal(stick->display_count, 2);
	const struct display_config *left = stick->displays[0], *right = stick->displays[1];
	assert_true(left->rotation == ROTATION_90 && left->playlists.count == 2);
	assert_true(right->cec && right->playlists.count == 1);
	assert_ptr_equal(right->playlists.items[0], stick->playlists.items[1]);
	show_unref(stick);
}

static void tiles_lie_a_bezel_apart(UNUSED void **state)
{
	static const struct {
		const char *keys;
		struct size canvas;
		struct rect viewport;
	} rows[] = {
		{"", {200, 100}, {0, 0, 200, 100}},
		{"wall = 3x2\ntile = 2 1", {600, 200}, {200, 0, 200, 100}},
		{"wall = 3x2\ntile = 3, 2\nbezel = 10px", {620, 210}, {420, 110, 200, 100}},
		{"wall = 2x2\ntile = 2 2\nbezel = 10 4\nrotate = 90", {210, 404}, {110, 204, 100, 200}},
		{"wall = 2x1\ntile = 2 1\nbezel = 5%\nmargin = 5px", {400, 90}, {210, 0, 190, 90}},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct show *show = show_of(text_of("[display]\n%s\n" A, rows[i].keys), NULL);
		const struct display_config *display = show->displays[0];
		enum rotation rotation = display_rotation(display, ROTATION_0);
		struct size panel = {200, 100};
		require_that(size_equal(display_canvas(display, panel, rotation), rows[i].canvas) &&
		                 rect_equal(display_viewport(display, panel, rotation), rows[i].viewport),
		             "%s", rows[i].keys);
		show_unref(show);
	}
}

static void impossible_walls_are_refused(UNUSED void **state)
{
	require_refusal("[display]\nwall = 3x2\ntile = 2 3\n" A, 3, "row 3 lies outside 'wall = 3x2'");
	require_refusal("[display]\ntile = 2 1\n" A, 2, "outside 'wall = 1x1'");
	require_refusal("[display]\nwall = 2x2\ntile = 0 0\n" A, 3, "from 1");
	require_refusal("[display]\nwall = 17x1\n" A, 2, "out of range");
	require_refusal("[display]\ntile = 2 2\nwall = two\n" A, 3, "not a size");
	require_refusal("[display]\nbezel = -1\n" A, 2, "out of range");
	require_refusal("[display]\nbezel = 9mm\n" A, 2, "such as 40px");

	struct show *show = show_of("[display]\nwall = 9x1\n" A, NULL);
	struct size panel = {1920, 1080};
	struct error error;
	assert_false(display_check_wall(show->displays[0], panel, ROTATION_0, &error));
	require_mention(error.message, "17280x1080 pixels is too large");
	assert_true(size_equal(display_canvas(show->displays[0], panel, ROTATION_0), panel));
	show_unref(show);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(host_picks_the_sections_of_a_machine),
		CASE(a_stick_plays_on_the_machines_displays),
		CASE(tiles_lie_a_bezel_apart),
		CASE(impossible_walls_are_refused),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
