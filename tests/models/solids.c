/* Solid lettering, extruded logos, displacement and floors. */

#include <string.h>

#include "base/random.h"
#include "geometry/mesh/displacement.h"
#include "geometry/mesh/extrusion.h"
#include "geometry/mesh/mesh_builder.h"
#include "models/views.h"

#define ONE(keys) "objects = a\n[object a]\n" keys "\n"
#define BADGE ONE("model = badge.svg\nextrude = yes")

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	/* A red ring with a green island in it, beside a blue bar. It spans 2 units by 1. */
	write_text("badge.svg",
	           "<svg xmlns='http://www.w3.org/2000/svg' width='400' height='100'>"
	           "<circle cx='150' cy='50' r='40' fill='none' stroke='#f00' stroke-width='20'/>"
	           "<circle cx='150' cy='50' r='10' fill='#0f0'/>"
	           "<rect x='250' width='50' height='100' fill='#00f'/></svg>");
	write_text("square.obj", "v -1 -1 -1\nv 1 -1 -1\nv 1 -1 1\nv -1 -1 1\nv 0 1 0\n"
	                         "f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n");
	return 0;
}

static double front_area(const struct mesh *mesh)
{
	double area = 0;
	for (const struct mesh_triangle *face = mesh->triangles;
	     face < mesh->triangles + mesh->header.triangle_count; face++) {
		vec3s at[3];
		for (int k = 0; k < 3; k++)
			at[k] = vector_of(mesh->vertices[face->corners[k]].position);
		if (at[0].z > 0 && at[1].z > 0 && at[2].z > 0)
			area += fabsf(triangle_normal(at[0], at[1], at[2]).z) / 2;
	}
	return area;
}

/* Rings in rings, of random discs that turn what they cover inside out. Faces must not overlap. */
static void any_outline_becomes_a_solid_of_its_own_area(void **state UNUSED)
{
	for (uint32_t seed = 1; seed <= 20; seed++) {
		struct random random = {seed};
		struct surface picture = new_surface((struct size){120, 90});
		float discs[14][3];
		for (size_t i = 0; i < 3 * LENGTH_OF(discs); i++)
			discs[i / 3][i % 3] = i % 3 == 2 ? random_between(&random, 3, i < 3 ? 90 : 18)
			                                 : random_between(&random, 0, 110);
		double covered = 0;
		for (int y = 0; y < picture.height; y++) {
			for (int x = 0; x < picture.width; x++) {
				float cover = 0;
				for (size_t i = 0; i < LENGTH_OF(discs); i++) {
					float own =
						clamp_float(discs[i][2] - hypotf(x - discs[i][0], y - discs[i][1]), 0, 1);
					cover += own * (1 - 2 * cover);
				}
				surface_row(&picture, y)[x] = color_scale(COLOR_WHITE, (int)lroundf(255 * cover));
				covered += cover;
			}
		}
		struct error error;
		struct contours contours;
		struct mesh mesh;
		require_ok(contours_trace(&contours, &picture, &error), error);
		require_ok(extrusion_build(&(struct extrusion){&contours, surface_size(&picture), 1, 4, 0,
		                                               &mesh_material_plain},
		                           &mesh, &error),
		           error);
		double traced = 0;
		for (size_t i = 0; i < contours.all.count; i++)
			traced += contours.all.items[i].area;
		require_near(traced, covered, 0.04 * covered);
		require_near(front_area(&mesh), traced, 0.5);
		mesh_finish(&mesh);
		contours_finish(&contours);
		surface_finish(&picture);
	}
}

static void a_logo_keeps_its_holes_and_colours_and_has_its_thickness(void **state UNUSED)
{
	struct surface picture = picture_of(VIEW, 0, PLAIN_PLAN BADGE "bevel = 0");
	assert_true(rect_equal(extent_of(&picture).box, (struct rect){50, 75, 100, 50}));
	assert_int_equal(plan_pixel(&picture, -0.9, 0), RED);
	assert_int_equal(plan_pixel(&picture, -0.7, 0), COLOR_BLACK);
	assert_int_equal(plan_pixel(&picture, -0.5, 0), GREEN);
	assert_int_equal(plan_pixel(&picture, 0.25, 0), COLOR_BLACK);
	assert_int_equal(plan_pixel(&picture, 0.75, 0), BLUE);
	require_near(extent_of(&picture).red, 2500 * M_PI * (0.25 - 0.09), 15);
	surface_finish(&picture);

	assert_int_equal(extent_in(PLAIN_PLAN BADGE "bevel = 0.1").box.width, 110);
	assert_int_equal(extent_in(PLAIN_PLAN BADGE "thickness = 60%\nrotation = 0 90 0").box.width,
	                 30);
	assert_int_equal(color_in(PLAIN_PLAN BADGE "rotation = 0 -90 0", 0, 0), BLUE);
}

static void solid_text_has_the_shape_of_flat_text(void **state UNUSED)
{
	static const char *const texts[] = {"Bog 8%", "مقهى", "圆回"};
	for (size_t i = 0; i < LENGTH_OF(texts); i++) {
		struct surface flat =
			picture_of(VIEW, 0, "text = %s\nsize = 50px\nbacking = none", texts[i]);
		struct surface solid = picture_of(
			VIEW, 0, PLAN "light = none\ncolor = white\n" ONE("solid-text = %s\nbevel = 0"),
			texts[i]);
		struct extent wanted = extent_of(&flat), got = extent_of(&solid);
		require_near(got.red, wanted.red, 0.05 * wanted.red);
		require_near(got.box.width, wanted.box.width, 4);
		require_near(got.box.height, wanted.box.height, 3);
		surface_finish(&flat);
		surface_finish(&solid);
	}
}

static void lettering_alone_is_gold_and_never_turns_its_back(void **state UNUSED)
{
	struct stage stage = open_stage(VIEW, "solid-text = L");
	for (int seconds = 0; seconds < 20; seconds += 3) {
		const struct surface *picture = stage_draw(&stage, SECONDS(seconds));
		struct rect box = extent_of(picture).box;
		uint32_t stem = pixel_at(picture, box.x + box.width / 4, box.y + box.height / 3);
		assert_true(color_red(stem) > color_green(stem) && color_green(stem) > color_blue(stem));
		assert_int_equal(pixel_at(picture, box.x + box.width * 7 / 8, box.y + box.height / 3),
		                 COLOR_BLACK);
	}
	assert_int_equal(stage.scene->shown.still_ns, 0);
	stage_finish(&stage);
}

static void what_cannot_be_a_solid_says_why(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"model = blank.svg\nextrude = yes", "blank.svg: it has nothing to see"},
		{ONE("model = cube\nsolid-text = A"), "not both"},
	};
	write_text("blank.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='400' height='4'/>");
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct stage stage;
		struct error error;
		require(!stage_init(&stage, cases[i][0], VIEW, 1, &error));
		require_that(strstr(error.message, cases[i][1]), "%s", error.message);
	}
}

static uint32_t white_above(int x UNUSED, int y)
{
	return y < 32 ? COLOR_WHITE : COLOR_BLACK;
}

static void displacement_moves_the_outline_by_brightness(void **state UNUSED)
{
	write_picture("heights.png", (struct size){64, 64}, white_above);
	struct surface picture = picture_of(
		VIEW, 0, PLAIN_PLAN ONE("model = sphere\ndisplace = heights.png\nbump-depth = 2.5"));
	/* At white, 12% of the radius for each unit of depth. */
	for (int sign = -1; sign <= 1; sign += 2) {
		double reach = (sign > 0 ? 1.3 : 1) * M_SQRT1_2;
		assert_int_equal(plan_pixel(&picture, reach - 0.03, sign * (reach - 0.03)), COLOR_WHITE);
		assert_int_equal(plan_pixel(&picture, reach + 0.03, sign * (reach + 0.03)), COLOR_BLACK);
	}
	surface_finish(&picture);
}

static void displacement_keeps_lines_where_they_are(void **state UNUSED)
{
	struct error error;
	struct mesh_builder builder = {0};
	static const struct mesh_vertex corners[] = {
		{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{2, 2, 0}}};
	for (size_t i = 0; i < LENGTH_OF(corners); i++)
		mesh_builder_add_vertex(&builder, corners[i]);
	mesh_builder_add_polygon(&builder, (uint32_t[]){0, 1, 2}, 3);
	mesh_builder_add_polygon(&builder, (uint32_t[]){2, 3}, 2);
	struct mesh flat, moved;
	struct texture heights;
	require_ok(mesh_builder_finish(&builder, &flat, &error) &&
	               texture_init(&heights, (struct size){4, 4}, TEXTURE_REPEAT, true, &error),
	           error);
	surface_fill(heights.levels, COLOR_WHITE);
	texture_update(&heights);
	require_ok(displacement_build(&moved, &flat, &heights, 1, &error), error);
	assert_true(moved.high[2] > 0.9f);
	assert_int_equal(moved.header.line_count, 1);
	for (int k = 0; k < 2; k++)
		assert_true(glms_vec3_eqv(vector_of(moved.vertices[moved.lines->ends[k]].position),
		                          vector_of(flat.vertices[flat.lines->ends[k]].position)));
	texture_finish(&heights);
	mesh_finish(&moved);
	mesh_finish(&flat);
}

static int darker_pixels(const char *lines)
{
	struct surface with =
		picture_of(VIEW, SECONDS(1), "background = white\ncamera = 0 3 9\n%s", lines);
	int count = 0;
	for (int y = 0; y < VIEW_SIDE; y++)
		for (int x = 0; x < VIEW_SIDE; x++)
			count += color_green(pixel_at(&with, x, y)) < 250 &&
			         color_red(pixel_at(&with, x, y)) == color_green(pixel_at(&with, x, y)) &&
			         color_blue(pixel_at(&with, x, y)) == color_green(pixel_at(&with, x, y));
	surface_finish(&with);
	return count;
}

static void a_file_on_a_turntable_casts_a_shadow(void **state UNUSED)
{
#define RED_THING "color = #ff0000\nlight = none\nmodel = "
	assert_true(darker_pixels(RED_THING "square.obj") > 1000);
	assert_int_equal(darker_pixels(RED_THING "square.obj\nfloor = none"), 0);
	assert_int_equal(darker_pixels(RED_THING "square.obj\nspin = 10 20 0"), 0);
	assert_int_equal(darker_pixels(RED_THING "pyramid"), 0);
	assert_true(darker_pixels(RED_THING "pyramid\nfloor = shadow") > 1000);
}

static void a_dark_background_is_lit_behind_a_shadow(void **state UNUSED)
{
	assert_in_range(
		color_green(color_in("model = cone\ncolor = #ff0000\nfloor = shadow", 1.2, 0.5)), 10, 80);
	assert_int_equal(color_in("model = cone\nfloor = shadow", -2, 2), COLOR_BLACK);
	assert_int_equal(color_in("model = cone\nfloor = none", 1.2, 0.5), COLOR_BLACK);
	assert_int_equal(color_in("model = cone\nfloor = shadow\nbackground = #0000ff", 1.2, 0.5),
	                 BLUE);
}

static void a_picture_on_a_slab_does_not_wrap_round_at_its_edges(void **state UNUSED)
{
	write_picture("quarters.png", (struct size){16, 16}, quarters);
	static const char *const styles[] = {"light = none", "metal = 0%\nroughness = 100%"};
	for (size_t i = 0; i < LENGTH_OF(styles); i++) {
		struct surface picture =
			picture_of(VIEW, 0, PLAN "%s\n" ONE("model = quarters.png"), styles[i]);
		require_near(color_green(plan_pixel(&picture, -0.95, 0.5)),
		             color_green(plan_pixel(&picture, -0.5, 0.5)), 6);
		surface_finish(&picture);
	}
}

static void a_style_that_hides_a_picture_is_a_warning(void **state UNUSED)
{
	write_picture("quarters.png", (struct size){16, 16}, quarters);
	static const char *const keys[] = {"style = chrome", "style = wire", "texture = checker",
	                                   "style = flat"};
	for (size_t i = 0; i < LENGTH_OF(keys); i++) {
		struct stage stage = open_stage(VIEW, "model = quarters.png\n%s", keys[i]);
		const char *warning = asset_deps_warning(stage.deps, 0);
		require_that((warning && strstr(warning, "extrude = yes")) == (i < 3), "%s", keys[i]);
		stage_finish(&stage);
	}
}

static void a_shadow_that_turns_is_the_same_however_a_moment_is_reached(void **state UNUSED)
{
	struct stage stage = open_stage(VIEW, "model = square.obj\nbackground = white");
	stage_draw(&stage, SECONDS(0.7));
	struct surface direct = picture_of(VIEW, SECONDS(5), "model = square.obj\nbackground = white");
	assert_int_equal(difference_of(stage_draw(&stage, SECONDS(5)), &direct).worst, 0);
	surface_finish(&direct);
	stage_finish(&stage);
}

/* A spin about X that is too slow to see has the shadow cast afresh for each frame. */
static void the_shadow_of_a_tilted_turntable_stays_on_the_floor(void **state UNUSED)
{
	const char *slide = "model = cone\nfloor = shadow\nbackground = white\nrotation = 60 0 50";
	struct surface turned = picture_of(VIEW, SECONDS(2), "%s\nspin = 0 45 0", slide);
	struct surface cast = picture_of(VIEW, SECONDS(2), "%s\nspin = 1e-12 45 0", slide);
	require_near(difference_of(&turned, &cast).mean, 0, 0.05);
	surface_finish(&cast);
	surface_finish(&turned);
}

static void a_mirror_floor_shows_things_upside_down_and_fading(void **state UNUSED)
{
	struct surface picture =
		picture_of(VIEW, 0, PLAIN_PLAN "floor = mirror\ncolor = #ff0000\n" ONE("model = pyramid"));
	/* The base is at -1, and the reflection has faded away half the height below it. */
	for (int i = 1; i < 5; i++) {
		double below = 0.2 * i, half_width = 1 - below / 2;
		require_near(color_red(plan_pixel(&picture, half_width - 0.05, -1 - below)),
		             255 * 0.45 * pow(1 - below, 2), 4);
		assert_int_equal(plan_pixel(&picture, half_width + 0.05, -1 - below), COLOR_BLACK);
	}
	surface_finish(&picture);
}

static void a_model_keeps_clear_of_its_caption(void **state UNUSED)
{
	static const char *const captions[] = {"text = Tea", "text = Tea\ntext = for two\nsize = 12%",
	                                       "text = Tea\nvertical-align = top"};
	for (size_t i = 0; i < LENGTH_OF(captions); i++) {
		struct stage stage =
			open_stage(VIEW, "model = sphere\nlight = none\ncolor = white\n%s", captions[i]);
		struct error error;
		struct scene_setup setup = {VIEW, VIEW, SCENE_ROLE_CAPTION, .deps = stage.deps};
		struct scene *caption = scene_create(&stage_slide(&stage)->caption, &setup, &error);
		require_ok(caption, error);
		struct scene_frame frame = {
			.wait = true, .viewport = rect_of_size(VIEW), .pool = stage.pool};
		struct rect words = scene_prepare(caption, &frame)->bounds,
					model = extent_of(stage_draw(&stage, 0)).box;
		assert_true(words.height > 10 && rect_empty(rect_intersection(words, model)));
		assert_true(model.y > 0 && rect_bottom(model) < VIEW_SIDE);
		assert_true(model.height + words.height > VIEW_SIDE * 3 / 4);
		scene_destroy(caption);
		stage_finish(&stage);
	}
}

static void a_layer_reflects_the_slide_behind_it(void **state UNUSED)
{
	struct stage stage = open_stage(
		VIEW, "effect = formula\nred = t < 1\ngreen = 0\nblue = t > 1\nlayers = ball\n"
			  "[layer ball]\nmodel = sphere\nspin = 0 0 0\nstyle = chrome\nenvironment = backdrop");
	struct error error;
	struct scene_setup setup = {VIEW, VIEW, SCENE_ROLE_LAYER, .deps = stage.deps};
	scene_destroy(stage.scene);
	stage.scene =
		scene_create(&stage_slide(&stage)->layers.items[0]->content.source, &setup, &error);
	require_ok(stage.scene, error);
	for (int seconds = 0; seconds <= 2; seconds += 2) {
		/* Where no lamp shows. */
		uint32_t color = pixel_at(stage_draw(&stage, SECONDS(seconds)), 55, 145);
		assert_true(color_channel(color, 2 - seconds) > 200 && color_channel(color, seconds) < 100);
		assert_int_equal(stage.scene->shown.still_ns, 0);
	}
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_outline_becomes_a_solid_of_its_own_area),
		cmocka_unit_test(a_logo_keeps_its_holes_and_colours_and_has_its_thickness),
		cmocka_unit_test(solid_text_has_the_shape_of_flat_text),
		cmocka_unit_test(lettering_alone_is_gold_and_never_turns_its_back),
		cmocka_unit_test(what_cannot_be_a_solid_says_why),
		cmocka_unit_test(displacement_moves_the_outline_by_brightness),
		cmocka_unit_test(displacement_keeps_lines_where_they_are),
		cmocka_unit_test(a_file_on_a_turntable_casts_a_shadow),
		cmocka_unit_test(a_dark_background_is_lit_behind_a_shadow),
		cmocka_unit_test(a_picture_on_a_slab_does_not_wrap_round_at_its_edges),
		cmocka_unit_test(a_style_that_hides_a_picture_is_a_warning),
		cmocka_unit_test(a_shadow_that_turns_is_the_same_however_a_moment_is_reached),
		cmocka_unit_test(the_shadow_of_a_tilted_turntable_stays_on_the_floor),
		cmocka_unit_test(a_mirror_floor_shows_things_upside_down_and_fading),
		cmocka_unit_test(a_model_keeps_clear_of_its_caption),
		cmocka_unit_test(a_layer_reflects_the_slide_behind_it),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
