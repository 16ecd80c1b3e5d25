/* 256 colours, `resolution`, `soften` and `deinterlace`. */

#include <stdio.h>
#include <string.h>

#include "scenes/registry.h"
#include "support/pictures.h"

static const struct size canvas = {161, 91};

static void effects_draw_indices_close_to_true_colour(void **state UNUSED)
{
	for (int i = 0; effect_classes[i]; i++) {
		const char *name = effect_classes[i]->choice;
		require(effect_classes[i]->draw_indices);
		size_t offset;
		const char *filter =
			keys_find(effect_classes[i]->keys, "filter", &offset) ? "filter = nearest" : "";
		struct surface indexed = picture_of(canvas, 0, "effect = %s\ncolors = 256", name);
		struct surface plain = picture_of(canvas, 0, "effect = %s\n%s", name, filter);
		assert_in_range(count_colors(&indexed), 24, 256);
		double error = difference_of(&indexed, &plain).mean;
		require_that(error < 9, "%s is off by %.1f", name, error);
		surface_finish(&indexed);
		surface_finish(&plain);
	}
}

static void few_light_levels_band_and_dither_hides_it(void **state UNUSED)
{
	write_text(
		"white.svg",
		"<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'><rect width='8' height='8' fill='white'/></svg>");
	const char *slide = "effect = planes\ntexture = white.svg";
	struct surface plain = picture_of((struct size){64, 640}, 0, "%s", slide);
	double errors[2];
	for (int dither = 0; dither < 2; dither++) {
		struct surface banded =
			picture_of(surface_size(&plain), 0, "%s\ncolors = 256\nlight-levels = 4\ndither = %d",
		               slide, dither);
		if (!dither)
			assert_int_equal(count_colors(&banded), 4);
		struct surface blurred[2] = {new_surface((struct size){8, 80}),
		                             new_surface((struct size){8, 80})};
		struct error error;
		require_ok(surface_resize(&blurred[0], &banded, &error) &&
		               surface_resize(&blurred[1], &plain, &error),
		           error);
		errors[dither] = difference_of(&blurred[0], &blurred[1]).mean;
		surface_finish(&blurred[0]);
		surface_finish(&blurred[1]);
		surface_finish(&banded);
	}
	require_that(errors[1] < 0.6 * errors[0], "%f with dither, %f without", errors[1], errors[0]);
	surface_finish(&plain);
}

static void a_pcx_gives_the_palette(void **state UNUSED)
{
	const char *path = corpus_path("images/converted/coffee_8bit.pcx");
	uint8_t trailer[768];
	FILE *file = fopen(path, "re");
	require(file && fseek(file, -768, SEEK_END) == 0 && fread(trailer, 1, 768, file) == 768);
	fclose(file);

	struct surface picture =
		picture_of(canvas, 0, "effect = tunnel\ncolors = 256\npalette = %s", path);
	require(count_colors(&picture) > 20);
	for (int p = 0; p < canvas.width * canvas.height; p++) {
		bool found = false;
		for (const uint8_t *entry = trailer; entry < trailer + 768; entry += 3)
			found |= picture.pixels[p] == color_pack(255, entry[0], entry[1], entry[2]);
		require(found);
	}
	surface_finish(&picture);
}

/* The mean of two colours or, with a palette, the entry nearest to it. */
static void check_mid_color(const struct stage *stage, uint32_t found, uint32_t a, uint32_t b)
{
	const struct palette *palette = stage->scene->palette;
	uint32_t mean = COLOR_BLACK;
	for (int c = 0; c < 3; c++)
		mean |= (uint32_t)((color_channel(a, c) + color_channel(b, c) + 1) / 2) << 8 * c;
	assert_int_equal(found, palette ? palette->colors[palette_nearest(palette, mean)] : mean);
}

static void filters_take_mid_colours(void **state UNUSED)
{
	const char *slides[] = {"effect = rotozoom", "effect = rotozoom\ncolors = 256"};
	for (size_t i = 0; i < LENGTH_OF(slides); i++) {
		struct surface plain = picture_of(canvas, SECONDS(1), "%s", slides[i]);
		struct stage soft = open_stage(canvas, "%s\nsoften = yes", slides[i]);
		struct stage whole = open_stage(canvas, "%s\ndeinterlace = yes", slides[i]);
		stage_draw(&soft, SECONDS(1));
		stage_draw(&whole, SECONDS(1));
		for (int p = 0; p < canvas.width * canvas.height; p++) {
			int x = p % canvas.width, y = p / canvas.width, odd = y % 2;
			check_mid_color(&soft, soft.picture.pixels[p], plain.pixels[p],
			                pixel_at(&plain, min_int(x + 1, canvas.width - 1),
			                         min_int(y + 1, canvas.height - 1)));
			check_mid_color(&whole, whole.picture.pixels[p], pixel_at(&plain, x, y - odd),
			                pixel_at(&plain, x, y + odd));
		}
		stage_finish(&soft);
		stage_finish(&whole);
		surface_finish(&plain);
	}
}

static void resolution_enlarges_with_hard_pixels(void **state UNUSED)
{
	struct surface small = picture_of((struct size){40, 25}, SECONDS(1), "effect = tunnel");
	struct surface large =
		picture_of((struct size){200, 100}, SECONDS(1), "effect = tunnel\nresolution = 40x25");
	for (int p = 0; p < 200 * 100; p++)
		assert_int_equal(large.pixels[p], pixel_at(&small, p % 200 / 5, p / 200 / 4));
	surface_finish(&small);
	surface_finish(&large);
}

static uint32_t gradient(int x, int y)
{
	return color_pack(255, x, 2 * y, 255 - x);
}

static void a_picture_takes_256_colours_and_stays_still(void **state UNUSED)
{
	write_picture("gradient.png", canvas, gradient);
	struct surface plain = picture_of(canvas, 0, "image = gradient.png");
	struct stage stage = open_stage(canvas, "image = gradient.png\ncolors = 256");
	assert_in_range(count_colors(stage_draw(&stage, 0)), 200, 256);
	require(difference_of(&stage.picture, &plain).mean < 3);
	const struct scene_report *report = stage_prepare(&stage, SECONDS(1), rect_of_size(canvas));
	require(rect_empty(report->damage) && report->still_ns == TIME_NEVER);
	stage_finish(&stage);
	surface_finish(&plain);
}

static void feedback_and_the_nebula_keep_close_to_true_colour(void **state UNUSED)
{
	const struct {
		const char *lines;
		double mean;
	} cases[] = {{"effect = feedback", 4.5}, {"effect = starfield\nfilter = nearest", 1}};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct surface indexed = picture_of(canvas, SECONDS(2), "%s\ncolors = 256", cases[i].lines);
		struct surface plain = picture_of(canvas, SECONDS(2), "%s", cases[i].lines);
		double error = difference_of(&indexed, &plain).mean;
		require_that(error < cases[i].mean, "%s is off by %.1f", cases[i].lines, error);
		surface_finish(&indexed);
		surface_finish(&plain);
	}
}

static uint32_t black_odd_rows(int x UNUSED, int y)
{
	return y % 2 ? COLOR_BLACK : 0xffc08040;
}

static void a_picture_is_deinterlaced_before_it_is_scaled(void **state UNUSED)
{
	const struct size sizes[] = {{32, 18}, {33, 19}, {161, 91}, {700, 400}};
	for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
		write_picture("field.png", sizes[i], black_odd_rows);
		struct surface picture =
			picture_of(canvas, 0, "image = field.png\nfit = stretch\ndeinterlace = yes");
		struct surface whole = new_surface(canvas);
		surface_fill(&whole, 0xffc08040);
		assert_in_range(difference_of(&picture, &whole).worst, 0, 1);
		surface_finish(&whole);
		surface_finish(&picture);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(effects_draw_indices_close_to_true_colour),
		cmocka_unit_test(few_light_levels_band_and_dither_hides_it),
		cmocka_unit_test(a_pcx_gives_the_palette),
		cmocka_unit_test(filters_take_mid_colours),
		cmocka_unit_test(resolution_enlarges_with_hard_pixels),
		cmocka_unit_test(a_picture_takes_256_colours_and_stays_still),
		cmocka_unit_test(feedback_and_the_nebula_keep_close_to_true_colour),
		cmocka_unit_test(a_picture_is_deinterlaced_before_it_is_scaled),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
