#include <math.h>
#include <string.h>

#include "scenes/patterns.h"
#include "scenes/registry.h"
#include "support/flashes.h"
#include "support/pictures.h"

#define FRAME_NS (NS_PER_S / 60)

static uint32_t checkerboard(int x, int y)
{
	return (x ^ y) & 1 ? COLOR_WHITE : COLOR_BLACK;
}

static uint32_t dim_grey(int x UNUSED, int y UNUSED)
{
	return 0xff080808;
}

static uint32_t smooth_tile(int x, int y)
{
	return color_pack(255, (int)(128 + 120 * sin(M_PI * (x + 0.5) / 32)),
	                  (int)(128 + 120 * sin(M_PI * (y + 0.5) / 32)), 128);
}

static int write_textures(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_picture("checkerboard.png", (struct size){256, 256}, checkerboard);
	write_picture("grey.png", (struct size){8, 8}, dim_grey);
	write_picture("smooth.png", (struct size){64, 64}, smooth_tile);
	return 0;
}

static int farthest_from_grey(const char *lines, const char *filter, struct rect region)
{
	struct surface picture =
		picture_of((struct size){1280, 720}, SECONDS(0.3),
	               "%s\ntexture = checkerboard.png\nfog = 0%%\nfilter = %s", lines, filter);
	struct surface part = surface_part(&picture, region), grey = new_surface(rect_size(region));
	surface_fill(&grey, 0xff808080);
	int worst = difference_of(&part, &grey).worst;
	surface_finish(&grey);
	surface_finish(&picture);
	return worst;
}

static void shrunken_texture_turns_even_grey_only_with_mipmaps(void **state UNUSED)
{
	struct rect centre = {570, 290, 140, 140}, horizon = {0, 290, 1280, 140};
	assert_in_range(farthest_from_grey("effect = tunnel\nwander = 0%", "mipmap", centre), 0, 2);
	assert_in_range(farthest_from_grey("effect = tunnel\nwander = 0%", "bilinear", centre), 100,
	                128);
	assert_in_range(farthest_from_grey("effect = planes", "mipmap", horizon), 0, 2);
	assert_in_range(farthest_from_grey("effect = planes", "bilinear", horizon), 100, 128);
}

/* The mean step between pixel `at` and the one before, along all rows or all columns. */
static double mean_step(const struct surface *surface, int at, int before, bool down)
{
	struct surface a = surface_part(surface, down ? (struct rect){0, at, surface->width, 1}
	                                              : (struct rect){at, 0, 1, surface->height});
	struct surface b = surface_part(surface, down ? (struct rect){0, before, surface->width, 1}
	                                              : (struct rect){before, 0, 1, surface->height});
	return difference_of(&a, &b).mean;
}

static void built_in_textures_are_seamless(void **state UNUSED)
{
	const int side = 336; /* every pattern's cells come out whole */
	struct surface surface = new_surface((struct size){side, side});
	for (size_t i = 0; pattern_at(i); i++) {
		pattern_draw(pattern_at(i), 7, &surface);
		for (int down = 0; down < 2; down++) {
			double steepest = 0;
			for (int at = 1; at < side; at++)
				steepest = fmax(steepest, mean_step(&surface, at, at - 1, down));
			require_that(mean_step(&surface, 0, side - 1, down) <= 1.25 * steepest, "%s has a seam",
			             pattern_name(pattern_at(i)));
		}
	}
	surface_finish(&surface);
}

/* With a smooth texture, a seam is a step between neighbours. The far distance is left out. */
static void check_no_seam_about(struct size size, double seconds, double far_x, double far_y,
                                const char *lines)
{
	struct surface picture = picture_of(size, SECONDS(seconds), "%s\ntexture = smooth.png", lines);
	int unit = min_int(size.width, size.height);
	for (int y = 1; y < size.height; y++) {
		for (int x = 1; x < size.width; x++) {
			int step = 0;
			for (int c = 0; c < 3; c++) {
				int here = color_channel(pixel_at(&picture, x, y), c);
				step = max_int(step, abs(here - color_channel(pixel_at(&picture, x - 1, y), c)));
				step = max_int(step, abs(here - color_channel(pixel_at(&picture, x, y - 1), c)));
			}
			require_that(step < 24 || hypot(x - size.width / 2.0 - far_x * unit,
			                                y - size.height / 2.0 - far_y * unit) < 0.3 * unit,
			             "a step of %d at %d, %d in:\n%s", step, x, y, lines);
		}
	}
	surface_finish(&picture);
}

static void check_no_seam(struct size size, double seconds, const char *lines)
{
	check_no_seam_about(size, seconds, 0, 0, lines);
}

static void nothing_has_a_seam_at_any_size(void **state UNUSED)
{
	const struct size sizes[] = {{1366, 768}, {601, 1025}};
	for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
		check_no_seam(sizes[i], 3, "effect = tunnel\nwander = 2%\nzoom = 1.3");
		check_no_seam(sizes[i], 5, "effect = tunnel\nwander = 2%\ntwist = -1\nshape = flower");
		check_no_seam(sizes[i], 5, "effect = kaleidoscope");
		check_no_seam(sizes[i], 0, "effect = morph\nbetween = tunnel, rotozoom");
		/* By now the far point has wandered, and has risen toward the top. */
		double half_height = 0.5 * sizes[i].height / min_int(sizes[i].width, sizes[i].height);
		check_no_seam_about(sizes[i], 4, 0.09, 0.07 - 0.47 * (half_height + 0.36),
		                    "effect = morph\nbetween = tunnel, rotozoom");
		check_no_seam(sizes[i], 4, "effect = morph\nbetween = plasma, flag");
	}
}

static void every_effect_fills_any_canvas(void **state UNUSED)
{
	const struct size sizes[] = {{1, 1}, {7, 300}, {2500, 9}};
	for (int i = 0; effect_classes[i]; i++) {
		for (size_t s = 0; s < LENGTH_OF(sizes); s++) {
			const struct scene_class *class = effect_classes[i];
			size_t offset;
			struct surface picture = picture_of(
				sizes[s], 0, "effect = %s\n%s", class->choice,
				keys_find(class->keys, "texture", &offset) ? "texture = smooth.png" : "");
			for (int p = 0; p < picture.width * picture.height; p++)
				assert_int_equal(color_alpha(picture.pixels[p]), 255);
			surface_finish(&picture);
		}
	}
}

/* Undithered, a slow gradient is wide bands of one level. Black is left out. */
static double share_in_bands(const char *slide, int band_width)
{
	struct surface picture = picture_of((struct size){1920, 1080}, SECONDS(2), "%s", slide);
	int flat = 0, graded = 0, area = band_width * band_width;
	for (int top = 0; top + band_width <= picture.height; top += 8) {
		for (int left = 0; left + band_width <= picture.width; left += 8) {
			int level = color_green(pixel_at(&picture, left, top)), same = 0;
			for (int i = 0; i < area; i++)
				same += color_green(pixel_at(&picture, left + i % band_width,
				                             top + i / band_width)) == level;
			graded += level > 0 && level < 8;
			flat += level > 0 && level < 8 && same == area;
		}
	}
	surface_finish(&picture);
	require(graded > 1000);
	return (double)flat / graded;
}

static void slow_gradients_have_no_bands(void **state UNUSED)
{
	const char *slides[] = {"effect = tunnel\ntexture = grey.png",
	                        "effect = planes\ntexture = grey.png",
	                        "effect = spotlight\ntexture = grey.png\nambient = 0%"};
	for (size_t i = 0; i < LENGTH_OF(slides); i++) {
		double share = share_in_bands(slides[i], 8);
		require_that(share < 0.25, "%.2f of the gradient is flat in:\n%s", share, slides[i]);
	}
	/* Its dither is a cell wide. */
	double share = share_in_bands("effect = plasma\ntint = black, #080808", 24);
	require_that(share < 0.075, "%.2f of the plasma is flat", share);
}

/* How much the picture changes from one frame to the next, at least and at most, over some. */
static void measure_pace(struct stage *stage, int64_t start_ns, double *least, double *most)
{
	struct surface before = copy_of(stage_draw(stage, start_ns));
	*least = INFINITY;
	*most = 0;
	for (int frame = 1; frame <= 6; frame++) {
		double change = difference_of(&before, stage_draw(stage, start_ns + frame * FRAME_NS)).mean;
		*least = fmin(*least, change);
		*most = fmax(*most, change);
		surface_copy(&before, &stage->picture);
	}
	surface_finish(&before);
}

static void motion_is_as_even_after_400_days(void **state UNUSED)
{
	for (int i = 0; effect_classes[i]; i++) {
		const char *name = effect_classes[i]->choice;
		/* A wandering centre moves by whole pixels, which are large on this small canvas. */
		struct stage stage = open_stage((struct size){320, 180}, "effect = %s\n%s", name,
		                                strcmp(name, "tunnel") ? "" : "wander = 0%");
		const int64_t starts_ns[] = {SECONDS(60), SECONDS(400 * 86400.0),
		                             SECONDS(200 * 365 * 86400.0)};
		for (size_t s = 0; s < LENGTH_OF(starts_ns); s++) {
			double least, most;
			measure_pace(&stage, starts_ns[s], &least, &most);
			require_that(least > 0 && most < 1.3 * least,
			             "%s changes by %.3f to %.3f a frame after %zu", name, least, most, s);
		}
		stage_finish(&stage);
	}
}

#define FLASH_SECONDS 8

static bool slide_flashes(const char *effect, const char *more_lines)
{
	struct stage stage = open_stage(FLASH_CANVAS, "effect = %s\n%s", effect, more_lines);
	struct flash_meter meter = {0};
	bool found = false;
	for (int frame = 0; frame < FLASH_FPS * FLASH_SECONDS; frame++)
		found |= flash_meter_add(&meter, stage_draw(&stage, frame * NS_PER_S / FLASH_FPS));
	stage_finish(&stage);
	return found;
}

static void no_default_flashes(void **state UNUSED)
{
	for (int i = 0; effect_classes[i]; i++)
		require_that(!slide_flashes(effect_classes[i]->choice, ""), "%s flashes",
		             effect_classes[i]->choice);
	require(slide_flashes("tunnel", "texture = checker\nzoom = 4\nspeed = 20"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shrunken_texture_turns_even_grey_only_with_mipmaps),
		cmocka_unit_test(built_in_textures_are_seamless),
		cmocka_unit_test(nothing_has_a_seam_at_any_size),
		cmocka_unit_test(every_effect_fills_any_canvas),
		cmocka_unit_test(slow_gradients_have_no_bands),
		cmocka_unit_test(motion_is_as_even_after_400_days),
		cmocka_unit_test(no_default_flashes),
	};
	return cmocka_run_group_tests(tests, write_textures, leave_scratch_folder);
}
