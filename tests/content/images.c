#include <math.h>

#include "content/sign.h"
#include "pixel/color.h"

static void require_steady(void)
{
	sign_draw(5);
	require(rect_empty(sign.report.damage) && sign.report.still_ns == TIME_NEVER);
}

static void a_colour_is_flat_and_still(void **state UNUSED)
{
	sign_open("color=#ff000080", 40, 30);
	sign_draw(0);
	assert_int_equal(sign_pixel(39, 29), 0x80800000);
	require(!sign.report.opaque);
	require_steady();
}

static void a_still_picture_is_a_surface(void **state UNUSED)
{
	shell("convert -size 20x40 xc:'#c08040' a.png");
	sign_open("image=a.png", 160, 90);
	sign_draw(0);
	require(rect_equal(sign.report.bounds, (struct rect){57, 0, 45, 90}));
	require(sign.report.opaque && sign.scene->report.surface.pixels);
	require_steady();

	sign_open("image=a.png\nfill=blur", 160, 90);
	sign_draw(0);
	require(sign.report.opaque && sign.scene->report.surface.width == 160);
	assert_int_equal(sign_pixel(57, 0), 0xffc08040);
	require_color_near(sign_pixel(56, 0), 0xff734d26, 1);
	require_color_near(sign_pixel(159, 89), 0xff734d26, 1);
	require_steady();
}

static double centre_of_light(void)
{
	double sum = 0, moment = 0;
	for (int y = 0; y < sign.surface.height; y++) {
		for (int x = 0; x < sign.surface.width; x++) {
			sum += color_green(sign_pixel(x, y));
			moment += (double)x * color_green(sign_pixel(x, y));
		}
	}
	return moment / sum;
}

static void panning_moves_by_fractions_of_a_pixel(void **state UNUSED)
{
	shell(
		"convert -size 320x180 xc:black -fill white -draw 'circle 160,90 160,110' -blur 0x2 a.png");
	sign_open("image=a.png\nfit=cover\nmotion=pan", 320, 180);
	sign_draw(4);
	double start = centre_of_light(), before = start;
	sign_draw(4.5);
	double step = (centre_of_light() - start) / 30;
	require(fabs(step) > 0.01 && fabs(step) < 0.2);
	for (int frame = 1; frame <= 30; frame++) {
		sign_draw(4 + frame / 60.0);
		double now = centre_of_light();
		require_that(fabs(now - before - step) < fabs(step) / 2, "a step of %g among ones of %g",
		             now - before, step);
		before = now;
	}
	assert_int_equal(sign.report.still_ns, 0);
}

static void panning_never_shows_an_edge(void **state UNUSED)
{
	static const char *const settings[] = {"fit=cover", "fit=stretch", "fill=blur"};
	shell("convert -size 3x7 xc:'#c08040' a.png");
	for (size_t i = 0; i < LENGTH_OF(settings); i++) {
		sign_open(text_of("image=a.png\nmotion=pan\n%s", settings[i]), 61, 35);
		for (int second = 0; second < 40; second++) {
			sign_draw(second);
			assert_int_equal(sign_pixel(30, 0), 0xffc08040);
			assert_int_equal(color_alpha(sign_pixel(0, 0) & sign_pixel(60, 34)), 255);
		}
	}
}

/* Animations that start meanwhile are decoded as they play. */
static void leave_no_room_for_loops(bool none)
{
	static struct reservation all;
	budget_charge(&all, BUDGET_LOOPS, none ? budget_limit(BUDGET_LOOPS) : 0);
}

static void animations_keep_time_and_seek(void **state UNUSED)
{
	static const struct {
		double seconds;
		uint32_t color;
		int still_ms;
	} moments[] = {{0, 0xffff0000, 200},   {0.25, 0xff00ff00, 450},  {0.7, 0xff0000ff, 100},
	               {0.8, 0xffff0000, 200}, {800.75, 0xff0000ff, 50}, {0.3, 0xff00ff00, 400}};
	shell(
		"convert -size 8x8 -delay 20 xc:red -delay 50 xc:lime -delay 0 xc:blue a.gif && vips copy a.gif[n=-1] a.webp[lossless]");
	for (int format = 0; format < 4; format++) {
		leave_no_room_for_loops(format >= 2);
		sign_open(format % 2 ? "image=a.webp" : "image=a.gif", 60, 40);
		leave_no_room_for_loops(false);
		for (size_t i = 0; i < LENGTH_OF(moments); i++) {
			sign_draw(moments[i].seconds);
			assert_int_equal(sign_pixel(10, 0), moments[i].color);
			assert_int_equal(sign.report.still_ns, moments[i].still_ms * NS_PER_MS);
		}
	}
}

static bool shows_without_waiting(int64_t time_ms, uint32_t color)
{
	sign_draw_frame((struct scene_frame){time_ms * NS_PER_MS});
	return sign_pixel(0, 0) == color;
}

static void a_short_animation_is_decoded_once(void **state UNUSED)
{
	shell("convert -size 8x8 -delay 10 xc:red xc:lime xc:blue a.gif");
	sign_open("image=a.gif", 8, 8);
	require(budget_used(BUDGET_LOOPS) >= sizeof(uint32_t) * 3 * 8 * 8);
	shell("rm a.gif");
	static const uint32_t colors[] = {0xffff0000, 0xff00ff00, 0xff0000ff};
	for (int frame = 0; frame < 300; frame += 7)
		require(shows_without_waiting(100 * (int64_t)frame, colors[frame % 3]));
	sign_open("color=red", 8, 8);
	assert_int_equal(budget_used(BUDGET_LOOPS), 0);
}

static void an_animation_outlives_its_loader(void **state UNUSED)
{
	shell("convert -size 8x8 -delay 10 xc:red xc:lime xc:blue xc:white a.gif");
	leave_no_room_for_loops(true);
	sign_open("image=a.gif", 8, 8);
	leave_no_room_for_loops(false);
	eventually(shows_without_waiting(100, 0xff00ff00));
	shell(text_of(
		"for child in $(cat /proc/%d/task/*/children); do "
		"if grep -q vitrine-load /proc/$child/comm; then kill -9 $child && touch killed; fi; done; test -e killed",
		getpid()));
	eventually(shows_without_waiting(300, 0xffffffff));
}

static void gif_disposal_matches_another_decoder(void **state UNUSED)
{
	for (int file = 0; file < 2; file++) {
		const char *path =
			corpus_path(file ? "images/gif/dispose_prev.gif" : "images/gif/dispose_bgnd.gif");
		sign_open(text_of("image=%s", path), 100, 100);
		double seconds = 0;
		for (int frame = 0; frame < 5; frame++) {
			sign_draw(seconds);
			seconds += (double)sign.report.still_ns / NS_PER_S;
			/*
			 * ImageMagick clears where GIF's specification says to restore the background colour.
			 */
			struct surface expected = reference_of(
				text_of(
					"'%s' -coalesce '(' -clone %d ')' -delete 0--2 -background dodgerblue -alpha remove",
					path, frame),
				sign.scene->size);
			require_that(mean_difference(&sign.surface, &expected) == 0, "%s, frame %d", path,
			             frame);
		}
	}
}

/* Grey, with a red disc far from the middle. */
static void make_subject(const char *size, int x, int y)
{
	shell(text_of("convert -size %s xc:'#777' -fill red -draw 'circle %d,%d %d,%d' a.png", size, x,
	              y, x + 12, y));
}

static int red_pixels(void)
{
	int count = 0;
	for (int y = 0; y < sign.surface.height; y++) {
		for (int x = 0; x < sign.surface.width; x++)
			count += color_red(sign_pixel(x, y)) > 200 && color_green(sign_pixel(x, y)) < 60;
	}
	return count;
}

static void crops_and_pans_keep_their_focus(void **state UNUSED)
{
	const int disc_pixels = 440;
	make_subject("180x100", 162, 18);
	sign_open("image=a.png\nfit=cover", 100, 100);
	sign_draw(0);
	assert_int_equal(red_pixels(), 0);
	static const char *const settings[] = {"auto", "90% 18%", "auto\nmotion=pan",
	                                       "90%, 18%\nmotion=pan"};
	for (size_t i = 0; i < LENGTH_OF(settings); i++) {
		sign_open(text_of("image=a.png\nfit=cover\nfocus=%s", settings[i]), 100, 100);
		for (int second = 0; second <= 30; second += 5) {
			sign_draw(second);
			require_that(red_pixels() > disc_pixels, "%s at %d s", settings[i], second);
		}
	}
}

static void most_of_a_picture_is_not_cut_away(void **state UNUSED)
{
	make_subject("60x90", 30, 20);
	sign_open("image=a.png\nfit=contain\nfill=blur", 160, 90);
	sign_draw(0);
	uint32_t whole = sign_hash();
	sign_open("image=a.png\nfit=cover\nfocus=auto", 160, 90);
	sign_draw(0);
	assert_int_equal(sign_hash(), whole);
	sign_open("image=a.png\nfit=cover", 160, 90);
	sign_draw(0);
	assert_int_equal(sign_pixel(0, 89), 0xff777777);
}

static void a_tile_loads_only_its_part_and_draws_the_same(void **state UNUSED)
{
	static const char *const settings[] = {"", "fit=cover", "fill=blur", "fill=blur\nmotion=pan",
	                                       "fit=cover\nfocus=auto\nmotion=pan"};
	static const struct rect tiles[] = {{0, 0, 30, 90}, {160, 90, 160, 90}, {480, 270, 160, 90}};
	const struct size wall = {640, 360};
	shell("convert -seed 1 -size 200x150 plasma: a.jpg");
	for (size_t i = 0; i < LENGTH_OF(settings); i++) {
		const char *lines = text_of("image=a.jpg\n%s", settings[i]);
		sign_open(lines, wall.width, wall.height);
		sign_draw(7);
		struct surface whole = copy_of(&sign.surface);
		for (size_t k = 0; k < LENGTH_OF(tiles); k++) {
			struct error error;
			require_ok(sign_try(lines, (struct scene_setup){wall, .viewport = tiles[k]}, &error),
			           error);
			require(budget_used(BUDGET_MEDIA) < sizeof(uint32_t) * wall.width * wall.height / 4);
			sign_draw(7);
			struct surface part = surface_part(&sign.surface, tiles[k]),
						   same = surface_part(&whole, tiles[k]);
			require_that(mean_difference(&part, &same) == 0, "%s, tile %zu", settings[i], k);
		}
		surface_finish(&whole);
	}
}

static void dark_ink_gets_a_light_ground(void **state UNUSED)
{
#define BOX "<rect x='20' y='20' width='60' height='40' "
	static const struct {
		const char *shapes, *lines;
		uint32_t ground;
	} rows[] = {
		{BOX "fill='none' stroke='black' stroke-width='.1'/>", "", COLOR_WHITE},
		{BOX "fill='#def' stroke='navy'/>", "", COLOR_WHITE},
		{BOX "/>", "background = black", COLOR_BLACK},
		{BOX "/>", "[defaults]\nbackground = black", COLOR_BLACK},
		{BOX "fill='red'/>", "", COLOR_BLACK},
		{BOX "fill='black' stroke='white'/>", "", COLOR_BLACK},
		{BOX "fill='white' stroke='#0008' stroke-width='4' paint-order='stroke'/>", "",
	     COLOR_BLACK},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		write_text("a.svg",
		           text_of("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 80'>%s</svg>",
		                   rows[i].shapes));
		struct surface shown =
			picture_of((struct size){160, 90}, 0, "image = %s\n%s", here("a.svg"), rows[i].lines);
		require_that(pixel_at(&shown, 0, 0) == rows[i].ground &&
		                 pixel_at(&shown, 30, 5) == rows[i].ground,
		             "row %zu", i);
		surface_finish(&shown);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_colour_is_flat_and_still),
		CASE(a_still_picture_is_a_surface),
		CASE(panning_moves_by_fractions_of_a_pixel),
		CASE(panning_never_shows_an_edge),
		CASE(animations_keep_time_and_seek),
		CASE(a_short_animation_is_decoded_once),
		CASE(an_animation_outlives_its_loader),
		CASE(gif_disposal_matches_another_decoder),
		CASE(crops_and_pans_keep_their_focus),
		CASE(most_of_a_picture_is_not_cut_away),
		CASE(a_tile_loads_only_its_part_and_draws_the_same),
		CASE(dark_ink_gets_a_light_ground),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
