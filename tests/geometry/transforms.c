#include "geometry/clip.h"
#include "geometry/near.h"

static void require_point(vec3s point, float x, float y, float z)
{
	require_near(point.x, x, 1e-4);
	require_near(point.y, y, 1e-4);
	require_near(point.z, z, 1e-4);
}

static void the_view_is_the_inverse_of_the_cameras_placement(void **state UNUSED)
{
	static const float rows[3][4] = {
		{-0.5f, 0, -0.86603f, 0}, {0, 1, 0, -40}, {0.86603f, 0, -0.5f, 0}};
	struct placement placement = {{{0, 40, 0}}, {{0, 120, 0}}, .scale = {{1, 1, 1}}};
	mat4s view = camera_view(&(struct camera){placement_matrix(&placement)});
	for (int row = 0; row < 3; row++)
		for (int column = 0; column < 4; column++)
			require_near(view.raw[column][row], rows[row][column], 1e-5);
}

static void placements_scale_shear_rotate_and_move_in_that_order(void **state UNUSED)
{
	mat4s matrix = placement_matrix(
		&(struct placement){{{100, 200, 300}}, {{90, 90, 90}}, {{1, 10, 0.5f}}, {{-1, 2, 3}}});
	/* Scaled -1 2 3; sheared 31 3.5 3; about X 31 -3 3.5; Y 3.5 -3 -31; Z 3 3.5 -31. */
	require_point(transform_point(&matrix, (vec3s){{1, 1, 1}}), 103, 203.5f, 269);
	assert_true(transform_mirrors(&matrix));

	mat4s for_normals = transform_for_normals(&matrix);
	vec3s normal = vector_unit(transform_direction(&for_normals, (vec3s){{1, 1, 0}}));
	require_near(glms_vec3_dot(normal, transform_direction(&matrix, (vec3s){{1, -1, 0}})), 0, 1e-4);
	require_near(glms_vec3_dot(normal, transform_direction(&matrix, (vec3s){{0, 0, 1}})), 0, 1e-4);
	assert_true(glms_vec3_dot(normal, transform_direction(&matrix, (vec3s){{1, 1, 0}})) > 0);
}

static void a_camera_can_look_in_any_direction(void **state UNUSED)
{
	static const vec3s eyes[] = {{{3, 4, 12}}, {{0, 13, 0}}, {{0, -13, 0}}, {{-12, -3, -4}}};
	for (size_t i = 0; i < LENGTH_OF(eyes); i++) {
		mat4s view = camera_view(&(struct camera){placement_looking_at(eyes[i], glms_vec3_zero())});
		require_point(transform_point(&view, glms_vec3_zero()), 0, 0, -13);
		require_near(transform_direction(&view, (vec3s){{0, 1, 0}}).x, 0, 1e-5);
	}
}

/* With a focus of 10, on a canvas where a unit there is 10 pixels. */
static struct lens lens_of(enum projection projection)
{
	struct camera camera = {glms_mat4_identity(), projection, 90, 10, 0.4f, 1, 50};
	return lens_for(&camera, (struct size){400, 200}, 0, 100);
}

static void the_four_projections_follow_their_formulas(void **state UNUSED)
{
	const double x = -3, y = 2, depth = 5;
	const double wanted[][2] = {
		[PROJECTION_PERSPECTIVE] = {x / (1 + depth / 10), y / (1 + depth / 10)},
		[PROJECTION_PARALLEL] = {x, y},
		[PROJECTION_OBLIQUE] = {x + 0.4 * depth, y + 0.4 * depth},
		[PROJECTION_FAN] = {x - 0.4 * depth, y + 0.4 * depth},
	};
	for (size_t i = 0; i < LENGTH_OF(wanted); i++) {
		struct lens lens = lens_of(i);
		struct screen_vertex at =
			lens_screen(&lens, lens_project(&lens, (vec3s){{x, y, -10 - depth}}));
		require_near(at.at.x / 256.0, 200 + 10 * wanted[i][0], 0.003);
		require_near(at.at.y / 256.0, 100 - 10 * wanted[i][1], 0.003);
		require_near(lens_distance(&lens, at.depth), 10 + depth, 1e-3);
	}
}

static bool clip(struct clip_corner ends[2], vec3s from, vec3s to)
{
	struct lens lens = lens_of(PROJECTION_PERSPECTIVE);
	ends[0] = (struct clip_corner){lens_project(&lens, from), {1, 0}};
	ends[1] = (struct clip_corner){lens_project(&lens, to), {0, 1}};
	return clip_line(&lens, ends);
}

static void lines_are_clipped_to_all_six_planes(void **state UNUSED)
{
	struct clip_corner ends[2];
	assert_true(clip(ends, (vec3s){{0, 0, 9}}, (vec3s){{0, 0, -91}}));
	require_near(ends[0].weights[1], 0.1, 1e-5);
	require_near(ends[1].weights[1], 0.59, 1e-5);

	assert_true(clip(ends, (vec3s){{-1000, 0, -10}}, (vec3s){{1000, 0, -10}}));
	require_near(ends[0].point.x, -200 - GUARD_PIXELS, 0.01);
	require_near(ends[1].point.x, 200 + GUARD_PIXELS, 0.01);
	assert_true(clip(ends, (vec3s){{0, 1000, -10}}, (vec3s){{0, -1000, -10}}));
	require_near(ends[0].point.y, -100 - GUARD_PIXELS, 0.01);
	require_near(ends[1].point.y, 100 + GUARD_PIXELS, 0.01);

	assert_false(clip(ends, (vec3s){{0, 0, 5}}, (vec3s){{1, 1, 0}}));
	/* Past a corner: its ends are outside different planes. */
	assert_false(clip(ends, (vec3s){{-600, 0, -10}}, (vec3s){{0, 600, -10}}));
}

static void the_fan_neither_tears_nor_folds(void **state UNUSED)
{
	struct lens lens = lens_of(PROJECTION_FAN);
	for (int distance = 2; distance < 20; distance++) {
		float before = 0;
		for (int i = -100; i <= 100; i++) {
			float x = lens_project(&lens, (vec3s){{0.1f * (float)i, 0, (float)-distance}}).x;
			require(i == -100 || (x - before > 0.5f && x - before < 2.01f));
			before = x;
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_view_is_the_inverse_of_the_cameras_placement),
		cmocka_unit_test(placements_scale_shear_rotate_and_move_in_that_order),
		cmocka_unit_test(a_camera_can_look_in_any_direction),
		cmocka_unit_test(the_four_projections_follow_their_formulas),
		cmocka_unit_test(lines_are_clipped_to_all_six_planes),
		cmocka_unit_test(the_fan_neither_tears_nor_folds),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
