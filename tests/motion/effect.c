/* `effect = formula`, and effects' keys that move, against statements in floating point. */

#include <string.h>

#include "support/pictures.h"
#include "support/reference.h"

#define TILE_SIDE 128
#define DAY_400 (400 * 86400 + 0.5)

static const struct size canvas = {640, 360};
static struct surface texels;

/* Smooth, seamless and lopsided: any shift, flip or turn shows. */
static uint32_t tile_color(int x, int y)
{
	double u = 2 * M_PI * (x + 0.5) / TILE_SIDE, v = 4 * M_PI * (y + 0.5) / TILE_SIDE;
	return color_pack(255, (int)(128 + 120 * sin(u)), (int)(128 + 120 * sin(v)),
	                  (int)(128 + 120 * cos(u - v)));
}

static int set_up(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	texels = new_surface((struct size){TILE_SIDE, TILE_SIDE / 2});
	for (int i = 0; i < texels.width * texels.height; i++)
		texels.pixels[i] = tile_color(i % TILE_SIDE, i / TILE_SIDE);
	write_picture("tile.png", surface_size(&texels), tile_color);
	return 0;
}

static int tear_down(void **state)
{
	surface_finish(&texels);
	return leave_scratch_folder(state);
}

static uint32_t textured(double u, double v, double light)
{
	return reference_shade(reference_bilinear(&texels, TEXTURE_REPEAT, u - floor(u), v - floor(v)),
	                       light);
}

static uint32_t plain(double x, double y, double t UNUSED)
{
	return textured(x + 0.5, y + 0.5, -0.25);
}

static uint32_t swaying(double x, double y, double t)
{
	t *= 2;
	double bend = sin(5 * y + t);
	return textured(0.5 + (x + 0.1 * bend + t / 3 - 0.5) / 1.5, 0.5 + (y - t - 0.5) / 1.5,
	                0.5 * bend);
}

/* Nothing is asked of the singular point's neighbours. */
static uint32_t tunnel(double x, double y, double t)
{
	double r = hypot(x, y);
	return r < 0.2 ? 0 : textured(atan2(y, x) / M_PI, 0.1 / r + t, 0);
}

static uint32_t colors(double x, double y, double t)
{
	return color_pack(255, (int)lround(255 * (0.5 + 0.5 * sin(4 * x + t))),
	                  (int)lround(255 * (y + 0.5)), 204);
}

static void pictures_are_what_the_formulas_say_on_any_day(void **state UNUSED)
{
#define TEXTURED "effect = formula\ntexture = tile.png\nfilter = bilinear\n"
	static const struct {
		const char *lines;
		uint32_t (*statement)(double x, double y, double t);
		int worst;
	} cases[] = {
		{TEXTURED "light = -0.25", plain, 2},
		{TEXTURED "speed = 2\nzoom = 1.5\nu = x + 0.1 * bend + t / 3\nv = y - t\nlight = bend / 2\n"
	              "let = bend = sin(5 * y + t)",
	     swaying, 4},
		{TEXTURED "u = a / pi\nv = 0.1 / r + t", tunnel, 4},
		{"effect = formula\nred = 0.5 + 0.5 * sin(4 * x + t)\ngreen = y + 0.5\nblue = 8 / duration",
	     colors, 2},
	};
	for (size_t i = 0; i < 2 * LENGTH_OF(cases); i++) {
		double t = i % 2 ? DAY_400 : 1.25;
		struct surface found = picture_of(canvas, SECONDS(t), "%s", cases[i / 2].lines);
		struct surface wanted = copy_of(&found);
		for (int y = 0; y < canvas.height; y++) {
			for (int x = 0; x < canvas.width; x += 3) {
				uint32_t color = cases[i / 2].statement((x - 319.5) / 360, (y - 179.5) / 360, t);
				if (color)
					surface_row(&wanted, y)[x] = color;
			}
		}
		int worst = difference_of(&found, &wanted).worst;
		require_that(worst <= cases[i / 2].worst, "off by %d at %g s:\n%s", worst, t,
		             cases[i / 2].lines);
		surface_finish(&found);
		surface_finish(&wanted);
	}
}

static double difference_at(double seconds, const char *lines, const char *other_lines)
{
	struct surface a = picture_of(canvas, SECONDS(seconds), "%s", lines);
	struct surface b = picture_of(canvas, SECONDS(seconds), "%s", other_lines);
	double mean = difference_of(&a, &b).mean;
	surface_finish(&a);
	surface_finish(&b);
	return mean;
}

static void wild_formulas_draw_something(void **state UNUSED)
{
	require(difference_at(
				1, "effect = formula\nred = 1 / (x - x)\ngreen = exp(999 * r)\nblue = log(-r)",
				"color = lime") < 0.1);
	require(difference_at(1,
	                      "effect = formula\nu = tan(1 / x)^99\nv = exp(t * 1e9)\nlight = -1e300",
	                      "color = black") < 1);
	require(difference_at(1, "effect = formula\ngreen = 1\ntint = red, blue", "color = blue") <
	        0.1);
}

static void strength_and_zoom_take_their_value_at_the_moment(void **state UNUSED)
{
#define STILL "\ntexture = tile.png\nspeed = 0\n"
	static const char *const pairs[][2] = {
		{"effect = wave" STILL "strength = (t * 10 / duration)",
	     "effect = wave" STILL "strength = 200%"},
		{"effect = rotozoom" STILL "zoom = 0s: 1, 4s: 3", "effect = rotozoom" STILL "zoom = 2"},
		{"effect = kaleidoscope" STILL "zoom = (t)", "effect = kaleidoscope" STILL "zoom = 2"},
		{"effect = formula" STILL "zoom = (t)", "effect = formula" STILL "zoom = 2"},
		{"effect = tunnel" STILL "zoom = (t / 2)", "effect = tunnel" STILL},
	};
	for (size_t i = 0; i < LENGTH_OF(pairs); i++)
		require_that(difference_at(2, pairs[i][0], pairs[i][1]) < 2 &&
		                 difference_at(0.5, pairs[i][0], pairs[i][1]) > 3,
		             "%s", pairs[i][0]);
}

static void feedback_flows_as_its_formulas_say(void **state UNUSED)
{
	/* The built-in zoom, restated. */
	static const char zoom[] = "effect = feedback\nwarp = formula\n"
							   "let = turn = 0.002 * cos(2 * pi * 0.023 * t) / (0.6 + 2 * r * r)\n"
							   "u = 0.978 * x + turn * y\nv = 0.978 * y - turn * x";
	require(difference_at(1, zoom, "effect = feedback\nwarp = zoom") < 0.2);
	require(difference_at(1, zoom, "effect = feedback\nwarp = formula\nu = 1 / x") > 5);
}

static void misplaced_formulas_are_refused(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"effect = formula\nred = x\nu = y", "either u, v and light, or red, green and blue"},
		{"effect = formula\nzoom = (1 + x)", "column 8: expected one value for the whole picture"},
		{"effect = formula\nlet = r = 1", "'r' has a meaning already"},
		{"effect = feedback\nu = x", "u and v are for 'warp = formula'"},
		{"effect = wave\nstrength = (x)", "'x' has a meaning only in"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct stage stage;
		struct error error;
		require(!stage_init(&stage, cases[i][0], canvas, 1, &error));
		require_that(strstr(error.message, cases[i][1]), "%s", error.message);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pictures_are_what_the_formulas_say_on_any_day),
		cmocka_unit_test(wild_formulas_draw_something),
		cmocka_unit_test(strength_and_zoom_take_their_value_at_the_moment),
		cmocka_unit_test(feedback_flows_as_its_formulas_say),
		cmocka_unit_test(misplaced_formulas_are_refused),
	};
	return cmocka_run_group_tests(tests, set_up, tear_down);
}
