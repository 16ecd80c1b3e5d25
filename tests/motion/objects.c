/* Objects and cameras that move show what standing ones would at the same values. */

#include <string.h>

#include "models/views.h"
#include "support/stage.h"

#define CUBE "objects = a\n[object a]\nmodel = cube\n"
#define DOT "objects = a\n[object a]\nmodel = plane\nscale = 0.1\n"
#define DAY_400 SECONDS(400 * 86400)

static void require_same(int64_t time_ns, const char *moving, const char *standing)
{
	struct surface a = picture_of(VIEW, time_ns, "%s", moving),
				   b = picture_of(VIEW, 0, "%s", standing);
	require_that(extent_of(&a).pixels > 50 && difference_of(&a, &b).mean < 0.02, "differs:\n%s",
	             moving);
	surface_finish(&a);
	surface_finish(&b);
}

static void each_key_takes_its_value_at_the_moment(void **state UNUSED)
{
	require_same(SECONDS(1),
	             PLAN CUBE
	             "position = 0s: -1 0 0, 2s: 2 0 0\nrotation = (30 * t) 20 0\n"
	             "scale = (t / 2)\nshear = 0s: 0 0 0, 1s: 0.3 0 0\ncolor = (t) 0 (0.2 * t)",
	             PLAN CUBE "position = 0.5 0 0\nrotation = 30 20 0\nscale = 0.5\nshear = 0.3 0 0\n"
	                       "color = #ff0033");
	require_same(SECONDS(2),
	             "camera = (2 * t) 3 8\nlook-at = 0s: 0 0 0, 2s: 1 0 0\nfov = (20 * t)\n"
	             "zoom = 0s: 1, 4s: 2\n" CUBE,
	             "camera = 4 3 8\nlook-at = 1 0 0\nfov = 40\nzoom = 1.5\n" CUBE);
	require_same(DAY_400 + SECONDS(1), PLAN CUBE "rotation = 10 (t * 37) 0",
	             PLAN CUBE "rotation = 10 37 0");
	require_same(0, PLAN CUBE "matrix = 0.5 0.25 0 1, 0 0.5 0 0, 0 0 0.5 0\nrotation = 0 0 90",
	             PLAN CUBE "scale = 0.5\nshear = 0.5 0 0\nrotation = 0 0 90\nposition = 0 1 0");
}

static void copies_know_their_number_and_ride_on_their_parents(void **state UNUSED)
{
	struct surface picture = picture_of(
		VIEW, 0,
		PLAIN_PLAN DOT "parent = b\nposition = 0 (i / n) 0\ncolor = (i == 0) (i == 1) (i == 2)\n"
					   "opacity = (i < 3)\n[object b]\ncopies = 4\nposition = (i - 1.5) 0 0");
	assert_int_equal(plan_pixel(&picture, -1.5, 0), RED);
	assert_int_equal(plan_pixel(&picture, -0.5, 0.25), GREEN);
	assert_int_equal(plan_pixel(&picture, 0.5, 0.5), BLUE);
	assert_int_equal(extent_of(&picture).pixels, 3 * 100);
	surface_finish(&picture);

	struct stage stage;
	struct error error;
	require(!stage_init(&stage, "objects = a, a, a\n[object a]\nmodel = cube\ncopies = 2000", VIEW,
	                    1, &error));
	require(strstr(error.message, "more than 5000 copies"));
}

static void colours_follow_depth_on_faces_and_lines(void **state UNUSED)
{
#define ROW "depth-cue-color = red, blue\ncopies = 2\nposition = (2 * i - 1) 0 (5 - 10 * i)\n"
	static const char *const cases[] = {
		PLAIN_PLAN DOT ROW,
		PLAIN_PLAN DOT ROW "style = wire\nline-width = 20px",
		PLAIN_PLAN "colors = 256\n" DOT ROW,
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		uint32_t near = color_in(cases[i], -1, 0), far = color_in(cases[i], 1, 0);
		require_that(color_red(near) > 220 && color_blue(near) < 70 && color_blue(far) > 220 &&
		                 color_red(far) < 70,
		             "%08x and %08x in\n%s", near, far, cases[i]);
	}
}

static void framing_keeps_what_moves_in_the_picture(void **state UNUSED)
{
	static const char *const cases[] = {
		CUBE "position = 0s: -9 0 0, 0.3s: 0 12 0, 0.6s: 4 0 3\nspin = 20 30 0",
		CUBE "position = (7 * sin(t)) (t) (4 * cos(3 * t))\nscale = (1 + t / 5)",
		"look-at = (t) 0 0\nfov = 0s: 50, 9s: 20\norbit = 20\n" CUBE
		"copies = 9\nposition = (i) 0 0",
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct stage stage;
		struct error error;
		require_ok(stage_init(&stage, cases[i], VIEW, 1, &error), error);
		struct rect all = {0};
		for (int step = 0; step <= 100; step++) {
			stage_prepare(&stage, step * SECONDS(0.1), rect_of_size(VIEW));
			all = rect_union(all, stage.scene->report.bounds);
		}
		require_that(rect_contains((struct rect){4, 4, VIEW_SIDE - 8, VIEW_SIDE - 8}, all) &&
		                 max_int(all.width, all.height) > VIEW_SIDE / 2,
		             "%dx%d at %d, %d in\n%s", all.width, all.height, all.x, all.y, cases[i]);
		stage_finish(&stage);
	}
}

static void a_scene_rests_once_its_keyframes_end(void **state UNUSED)
{
	struct stage stage;
	struct error error;
	require_ok(stage_init(&stage, CUBE "position = 1s: 0 0 0, 2s: 1 0 0", VIEW, 1, &error), error);
	struct rect all = rect_of_size(VIEW);
	assert_int_equal(stage_prepare(&stage, 0, all)->still_ns, SECONDS(1));
	require(rect_empty(stage_prepare(&stage, SECONDS(0.5), all)->damage));
	require(!rect_empty(stage_prepare(&stage, SECONDS(3), all)->damage));
	const struct scene_report *report = stage_prepare(&stage, SECONDS(4), all);
	require(rect_empty(report->damage) && report->still_ns == TIME_NEVER);
	require(!rect_empty(stage_prepare(&stage, 0, all)->damage));
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_key_takes_its_value_at_the_moment),
		cmocka_unit_test(copies_know_their_number_and_ride_on_their_parents),
		cmocka_unit_test(colours_follow_depth_on_faces_and_lines),
		cmocka_unit_test(framing_keeps_what_moves_in_the_picture),
		cmocka_unit_test(a_scene_rests_once_its_keyframes_end),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
