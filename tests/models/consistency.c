/*
 * In every mode, a pixel does not depend on the rectangle, the viewport, the threads or the tier.
 */

#include <string.h>

#include "base/cpu.h"
#include "base/random.h"
#include "geometry/style.h"
#include "models/views.h"

static const struct size canvas = {203, 117};

#define CROWD                                                                               \
	"objects = floor, knot, logo\ncamera = 0.5 0.8 2.2\nfov = 70\norbit = 20\n"             \
	"[object floor]\nmodel = cube\nscale = 4\nposition = 0 3 0\ntexture = checker\n"        \
	"[object knot]\nmodel = knot\nspin = 30 50 0\ntexture = bricks\ndetail = icosahedron\n" \
	"[object logo]\nmodel = plane\nposition = 1 0 0.5\nscale = -0.6 0.6 1\ntexture = disc.svg\n"

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_text("disc.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='400' height='10'>"
	                       "<ellipse cx='200' cy='5' rx='180' ry='4' fill='gold'/></svg>");
	return 0;
}

static struct rect any_part(struct random *random, struct rect whole)
{
	struct rect part = {(int)random_below(random, whole.width)};
	part.y = (int)random_below(random, whole.height);
	part.width = 1 + (int)random_below(random, whole.width - part.x);
	part.height = 1 + (int)random_below(random, whole.height - part.y);
	return rect_moved(part, whole.x, whole.y);
}

static void check(const char *key, const char *value, const char *slide)
{
	struct stage stage = open_stage(canvas, "%s = %s\n%s", key, value, slide);
	struct surface whole = copy_of(stage_draw(&stage, SECONDS(1.3)));
	require_that(extent_of(&whole).pixels > 200, "%s = %s shows nothing", key, value);
	struct error error;
	pool_destroy(stage.pool);
	require_ok(stage.pool = pool_create(3, &error), error);

	struct random random = {(uint32_t)strlen(value)};
	for (int i = 0; i < 8; i++) {
		cpu_choose_tier(i % 4 ? cpu_best_tier() : CPU_TIER_C);
		struct rect viewport =
			i < 2 ? rect_of_size(canvas) : any_part(&random, rect_of_size(canvas));
		struct rect area = i == 0 || i % 2 ? viewport : any_part(&random, viewport);
		struct surface part = new_surface(rect_size(area)), wanted = surface_part(&whole, area);
		stage_prepare(&stage, SECONDS(1.3), viewport);
		scene_render(stage.scene, area, &part, stage.pool);
		require_that(difference_of(&part, &wanted).worst == 0, "%s = %s differs in %dx%d at %d, %d",
		             key, value, area.width, area.height, area.x, area.y);
		surface_finish(&part);
	}
	surface_finish(&whole);
	stage_finish(&stage);
}

static void every_mapping(void **state UNUSED)
{
	for (int i = 0; mapping_names[i]; i++)
		check("mapping", mapping_names[i], CROWD);
}

static void every_style(void **state UNUSED)
{
	for (int i = 0; style_names[i]; i++) {
		check("style", style_names[i],
		      "depth-cue = yes\nline-pattern = dashed\nline-width = 3px\n" CROWD);
		check("style", style_names[i],
		      "colors = 256\ndither = yes\nantialias = yes\nmodel = torus");
	}
}

static void every_projection(void **state UNUSED)
{
	for (int i = 0; projection_names[i]; i++)
		check("projection", projection_names[i], "depth = sort\n" CROWD);
}

static void every_other_surface(void **state UNUSED)
{
	check("solid", "wood", "model = twist\nbump = bricks");
	check("texture", "layer:live", "model = cube\n[layer live]\neffect = plasma");
	check("metal", "60%", "bump = bricks\n" CROWD "opacity = 70%");
	check("floor", "mirror", "solid-text = Ag");
	check("floor", "shadow", "model = knot\nmetal = 50%");
	check("floor", "shadow", "model = cone\ncolors = 256");
	check("style", "phong", CROWD "opacity = 70%");
	check("compare", "affine, triangles:3, exact", "model = cube");
	check("compare", "spans, quadratic", "model = cube\ncolors = 256");
	check("mapping", "triangles", "style = wire\nantialias = no\ntolerance = 5\n" CROWD);
}

static void damage_covers_all_that_moves_and_little_more(void **state UNUSED)
{
	struct stage stage = open_stage((struct size){400, 100}, "model = pyramid");
	struct surface before = copy_of(stage_draw(&stage, 0));
	const struct surface *after = stage_draw(&stage, SECONDS(0.5));
	struct scene_report report = stage.scene->shown;
	struct rect moved = rect_union(extent_of(&before).box, extent_of(after).box);
	assert_true(rect_contains(report.damage, moved));
	assert_true(report.damage.width <= moved.width + 4 && report.damage.height <= moved.height + 4);
	assert_int_equal(report.still_ns, 0);
	surface_finish(&before);
	stage_finish(&stage);
}

static void a_scene_that_stands_still_says_so(void **state UNUSED)
{
	struct stage stage = open_stage(canvas, "model = cube\nspin = 0 0 0");
	stage_draw(&stage, 0);
	const struct scene_report *report = stage_prepare(&stage, SECONDS(5), rect_of_size(canvas));
	assert_true(rect_empty(report->damage));
	assert_true(report->still_ns == TIME_NEVER);
	stage_finish(&stage);
}

/* The slide repeats every 20 s, and a frame moves it as far then as at the start. */
static void motion_is_as_smooth_after_ten_years(void **state UNUSED)
{
	const char *slide = "model = cube\nspin = 36 72 0\norbit = 18";
	const int64_t late_ns = 315360001 * NS_PER_S;
	const int64_t times_ns[] = {NS_PER_S, NS_PER_S + NS_PER_S / 60, late_ns,
	                            late_ns + NS_PER_S / 60, late_ns + 20 * NS_PER_S};
	struct surface at[LENGTH_OF(times_ns)];
	for (size_t i = 0; i < LENGTH_OF(at); i++)
		at[i] = picture_of(canvas, times_ns[i], "%s", slide);
	require_near(difference_of(&at[2], &at[4]).mean, 0, 0.01);
	require_near(difference_of(&at[2], &at[3]).mean / difference_of(&at[0], &at[1]).mean, 1, 0.2);
	for (size_t i = 0; i < LENGTH_OF(at); i++)
		surface_finish(&at[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_mapping),
		cmocka_unit_test(every_style),
		cmocka_unit_test(every_projection),
		cmocka_unit_test(every_other_surface),
		cmocka_unit_test(damage_covers_all_that_moves_and_little_more),
		cmocka_unit_test(a_scene_that_stands_still_says_so),
		cmocka_unit_test(motion_is_as_smooth_after_ten_years),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
