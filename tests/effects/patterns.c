/* The built-in textures, seen from near. */

#include "scenes/patterns.h"

#include <math.h>

#include "support/pictures.h"

static struct surface drawn(const struct pattern *pattern, int side)
{
	struct surface surface = new_surface((struct size){side, side});
	pattern_draw(pattern, 0, &surface);
	return surface;
}

/* A stepped edge is one whose texels are not the mean of what they cover. */
static void texels_are_the_mean_of_a_finer_drawing(void **state UNUSED)
{
	const int side = 250;
	for (size_t i = 0; pattern_at(i); i++) {
		struct surface coarse = drawn(pattern_at(i), side), fine = drawn(pattern_at(i), 4 * side);
		int stepped = 0;
		for (int p = 0; p < side * side; p++) {
			int sum = 0;
			for (int k = 0; k < 16; k++)
				sum += color_green(pixel_at(&fine, p % side * 4 + k % 4, p / side * 4 + k / 4));
			stepped += abs(color_green(coarse.pixels[p]) - sum / 16) > 20;
		}
		require_that(stepped < side * side / 1000, "%s has %d stepped texels",
		             pattern_name(pattern_at(i)), stepped);
		surface_finish(&coarse);
		surface_finish(&fine);
	}
}

/* Whether a point of `scales` lies near any scale's edge, or near a ring of the one in front. */
static bool is_near_an_arc(double u, double v)
{
	for (int row = (int)(v * 16) + 3;; row--) {
		double radius = 2 * hypot(remainder(u * 4 + 0.5 * (row & 1), 1), (v * 16 - row) / 4);
		if (radius < 1.03)
			return radius > 0.97 || fabs(remainder(5 * radius + 0.11, 1)) < 0.16;
	}
}

static void the_shadows_of_scales_have_no_edges(void **state UNUSED)
{
	struct surface scales = picture_of_pattern("scales", 1024);
	int checked = 0;
	for (int y = 1; y < 256; y++) {
		for (int x = 1; x < 256; x++) {
			if (is_near_an_arc(x / 1024.0, y / 1024.0))
				continue;
			int here = color_blue(pixel_at(&scales, x, y));
			assert_in_range(abs(here - color_blue(pixel_at(&scales, x - 1, y - 1))), 0, 14);
			checked++;
		}
	}
	require(checked > 20000);
	surface_finish(&scales);
}

/* The mean width in pixels of the checker's edges, along part of the middle row. */
static double edge_width(struct size size, const char *lines, int width)
{
	struct surface picture = picture_of(size, 0, "%s\ntexture = checker", lines);
	int between = 0, edges = 0, y = size.height / 2 + 40;
	for (int x = 1; x < width; x++) {
		int level = color_green(pixel_at(&picture, x, y));
		between += level > 50 && level < 230;
		edges += (level > 140) != (color_green(pixel_at(&picture, x - 1, y)) > 140);
	}
	surface_finish(&picture);
	require(edges > 0);
	return (double)between / edges;
}

static void edges_are_sharp_on_a_large_canvas_and_from_near(void **state UNUSED)
{
	struct size full_hd = {1920, 1080};
	require(edge_width(full_hd, "effect = wave\nstrength = 0%", 1920) < 1.3);
	require(edge_width(full_hd, "effect = wave\nstrength = 0%\nzoom = 2", 1920) < 1.3);
	const char *tunnel = "effect = tunnel\nwander = 0%\nfog = 0%";
	double sharp = edge_width(full_hd, tunnel, 400);
	require_that(sharp < 3.5, "the near wall's edges are %.1f wide", sharp);
}

static void the_nebula_has_no_grey(void **state UNUSED)
{
	struct stage stage = open_stage((struct size){320, 180}, "effect = starfield\nstars = 1");
	for (int second = 0; second < 300; second += 30) {
		const struct surface *picture = stage_draw(&stage, SECONDS(second));
		int grey = 0;
		for (int p = 0; p < picture->width * picture->height; p++) {
			uint32_t color = picture->pixels[p];
			int most = max_int(color_red(color), color_blue(color));
			grey += most > 30 && 3 * color_green(color) > 2 * most;
		}
		assert_in_range(grey, 0, 30); /* the star */
	}
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(texels_are_the_mean_of_a_finer_drawing),
		cmocka_unit_test(the_shadows_of_scales_have_no_edges),
		cmocka_unit_test(edges_are_sharp_on_a_large_canvas_and_from_near),
		cmocka_unit_test(the_nebula_has_no_grey),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
