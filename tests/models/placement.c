/* Where things appear, and what hides what. */

#include <stdio.h>
#include <string.h>

#include "models/views.h"

static void require_box(const char *lines, struct rect wanted)
{
	struct rect box = extent_in(lines).box;
	require_that(rect_equal(box, wanted), "%dx%d at %d, %d in:\n%s", box.width, box.height, box.x,
	             box.y, lines);
}

#define SQUARE "[object a]\nmodel = plane\n"

static void objects_are_placed_through_their_parents(void **state UNUSED)
{
	require_box(PLAIN_PLAN "objects = a\n" SQUARE "scale = 0.5 0.2 1\nposition = 1 0.4 0",
	            (struct rect){125, 70, 50, 20});
	require_box(PLAIN_PLAN
	            "objects = a\n" SQUARE "scale = 0.5 0.2 1\nposition = 1 0 0\nparent = b\n"
	            "[object b]\nrotation = 0 0 90\nparent = c\n[object c]\nposition = -1 0 0",
	            (struct rect){40, 25, 20, 50});
	require_box(PLAIN_PLAN "objects = a\n" SQUARE "shear = 0.4 0 0",
	            (struct rect){30, 50, 140, 100});
}

static void spin_and_orbit_turn_counter_clockwise(void **state UNUSED)
{
	struct surface spun = picture_of(
		VIEW, SECONDS(3),
		PLAIN_PLAN "objects = a\n" SQUARE
				   "scale = 0.2\nposition = 1 0 0\nparent = b\n[object b]\nspin = 0 0 30");
	struct surface orbited =
		picture_of(VIEW, SECONDS(3),
	               PLAIN_PLAN "orbit = 30\nobjects = a\n"
	                          "[object a]\nmodel = cube\nscale = 0.2\nposition = 0 0 1");
	assert_int_equal(plan_pixel(&spun, 0, 1), COLOR_WHITE);
	assert_int_equal(plan_pixel(&orbited, -1, 0), COLOR_WHITE);
	surface_finish(&spun);
	surface_finish(&orbited);
}

static void a_camera_is_aimed_or_turned_alike(void **state UNUSED)
{
#define SCENE "objects = a\n[object a]\nmodel = knot\nposition = 0 1 0"
	assert_true(extent_in("camera = 4 1 0\nlook-at = 0 1 0\n" SCENE).pixels > 5000);
	require_near(difference_between("camera = 4 1 0\nlook-at = 0 1 0\n" SCENE,
	                                "camera = 4 1 0\ncamera-rotation = 0 90 0\n" SCENE)
	                 .mean,
	             0, 0.01);
	assert_int_equal(extent_in("camera = 4 1 0\ncamera-rotation = 0 -90 0\n" SCENE).pixels, 0);
	/* A side of 2 at a distance of 4, where 90 degrees span 8. */
	require_box("camera = 0 0 4\nfov = 90\nantialias = no\nobjects = a\n" SQUARE,
	            (struct rect){75, 75, 50, 50});
}

static void a_lone_model_is_framed_whatever_its_size_and_turn(void **state UNUSED)
{
	write_text("tiny.obj", "v 5e-6 5e-6 0\nv 9e-6 5e-6 0\nv 5e-6 7e-6 0\nv 5e-6 5e-6 1e-6\n"
	                       "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
	write_text("far.obj", "v 1e7 0 0\nv 1.02e7 0 0\nv 1e7 9e5 0\nv 1e7 0 2e5\n"
	                      "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
	static const char *const models[] = {"tiny.obj\nfloor = none", "far.obj\nfloor = none", "cube",
	                                     "knot\nprojection = oblique",
	                                     "cone\nprojection = parallel\norbit = 9"};
	for (size_t i = 0; i < LENGTH_OF(models); i++) {
		struct size size = i % 2 ? (struct size){160, 90} : (struct size){90, 160};
		struct stage stage = open_stage(size, "model = %s", models[i]);
		struct rect reached = {0};
		for (int step = 0; step < 60; step++)
			reached = rect_union(reached, extent_of(stage_draw(&stage, SECONDS(step * 1.7))).box);
		require_that(rect_contains((struct rect){1, 1, size.width - 2, size.height - 2}, reached) &&
		                 (reached.width > 0.7 * size.width || reached.height > 0.7 * size.height),
		             "%s reaches %dx%d at %d, %d", models[i], reached.width, reached.height,
		             reached.x, reached.y);
		stage_finish(&stage);
	}
}

/* Red comes forward on the right; on the whole it is a little nearer than green. */
#define CROSSING                                                                          \
	"objects = a, b\n[object a]\nmodel = lone.obj\ncolor = #ff0000\nposition = 0 0 0.2\n" \
	"rotation = 0 -45 0\n[object b]\nmodel = lone.obj\ncolor = #00ff00"

#define HARD_KNOT "model = knot\nantialias = no\n"

static void a_depth_buffer_splits_crossing_faces_and_the_painter_does_not(void **state UNUSED)
{
	write_text("lone.obj", "v -2 -1 0\nv 2 -1 0\nv 0 2 0\nf 1 2 3\n");
	assert_int_equal(color_in(PLAIN_PLAN CROSSING, -0.23, 0), GREEN);
	assert_int_equal(color_in(PLAIN_PLAN CROSSING, -0.17, 0), RED);
	assert_int_equal(color_in(PLAIN_PLAN "depth = sort\n" CROSSING, -0.6, 0), RED);
	require_near(difference_between(HARD_KNOT "depth = sort", HARD_KNOT).mean, 0, 0.1);
}

static void one_number_spins_about_y(void **state UNUSED)
{
	struct surface one = picture_of(VIEW, SECONDS(1), "model = cube\nspin = -30");
	struct surface three = picture_of(VIEW, SECONDS(1), "model = cube\nspin = 0 -30 0");
	assert_int_equal(difference_of(&one, &three).worst, 0);
	surface_finish(&one);
	surface_finish(&three);
}

/* The green square meets the red one part of the way through column 115. */
static void the_line_where_faces_cross_is_smooth(void **state UNUSED)
{
	static const char scene[] =
		PLAN "light = none\nobjects = a, b\n"
			 "[object a]\nmodel = plane\ncolor = #ff0000\n"
			 "[object b]\nmodel = plane\ncolor = #00ff00\nrotation = 0 40 0\n"
			 "position = %f 0 0";
	for (int quarter = 1; quarter < 4; quarter++) {
		struct surface picture = picture_of(VIEW, 0, scene, 0.3 + quarter * 0.005);
		require_near(color_green(pixel_at(&picture, 115, 90)), 255 * quarter / 4.0, 4);
		assert_int_equal(pixel_at(&picture, 114, 90), GREEN);
		assert_int_equal(pixel_at(&picture, 116, 90), RED);
		surface_finish(&picture);
	}
}

static void back_faces_show_unless_they_are_culled(void **state UNUSED)
{
	assert_int_equal(extent_in(PLAIN_PLAN "objects = a\n" SQUARE "rotation = 0 180 0").pixels,
	                 10000);
	assert_int_equal(
		extent_in(PLAIN_PLAN "cull = back\nobjects = a\n" SQUARE "rotation = 0 180 0").pixels, 0);
	assert_int_equal(
		extent_in(PLAIN_PLAN "cull = back\nobjects = a\n" SQUARE "scale = -1 1 1").pixels, 10000);
	require_near(difference_between("model = knot", "model = knot\ncull = none").mean, 0, 0.1);
#define LIT_SQUARE(style) PLAN "style = " style "\nobjects = a\n" SQUARE
	require_near(
		difference_between(LIT_SQUARE("gouraud"), LIT_SQUARE("gouraud") "rotation = 0 180 0").worst,
		0, 1);
	require_near(
		difference_between(LIT_SQUARE("phong"), LIT_SQUARE("phong") "rotation = 0 180 0").worst, 0,
		1);
	require_near(difference_between(LIT_SQUARE("flat"), LIT_SQUARE("flat") "scale = -1 1 1").worst,
	             0, 1);
}

static void near_and_far_planes_cut_faces(void **state UNUSED)
{
#define SLANTED "objects = a\n" SQUARE "rotation = 0 45 0"
	require_box(PLAIN_PLAN "near = 19.8\nfar = 20.4\n" SLANTED, (struct rect){90, 50, 30, 100});
	assert_int_equal(extent_in(PLAIN_PLAN "far = 10\n" SLANTED).pixels, 0);
}

static void a_detail_wins_on_its_face_but_only_when_near(void **state UNUSED)
{
	write_text(
		"label.obj",
		"v -.5 -.5 1 1 0 0\nv .5 -.5 1 1 0 0\nv .5 .5 1 1 0 0\nv -.5 .5 1 1 0 0\nf 1 2 3 4\n");
	char lines[512];
	for (int i = 0; i < 12; i++) {
		int turn = i % 3 == 2 ? 180 : 35 * (i % 3), distance = i < 6 ? 21 : 19;
		snprintf(lines, sizeof(lines),
		         PLAIN_PLAN "depth = %s\nobjects = a\n[object a]\nmodel = cube\ncolor = #00ff00\n"
		                    "rotation = 0 %d 0\ndetail = label.obj\ndetail-distance = %d",
		         i / 3 % 2 ? "sort" : "buffer", turn, distance);
		require_near(extent_in(lines).red,
		             distance > 20 ? fmax(2500 * cos(turn * M_PI / 180), 0) : 0, 50);
	}
	assert_int_equal(color_in(PLAIN_PLAN "depth = sort\nobjects = a, b\n[object a]\nmodel = cube\n"
	                                     "detail = label.obj\ndetail-distance = 21\n[object b]\n"
	                                     "model = plane\nposition = 0 0 3\ncolor = #0000ff",
	                          0, 0),
	                 BLUE);
}

static void compare_shows_each_mapper_in_a_labelled_pane(void **state UNUSED)
{
	static const char *const alone[] = {"affine", "triangles\ntolerance = 10", "exact"};
	const char *scene = "model = cube\nfov = 80\ncamera = 0 1 3.2";
	struct surface panes = picture_of((struct size){3 * VIEW_SIDE, VIEW_SIDE}, 0,
	                                  "%s\ncompare = Affine, triangles : 10px, exact", scene);
	struct rect above = {0, 0, VIEW_SIDE, 170}, label = {0, 170, VIEW_SIDE, 30};
	for (int pane = 0; pane < 3; pane++) {
		for (int mapper = 0; mapper < 3; mapper++) {
			struct surface single = picture_of(VIEW, 0, "%s\nmapping = %s", scene, alone[mapper]);
			struct surface a = surface_part(&panes, rect_moved(above, pane * VIEW_SIDE, 0));
			struct surface b = surface_part(&single, above);
			assert_int_equal(difference_of(&a, &b).worst == 0, pane == mapper);
			a = surface_part(&panes, rect_moved(label, pane * VIEW_SIDE, 0));
			b = surface_part(&single, label);
			assert_true(difference_of(&a, &b).worst > 100);
			surface_finish(&single);
		}
	}
	surface_finish(&panes);
}

static void mistakes_are_named(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"model = tours", "torus"},
		{"model = cube\ncompare = exact, afine", "affine"},
		{"model = cube\ncompare = triangles:0", "tolerance from 0.1"},
		{"model = cube\nlight = 0 0 0", "direction"},
		{"model = cube\nline-pattern = wavy", "dash-dot"},
		{"model = cube\nline-width = 257px", "0px to 256px"},
		{"model = cube\nline-width = -1%", "out of range"},
		{"model = cube\ndepth-cue = much", "percentage"},
		{"model = cube\nlook-at = 0 0 0\ncamera-rotation = 0 0 0", "not both"},
		{"model = cube\ncamera = 1 1 1\nlook-at = 1 1 1", "its own position"},
		{"model = cube\nnear = 3\nfar = 2", "greater than near"},
		{"objects = a\n[object a]\nposition = 1 1 1", "none of the objects has a model"},
		{"objects = a\n[object a]\nmodel = cube\nparent = b\n[object b]\nparent = a",
	     "cycle of references"},
		{"model = absent.glb", "absent.glb"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct stage stage;
		struct error error;
		require_that(!stage_init(&stage, cases[i][0], VIEW, 1, &error), "accepted: %s",
		             cases[i][0]);
		require_that(strstr(error.message, cases[i][1]), "%s", error.message);
	}
}

static void extreme_placements_do_no_harm(void **state UNUSED)
{
	static const char *const extremes[] = {
		"scale = 0",
		"scale = 1 0 1",
		"scale = 1e9",
		"scale = 1e-20",
		"position = 1e9 0 0",
		"scale = 1e9\nparent = b\n[object b]\nscale = 1e9\nparent = c\n[object c]\nscale = 1e9",
	};
	static const char *const modes[] = {"mapping = constant-z",
	                                    "camera = 0 0 0.001\nstyle = hidden-line",
	                                    "mapping = quadratic\nprojection = fan\ndepth = sort"};
	for (size_t i = 0; i < LENGTH_OF(extremes) * LENGTH_OF(modes); i++) {
		struct surface picture =
			picture_of((struct size){i % 2 ? 40 : 1, 30}, 0,
		               "%s\nobjects = a\n[object a]\nmodel = cube\ntexture = checker\n%s",
		               modes[i % LENGTH_OF(modes)], extremes[i / LENGTH_OF(modes)]);
		for (int y = 0; y < picture.height; y++)
			assert_int_equal(color_alpha(pixel_at(&picture, picture.width / 2, y)), 255);
		surface_finish(&picture);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(objects_are_placed_through_their_parents),
		cmocka_unit_test(spin_and_orbit_turn_counter_clockwise),
		cmocka_unit_test(a_camera_is_aimed_or_turned_alike),
		cmocka_unit_test(a_lone_model_is_framed_whatever_its_size_and_turn),
		cmocka_unit_test(a_depth_buffer_splits_crossing_faces_and_the_painter_does_not),
		cmocka_unit_test(back_faces_show_unless_they_are_culled),
		cmocka_unit_test(near_and_far_planes_cut_faces),
		cmocka_unit_test(a_detail_wins_on_its_face_but_only_when_near),
		cmocka_unit_test(compare_shows_each_mapper_in_a_labelled_pane),
		cmocka_unit_test(one_number_spins_about_y),
		cmocka_unit_test(the_line_where_faces_cross_is_smooth),
		cmocka_unit_test(mistakes_are_named),
		cmocka_unit_test(extreme_placements_do_no_harm),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
