/* How things look: light, textures, wires and smooth outlines. */

#include "models/views.h"

#define ONE(shape) "objects = a\n[object a]\nmodel = " shape "\n"

static uint32_t fine_checks(int x, int y)
{
	return (x ^ y) & 1 ? COLOR_WHITE : COLOR_BLACK;
}

/* Rises to the middle from both sides. */
static uint32_t ridge(int x, int y UNUSED)
{
	int height = 8 * min_int(x, 63 - x);
	return color_pack(255, height, height, height);
}

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_picture("quarters.png", (struct size){16, 16}, quarters);
	write_picture("checks.png", (struct size){512, 512}, fine_checks);
	write_picture("ridge.png", (struct size){64, 64}, ridge);
	write_text("logo.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='80' height='40'>"
	                       "<rect width='40' height='40' fill='#f00'/></svg>");
	return 0;
}

/* Of a matt white sphere under one lamp from the upper right, in levels of red. */
static double mean_light_error(const char *style)
{
	struct surface picture = picture_of(
		VIEW, 0, PLAN "light = 1 2 2\ngloss = 0%%\nstyle = %s\n" ONE("sphere") "scale = 2", style);
	double sum = 0, count = 0;
	for (int row = 0; row < VIEW_SIDE; row++) {
		for (int column = 0; column < VIEW_SIDE; column++) {
			double x = (column - 99.5) / 100, y = (99.5 - row) / 100;
			if (x * x + y * y > 0.9)
				continue;
			double cosine = (x + 2 * y + 2 * sqrt(1 - x * x - y * y)) / 3;
			double key = fmax(0.85 * cosine + 0.15, 0);
			sum += fabs(color_red(pixel_at(&picture, column, row)) -
			            255 * (0.15 + 0.85 * key * (1.3 - 0.3 * key)));
			count++;
		}
	}
	surface_finish(&picture);
	return sum / count;
}

static void light_follows_the_normal_per_pixel_vertex_or_face(void **state UNUSED)
{
	require_near(mean_light_error("phong"), 0, 0.5);
	require_near(mean_light_error("gouraud"), 0, 0.8);
	require_near(mean_light_error("flat"), 2.5, 1.5);
}

static void only_phong_has_a_highlight_inside_a_face(void **state UNUSED)
{
#define FACE(style)                                                                          \
	"camera = 0 0 2\nfov = 60\nlight = 0 0 1\ngloss = 100%\ncolor = #ff0000\nstyle = " style \
	"\n" ONE("plane")
	assert_true(color_green(color_in(FACE("phong"), 0, 0)) > 240);
	assert_true(color_green(color_in(FACE("phong"), 1.5, 0)) < 40);
	assert_true(color_green(color_in(FACE("gouraud"), 0, 0)) < 40);
}

static void textures_start_at_the_bottom_left_and_take_light(void **state UNUSED)
{
	struct surface picture = picture_of(VIEW, 0, PLAIN_PLAN "texture = quarters.png\n" ONE("cube"));
	assert_int_equal(plan_pixel(&picture, -0.03, 0.03), RED);
	assert_int_equal(plan_pixel(&picture, 0.97, 0.97), GREEN);
	assert_int_equal(plan_pixel(&picture, -0.97, -0.97), BLUE);
	surface_finish(&picture);
#define DIM(style) PLAN "light = 0 0 -1\ntexture = quarters.png\nstyle = " style "\n" ONE("cube")
	require_near(color_red(color_in(DIM("flat"), -0.5, 0.5)), 255 * 0.15, 1);
	require_near(color_red(color_in(DIM("gouraud"), -0.5, 0.5)), 255 * 0.15, 1);
	require_near(color_red(color_in(DIM("phong"), 0.5, 0.5)), 0, 1);
}

static void mipmaps_turn_fine_detail_into_its_mean(void **state UNUSED)
{
#define SLANTED(what) "camera = 0 0 3\nlight = none\n" what "\n" ONE("plane") "rotation = 50 0 10"
	require_near(
		difference_between(SLANTED("texture = checks.png"), SLANTED("color = #808080")).mean, 0, 1);
	assert_true(difference_between(SLANTED("texture = checks.png\nfilter = bilinear"),
	                               SLANTED("color = #808080"))
	                .mean > 10);
}

static void a_logo_becomes_a_slab_a_cube_or_a_cut_out(void **state UNUSED)
{
	assert_true(
		rect_equal(extent_in(PLAIN_PLAN ONE("logo.svg")).box, (struct rect){50, 75, 100, 50}));
	assert_int_equal(color_in(PLAIN_PLAN ONE("logo.svg"), -0.5, 0), RED);
	assert_int_equal(color_in(PLAIN_PLAN ONE("logo.svg") "rotation = 0 180 0", -0.5, 0), RED);
	assert_int_equal(color_in(PLAIN_PLAN ONE("logo.svg") "color = #0000ff", 0.5, 0), BLUE);
	assert_int_equal(extent_in(PLAIN_PLAN ONE("plane") "texture = logo.svg").pixels, 5000);
	struct rect square = extent_in(PLAIN_PLAN ONE("cube") "texture = logo.svg\ncolor = black").box;
	require_near(square.width, 44, 1);
	require_near(square.height, 44, 1);
}

static void chrome_shows_the_picture_that_its_normals_point_to(void **state UNUSED)
{
	struct surface ball = picture_of(
		VIEW, 0,
		PLAIN_PLAN "style = chrome\ntexture = quarters.png\n" ONE("sphere") "rotation = 40 70 10");
	assert_int_equal(plan_pixel(&ball, -0.5, 0.5), RED);
	assert_int_equal(plan_pixel(&ball, 0.1, 0.7), GREEN);
	assert_int_equal(plan_pixel(&ball, -0.7, -0.1), BLUE);
	surface_finish(&ball);
}

static void gold_is_never_green_and_black_shows_on_black(void **state UNUSED)
{
	struct surface gold = picture_of(VIEW, 0, "model = sphere\nstyle = chrome\ncolor = #ffc857");
	for (int y = 0; y < VIEW_SIDE; y++)
		assert_true(color_red(pixel_at(&gold, 100, y)) >= color_green(pixel_at(&gold, 100, y)));
	surface_finish(&gold);
	assert_true(color_red(color_in(PLAN ONE("cube") "color = black\ngloss = 0%", 0, 0)) > 24);
}

static void bumps_light_a_flat_face_as_slopes_would(void **state UNUSED)
{
#define LIT PLAN "light = 1 0 0.5\ngloss = 0%\n" ONE("plane")
	/* Bumps are scaled to a slope of 0.3, which is 16.7 degrees. */
	require_near(color_red(color_in(LIT "bump = ridge.png", 0.5, 0)),
	             color_red(color_in(LIT "rotation = 0 16.7 0", 0, 0)), 3);
	require_near(color_red(color_in(LIT "bump = ridge.png", -0.5, 0)),
	             color_red(color_in(LIT "rotation = 0 -16.7 0", 0, 0)), 3);
	require_near(color_red(color_in(LIT "bump = ridge.png\nrotation = 0 0 90", 0, 0.5)),
	             color_red(color_in(LIT, 0, 0)), 4);
}

static void a_solid_texture_is_a_function_of_the_point(void **state UNUSED)
{
	/* Blocks are a third of the bounding sphere's radius wide, and one is centred on it. */
	const double block = sqrt(3) / 3;
	struct surface face =
		picture_of(VIEW, 0, PLAIN_PLAN "solid = checker\n" ONE("cube") "position = 0.5 0 0");
	for (int x = -1; x <= 1; x++)
		for (int y = -1; y <= 1; y++)
			assert_int_equal(plan_pixel(&face, 0.5 + x * block, y * block),
			                 (x + y) % 2 ? 0xffd8202c : 0xfff6f2ea);
	surface_finish(&face);
}

static uint32_t mean_of_64(const struct surface *picture, int x, int y)
{
	int sums[3] = {32, 32, 32};
	for (int i = 0; i < 64 * 3; i++)
		sums[i % 3] += color_channel(pixel_at(picture, x + i / 3 % 8, y + i / 24), i % 3);
	return color_pack(255, sums[2] / 64, sums[1] / 64, sums[0] / 64);
}

static void outlines_are_smoothed_by_their_true_coverage(void **state UNUSED)
{
#define SHAPES                                                                                                   \
	"light = none\ncamera = 0 0 7\nobjects = a, b\n[object a]\nmodel = torus\nrotation = 50 20 0\nscale = 1.8\n" \
	"[object b]\nmodel = cube\ncolor = #ff0000\nposition = 0.5 0.5 3\nscale = 0.4\nrotation = 3 20 7"
	struct surface large =
		picture_of((struct size){8 * VIEW_SIDE, 8 * VIEW_SIDE}, 0, "antialias = no\n" SHAPES);
	struct surface truth = new_surface(VIEW), smooth = picture_of(VIEW, 0, SHAPES);
	struct surface jagged = picture_of(VIEW, 0, "antialias = no\n" SHAPES);
	for (int i = 0; i < VIEW_SIDE * VIEW_SIDE; i++)
		surface_row(&truth, i / VIEW_SIDE)[i % VIEW_SIDE] =
			mean_of_64(&large, i % VIEW_SIDE * 8, i / VIEW_SIDE * 8);
	double before = difference_of(&jagged, &truth).mean,
		   after = difference_of(&smooth, &truth).mean;
	require_that(after < before / 3, "an error of %g becomes %g", before, after);
	assert_int_equal(count_colors(&jagged), 3);
	surface_finish(&large);
	surface_finish(&truth);
	surface_finish(&smooth);
	surface_finish(&jagged);
}

static void wires_have_their_width_and_pattern_and_no_diagonals(void **state UNUSED)
{
#define WIRE(more) PLAN "style = wire\n" more "\n" ONE("plane") "rotation = 0 0 20"
	assert_int_equal(color_in(WIRE("line-width = 4px"), 0, 0), COLOR_BLACK);
	require_near(extent_in(WIRE("line-width = 4px")).red, 4 * 400, 16);
	require_near(extent_in(WIRE("line-width = 1%")).red, 2 * 400, 8);
	require_near(extent_in(WIRE("line-width = 0.5px")).red, 0.5 * 400, 8);
	require_near(extent_in(WIRE("line-width = 2px\nline-pattern = 11000")).red, 0.4 * 2 * 400, 16);
	struct extent hard = extent_in(WIRE("line-width = 1px\nantialias = no"));
	require_near(hard.red, hard.pixels, 0);
	require_near(hard.pixels, 400 * cos(20 * M_PI / 180), 4);
	require_near(extent_in(PLAN "style = points\nline-width = 10px\n" ONE("plane")).red,
	             4 * M_PI * 25, 6);
}

static void hidden_lines_are_removed(void **state UNUSED)
{
	/* Seen along its diagonal, all twelve edges of a cube are equally long, and nine show. */
#define CUBE(style)                         \
	PLAN "line-width = 2px\nstyle = " style \
		 "\n" ONE("cube") "rotation = 0 45 0\nparent = b\n[object b]\nrotation = 35.264 0 0"
	double edge = 2 * 100 * sqrt(2.0 / 3);
	require_near(extent_in(CUBE("wire")).red / edge, 12, 0.3);
	require_near(extent_in(CUBE("hidden-line")).red / edge, 9, 0.3);
	assert_int_equal(
		extent_in(PLAN
	              "style = hidden-line\nobjects = a, b\n[object a]\nmodel = cube\ncolor = #0000ff\n"
	              "[object b]\nmodel = sphere\nposition = 0 0 -3\nscale = 0.9")
			.red,
		0);
}

static void distant_lines_are_fainter_and_thinner_and_lie_under_near_ones(void **state UNUSED)
{
#define PAIR(order)                                                                                \
	PLAN                                                                                           \
		"style = wire\nline-width = 10px\n" order "\n[object a]\nmodel = plane\ncolor = #ff0000\n" \
		"position = 0.5 0.5 9\n[object b]\nmodel = plane\ncolor = #00ff00\nposition = -0.5 -0.5 -9"
	assert_int_equal(color_in(PAIR("objects = a, b"), 0.5, -0.5), RED);
	assert_int_equal(color_in(PAIR("objects = b, a"), 0.5, -0.5), RED);
	struct surface cued = picture_of(VIEW, 0, "%s", PAIR("objects = a, b\ndepth-cue = 80%"));
	double reach = 9 + sqrt(2);
	require_near(color_red(plan_pixel(&cued, 1.5, 0)), 255 * (1 - 0.8 * (reach - 9) / (2 * reach)),
	             2);
	require_near(color_green(plan_pixel(&cued, -1.5, 0)),
	             255 * (1 - 0.8 * (reach + 9) / (2 * reach)), 2);
	assert_int_not_equal(plan_pixel(&cued, 1.57, 0), COLOR_BLACK);
	assert_int_equal(plan_pixel(&cued, -1.43, 0), COLOR_BLACK);
	surface_finish(&cued);
}

static void in_256_colours_light_is_a_look_up_in_the_table(void **state UNUSED)
{
	struct stage stage = open_stage(
		VIEW,
		PLAN "colors = 256\nlight-levels = 4\ntexture = quarters.png\n" ONE("sphere") "scale = 2");
	const struct palette *palette = scene_core(stage.scene)->palette;
	const struct surface *picture = stage_draw(&stage, 0);
	for (int y = 40; y < 160; y++) {
		for (int x = 40; x < 160; x++) {
			bool found = false;
			for (int i = 0; i < 4 * 4; i++)
				found |= pixel_at(picture, x, y) ==
				         palette->colors[palette->light[i / 4][palette_nearest(
							 palette, quarters(i % 2 * 8, i / 2 % 2 * 8))]];
			require_that(found, "pixel %d, %d", x, y);
		}
	}
	assert_true(count_colors(picture) > 8);
	stage_finish(&stage);
	require_near(difference_between("model = torus\ncolors = 256",
	                                "model = torus\nfilter = nearest\nantialias = no")
	                 .mean,
	             0, 4);
}

static void bumps_from_a_moving_layer_are_a_still(void **state UNUSED)
{
	struct stage stage =
		open_stage(VIEW, "%s", "bump = layer:live\n" ONE("cube") "[layer live]\neffect = plasma");
	stage_draw(&stage, 0);
	const struct scene_report *report = stage_prepare(&stage, SECONDS(1), rect_of_size(VIEW));
	require(rect_empty(report->damage) && report->still_ns == TIME_NEVER);
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(light_follows_the_normal_per_pixel_vertex_or_face),
		cmocka_unit_test(only_phong_has_a_highlight_inside_a_face),
		cmocka_unit_test(textures_start_at_the_bottom_left_and_take_light),
		cmocka_unit_test(mipmaps_turn_fine_detail_into_its_mean),
		cmocka_unit_test(a_logo_becomes_a_slab_a_cube_or_a_cut_out),
		cmocka_unit_test(chrome_shows_the_picture_that_its_normals_point_to),
		cmocka_unit_test(gold_is_never_green_and_black_shows_on_black),
		cmocka_unit_test(bumps_light_a_flat_face_as_slopes_would),
		cmocka_unit_test(a_solid_texture_is_a_function_of_the_point),
		cmocka_unit_test(outlines_are_smoothed_by_their_true_coverage),
		cmocka_unit_test(wires_have_their_width_and_pattern_and_no_diagonals),
		cmocka_unit_test(hidden_lines_are_removed),
		cmocka_unit_test(distant_lines_are_fainter_and_thinner_and_lie_under_near_ones),
		cmocka_unit_test(in_256_colours_light_is_a_look_up_in_the_table),
		cmocka_unit_test(bumps_from_a_moving_layer_are_a_still),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
