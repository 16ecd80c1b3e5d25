/* Frames whose effects and 3D scenes are drawn smaller and enlarged. */

#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "composing.h"
#include "pixel/enlargement.h"
#include "scenes/registry.h"

static const struct size canvas = {384, 216};

static struct frame *frame_of(const struct stage *stage)
{
	static struct frame frame;
	frame.node_count = 0;
	add_scene(&frame, stage, 0, 0, 255);
	return &frame;
}

static struct surface seen_through(const struct view *view, const struct frame *frame, int percent,
                                   struct pool *pool)
{
	struct surface surface = new_surface(view->panel);
	struct target target = target_of(&surface);
	struct compositor *compositor = new_compositor(view, pool);
	compositor_set_scale(compositor, percent);
	compositor_prepare(compositor, frame);
	compositor_draw(compositor, &target, NULL);
	compositor_destroy(compositor);
	return surface;
}

static struct surface reduced(const struct frame *frame, int percent, struct pool *pool)
{
	struct view view = view_centered(canvas, ROTATION_0, canvas);
	return seen_through(&view, frame, percent, pool);
}

/* Of the averages over blocks, which blur alone leaves as they are. Releases `b`. */
static double coarse_difference(const struct surface *a, struct surface b)
{
	struct error error;
	struct size size = {a->width / 12, a->height / 12};
	struct surface coarse[] = {new_surface(size), new_surface(size)};
	require_ok(surface_resize(&coarse[0], a, &error) && surface_resize(&coarse[1], &b, &error),
	           error);
	double mean = difference_of(&coarse[0], &coarse[1]).mean;
	surface_finish(&coarse[0]);
	surface_finish(&coarse[1]);
	surface_finish(&b);
	return mean;
}

/* Releases `b`. */
static int worst_difference(const struct surface *a, struct surface b)
{
	int worst = difference_of(a, &b).worst;
	surface_finish(&b);
	return worst;
}

static double bilinear_green(const struct surface *picture, double x, double y)
{
	x = fmin(fmax(x, 0), picture->width - 1);
	y = fmin(fmax(y, 0), picture->height - 1);
	int left = min_int((int)x, picture->width - 2), top = min_int((int)y, picture->height - 2);
	double sum = 0;
	for (int i = 0; i < 4; i++)
		sum += color_green(pixel_at(picture, left + i % 2, top + i / 2)) *
		       (1 - fabs(left + i % 2 - x)) * (1 - fabs(top + (i >> 1) - y));
	return sum;
}

static void enlarging_is_bilinear_whatever_the_tile(void **state UNUSED)
{
	static _Alignas(64) uint8_t memory[4096];
	struct random random = {1};
	for (int round = 0; round < 200; round++) {
		struct size from = {2 + (int)random_below(&random, 40), 2 + (int)random_below(&random, 9)};
		struct size to = {from.width + (int)random_below(&random, 90),
		                  from.height + (int)random_below(&random, 20)};
		if (round % 4 == 0)
			to = (struct size){2 * from.width, 2 * from.height};
		struct surface small = new_surface(from), large = new_surface(to);
		for (int i = 0; i < from.width * from.height; i++)
			surface_row(&small, i / from.width)[i % from.width] = random_bits(&random);

		struct rect area = {(int)random_below(&random, to.width),
		                    (int)random_below(&random, to.height)};
		area.width = 1 + (int)random_below(&random, to.width - area.x);
		area.height = 1 + (int)random_below(&random, to.height - area.y);
		struct enlargement enlargement = enlargement_between(from, to);
		struct rect read = enlargement_source(enlargement, area);
		require(rect_contains(rect_of_size(from), read));
		require(rect_contains(enlargement_reach(enlargement, read), area));
		struct surface source = surface_part(&small, read);
		struct tile tile = {area,
		                    large.pixels,
		                    large.stride,
		                    {memory, memory + sizeof(memory)},
		                    .on_panel = round % 8 == 0};
		enlargement_draw(enlargement, &source, &tile);

		for (int y = area.y; y < rect_bottom(area); y++) {
			for (int x = area.x; x < rect_right(area); x++) {
				double exact = bilinear_green(&small, (x + 0.5) * from.width / to.width - 0.5,
				                              (y + 0.5) * from.height / to.height - 0.5);
				require(fabs(color_green(*tile_at(&tile, x, y)) - exact) < 3.5);
			}
		}
		surface_finish(&small);
		surface_finish(&large);
	}
}

static void expect_the_same_picture(const char *lines)
{
	/* The smallest screen that is reduced in earnest: fine patterns need a grid that fine. */
	struct stage stage = open_stage((struct size){640, 360}, "%s", lines);
	struct frame *frame = frame_of(&stage);
	struct surface full = reduced(frame, 100, stage.pool);
	for (int percent = 75; percent >= 50; percent -= 25) {
		struct surface small = reduced(frame, percent, stage.pool);
		require_that(difference_of(&full, &small).worst > 0, "%s was not reduced", lines);
		double mean = coarse_difference(&full, small);
		require_that(mean < 4, "%s at %d%% is %.1f levels off", lines, percent, mean);
	}
	assert_int_equal(worst_difference(&full, reduced(frame, 100, stage.pool)), 0);
	surface_finish(&full);
	stage_finish(&stage);
}

static void a_change_of_size_moves_nothing_and_leaves_no_trace(void **state UNUSED)
{
	const struct scene_class *class;
	for (size_t i = 0; (class = scene_class_at(i)); i++) {
		char lines[64];
		if (!class->choice)
			continue;
		snprintf(lines, sizeof(lines), "%s = %s", class->key, class->choice);
		expect_the_same_picture(lines);
	}
	expect_the_same_picture("model = torus");
	expect_the_same_picture("model = cube\nstyle = wire\nline-width = 6px");
}

static void text_pictures_and_retro_looks_are_left_alone(void **state UNUSED)
{
	static const char *const slides[] = {
		"text = Sharp",
		"qr = sharp",
		"effect = tunnel\ncolors = 256",
		"effect = tunnel\nresolution = 96x54",
		"model = cube\ncompare = affine, exact",
	};
	for (size_t i = 0; i < LENGTH_OF(slides); i++) {
		struct stage stage = open_stage(canvas, "%s", slides[i]);
		struct surface full = reduced(frame_of(&stage), 100, stage.pool);
		assert_int_equal(worst_difference(&full, reduced(frame_of(&stage), 50, stage.pool)), 0);
		surface_finish(&full);
		stage_finish(&stage);
	}
}

/*
 * A transition between two effects, one of them under a model; and a code over it all, or inside.
 */
struct fixture {
	struct stage stages[4];
	struct frame frame;
};

#define CODE_AREA ((struct rect){290, 120, 87, 87})

static struct fixture *open_fixture(const char *transition, bool code_inside)
{
	struct fixture *fixture = calloc(1, sizeof(*fixture));
	require(fixture);
	struct stage *stages = fixture->stages;
	stages[0] = open_stage(canvas, "effect = planes");
	stages[1] = open_stage(canvas, "effect = tunnel\ntransition = %s", transition);
	stages[2] = open_stage((struct size){151, 131}, "model = cube\nbackground = #00000000");
	stages[3] = open_stage(rect_size(CODE_AREA), "qr = sharp");
	struct frame *frame = &fixture->frame;
	struct rect whole = rect_of_size(canvas);
	frame->nodes[frame->node_count++] = (struct node){NODE_STACK, whole, 255, 6};
	frame->nodes[frame->node_count++] =
		(struct node){NODE_TRANSITION,
	                  whole,
	                  255,
	                  4 + code_inside,
	                  .transition = &stage_slide(&stages[1])->transition,
	                  .progress = 0.6f};
	add_scene(frame, &stages[0], 0, 0, 255);
	frame->nodes[frame->node_count++] = (struct node){NODE_STACK, whole, 255, 2 + code_inside};
	add_scene(frame, &stages[1], 0, 0, 255);
	add_scene(frame, &stages[2], 33, 21, 200);
	add_scene(frame, &stages[3], CODE_AREA.x, CODE_AREA.y, 255);
	return fixture;
}

static void close_fixture(struct fixture *fixture)
{
	for (int i = 0; i < 4; i++)
		stage_finish(&fixture->stages[i]);
	free(fixture);
}

static void every_transition_can_be_drawn_smaller(void **state UNUSED)
{
	const char *name, *summary;
	for (size_t i = 0; (name = transition_name_at(i, &summary)); i++) {
		struct fixture *fixture = open_fixture(name, false);
		struct pool *pool = fixture->stages[0].pool;
		for (int inside = 0; inside < 2 && fixture->frame.nodes[1].transition->class; inside++) {
			fixture->frame.nodes[1].descendants += inside;
			fixture->frame.nodes[3].descendants += inside;
			struct surface full = reduced(&fixture->frame, 100, pool);
			struct surface small = reduced(&fixture->frame, 50, pool);
			struct surface codes[] = {surface_part(&full, CODE_AREA),
			                          surface_part(&small, CODE_AREA)};
			if (!inside)
				assert_int_equal(difference_of(&codes[0], &codes[1]).worst, 0);
			double mean = coarse_difference(&full, small);
			require_that(mean > 0 && mean < 7, "%s is %.1f levels off", name, mean);
			surface_finish(&full);
		}
		close_fixture(fixture);
	}
}

static void the_tiles_of_a_wall_meet(void **state UNUSED)
{
	struct fixture *fixture = open_fixture("fade", true);
	struct pool *pool = fixture->stages[0].pool;
	struct surface whole = reduced(&fixture->frame, 33, pool);
	struct random random = {2};
	for (int i = 0; i < 12; i++) {
		struct rect viewport = {(int)random_below(&random, 250), (int)random_below(&random, 140),
		                        134, 76};
		struct view view = {viewport, ROTATION_0, rect_size(viewport)};
		struct surface part = surface_part(&whole, viewport);
		assert_int_equal(worst_difference(&part, seen_through(&view, &fixture->frame, 33, pool)),
		                 0);
	}
	surface_finish(&whole);
	close_fixture(fixture);
}

static void drawing_only_the_damage_is_enough(void **state UNUSED)
{
	struct stage stages[] = {open_stage(canvas, "model = cube"),
	                         open_stage(canvas, "model = cube")};
	struct view view = view_centered(canvas, ROTATION_90, size_rotated(canvas, ROTATION_90));
	struct surface panel = new_surface(view.panel);
	struct target target = target_of(&panel);
	struct compositor *compositor = new_compositor(&view, stages[0].pool);
	for (int i = 0; i < 12; i++) {
		int percent = 25 + i / 4 * 25;
		struct frame *frame = frame_of(&stages[0]);
		frame->nodes[0].time_ns = SECONDS(i);
		compositor_set_scale(compositor, percent);
		struct frame_report report = compositor_prepare(compositor, frame);
		assert_true(report.reducible && report.reduced);
		assert_int_equal(size_equal(rect_size(report.damage.rects[0]), view.panel), i % 4 == 0);
		compositor_draw(compositor, &target, &report.damage);

		frame->nodes[0].scene = stages[1].scene;
		assert_int_equal(
			worst_difference(&panel, seen_through(&view, frame, percent, stages[1].pool)), 0);
	}
	compositor_destroy(compositor);
	surface_finish(&panel);
	stage_finish(&stages[0]);
	stage_finish(&stages[1]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(enlarging_is_bilinear_whatever_the_tile),
		cmocka_unit_test(a_change_of_size_moves_nothing_and_leaves_no_trace),
		cmocka_unit_test(text_pictures_and_retro_looks_are_left_alone),
		cmocka_unit_test(every_transition_can_be_drawn_smaller),
		cmocka_unit_test(the_tiles_of_a_wall_meet),
		cmocka_unit_test(drawing_only_the_damage_is_enough),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
