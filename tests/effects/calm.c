/* The effects that give the grid's corners their colours. */

#include <math.h>

#include "support/pictures.h"

static const char *const names[] = {"gradient", "silk", "bokeh"};

static double turn(double turns)
{
	return 2 * M_PI * turns;
}

/* For black and white, on a canvas that runs from -1 to 1 both ways. */
static double gradient_level(double x, double y, double t)
{
	double bent_x = x + 0.28 * sin(turn(0.3 * y + 0.019 * t));
	double bent_y = y + 0.36 * sin(turn(0.42 * bent_x + 0.17 * y - 0.014 * t));
	double white = 0, total = 0;
	for (int n = 0; n < 2; n++) {
		double along = n ? 1.15 : -1.15, angle = turn(0.006 * t + 0.1);
		double across = (n ? 0.4 : -0.4) + 0.35 * sin(turn(0.017 * t + 0.382 * n));
		double apart = hypot(bent_x * cos(angle) + bent_y * sin(angle) - along,
		                     bent_y * cos(angle) - bent_x * sin(angle) - across);
		double weight = pow(apart * apart + 0.7, -3);
		white += weight * n;
		total += weight;
	}
	return white / total;
}

/* Bands would leave the mean of a block up to half a level off. */
static void a_gradient_of_six_levels_is_right_to_a_twentieth_of_one(void **state UNUSED)
{
	struct surface picture = picture_of((struct size){1920, 1080}, SECONDS(21),
	                                    "effect = gradient\ntint = black, #060606");
	double worst = 0;
	for (int top = 0; top < picture.height; top += 8) {
		for (int left = 0; left < picture.width; left += 8) {
			double mean = 0;
			for (int i = 0; i < 64; i++)
				mean += color_green(pixel_at(&picture, left + i % 8, top + i / 8)) / 64.0;
			worst = fmax(worst, fabs(mean - 6 * gradient_level((left + 4) / 960.0 - 1,
			                                                   (top + 4) / 540.0 - 1, 21)));
		}
	}
	require_that(worst < 0.05, "a block is off by %.3f levels", worst);
	surface_finish(&picture);
}

static void a_gradient_shows_every_colour_on_any_shape(void **state UNUSED)
{
	const struct size sizes[] = {{320, 180}, {180, 320}, {640, 64}};
	for (size_t s = 0; s < LENGTH_OF(sizes); s++) {
		struct stage stage = open_stage(sizes[s], "effect = gradient\ntint = #f00, #0f0, #00f");
		for (int second = 0; second < 200; second += 13) {
			const struct surface *picture = stage_draw(&stage, SECONDS(second));
			for (int c = 0; c < 3; c++) {
				int purest = 0;
				for (int i = 0; i < picture->width * picture->height; i++)
					purest = max_int(purest, color_channel(picture->pixels[i], c));
				assert_in_range(purest, 204, 255);
			}
		}
		stage_finish(&stage);
	}
}

static void no_pixel_changes_quickly(void **state UNUSED)
{
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		struct stage stage = open_stage((struct size){640, 360}, "effect = %s", names[i]);
		for (int second = 0; second < 60; second += 3) {
			struct surface before = copy_of(stage_draw(&stage, SECONDS(second)));
			int step = difference_of(&before, stage_draw(&stage, SECONDS(second + 0.1))).worst;
			require_that(step > 0 && step <= 12, "%s changes by %d in 0.1 s", names[i], step);
			surface_finish(&before);
		}
		stage_finish(&stage);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_gradient_of_six_levels_is_right_to_a_twentieth_of_one),
		cmocka_unit_test(a_gradient_shows_every_colour_on_any_shape),
		cmocka_unit_test(no_pixel_changes_quickly),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
