#include "support/pictures.h"
#include "support/reference.h"

/* The size of feedback's own pictures, so that drawing does not rescale them. */
static const struct size canvas = {640, 360};

static double share_lit(const struct surface *picture)
{
	int lit = 0;
	for (int i = 0; i < picture->width * picture->height; i++)
		lit += color_luma(picture->pixels[i]) > 16;
	return (double)lit / (picture->width * picture->height);
}

static void alive_after_ten_minutes(void **state UNUSED)
{
	const char *variants[] = {"warp = swirl", "warp = zoom", "warp = smoke", "warp = liquid",
	                          "colors = 256"};
	for (size_t i = 0; i < LENGTH_OF(variants); i++) {
		struct stage stage = open_stage(canvas, "effect = feedback\n%s", variants[i]);
		struct surface before = copy_of(stage_draw(&stage, SECONDS(600)));
		/* The sprites alone light a twentieth. */
		require_that(share_lit(&before) > 0.2 && count_colors(&before) > 100, "%s: %.2f is lit",
		             variants[i], share_lit(&before));
		require(difference_of(&before, stage_draw(&stage, SECONDS(600.3))).mean > 3);
		surface_finish(&before);
		stage_finish(&stage);
	}
}

/* Past the restart of a generation. */
static void same_at_30_and_60_hertz_and_after_a_jump(void **state UNUSED)
{
	struct stage stage = open_stage(canvas, "effect = feedback");
	struct surface pictures[2];
	for (int i = 0; i < 2; i++) {
		int rate = 30 << i;
		for (int frame = 0; frame < 4 * rate; frame++)
			stage_prepare(&stage, frame * NS_PER_S / rate, rect_of_size(canvas));
		pictures[i] = copy_of(stage_draw(&stage, SECONDS(4)));
	}
	stage_prepare(&stage, SECONDS(90), rect_of_size(canvas));
	assert_int_equal(difference_of(&pictures[0], &pictures[1]).worst, 0);
	assert_int_equal(difference_of(&pictures[0], stage_draw(&stage, SECONDS(4))).worst, 0);
	surface_finish(&pictures[0]);
	surface_finish(&pictures[1]);
	stage_finish(&stage);
}

static void a_live_frame_leaves_steps_out_and_later_agrees(void **state UNUSED)
{
	struct stage live = open_stage(canvas, "effect = feedback");
	struct scene_frame frame = {.viewport = rect_of_size(canvas), .pool = live.pool};
	for (int number = 61; number <= 430; number++) {
		frame.time_ns = number * NS_PER_S / 60;
		scene_prepare(live.scene, &frame);
		if (number != 61 && number != 430)
			continue;
		scene_render(live.scene, frame.viewport, &live.picture, live.pool);
		struct surface patient = picture_of(canvas, frame.time_ns, "effect = feedback");
		require(share_lit(&live.picture) > 0.2);
		assert_int_equal(difference_of(&live.picture, &patient).worst == 0, number == 430);
		surface_finish(&patient);
	}
	stage_finish(&live);
}

/* Outside the sprites, which keep to the middle, a frame follows from the last. */
static void a_step_warps_dims_and_blurs_the_last(void **state UNUSED)
{
	struct stage stage =
		open_stage(canvas, "effect = feedback\nwarp = zoom\ndecay = 1.5%%\nblur = 25%%");
	struct surface last = copy_of(stage_draw(&stage, 0));
	const struct surface *next = stage_draw(&stage, NS_PER_S / 60);
	double error = 0, change = 0;
	for (int y = 0; y < canvas.height; y++) {
		for (int x = 0; x < 80; x++) {
			double across = (x + 0.5 - 320) / 360, down = (y + 0.5 - 180) / 360;
			double turn = 0.002 / (0.6 + 2 * (across * across + down * down));
			struct real_color upstream = reference_bilinear(
				&last, TEXTURE_MIRROR, 0.5 + (0.978 * across + turn * down) * 360 / 640,
				0.5 + 0.978 * down - turn * across);
			for (int c = 0; c < 3; c++) {
				double old = color_channel(pixel_at(&last, x, y), c),
					   found = color_channel(pixel_at(next, x, y), c);
				error += fabs(found - (0.75 * 0.985 * upstream.channels[c] + 0.25 * old));
				change += fabs(found - old);
			}
		}
	}
	require_that(error < 0.4 * 3 * 80 * canvas.height && error < 0.3 * change,
	             "error %f in a change of %f", error, change);
	surface_finish(&last);
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(alive_after_ten_minutes),
		cmocka_unit_test(same_at_30_and_60_hertz_and_after_a_jump),
		cmocka_unit_test(a_live_frame_leaves_steps_out_and_later_agrees),
		cmocka_unit_test(a_step_warps_dims_and_blurs_the_last),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
