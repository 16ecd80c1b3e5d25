#include <math.h>
#include <string.h>

#include "composing.h"

static const struct size canvas = {517, 301};

/* An effect, a translucent layer that hangs over the edge, and a small moving one. */
struct fixture {
	struct stage stages[3];
	struct frame frame;
};

static int set_up(void **state)
{
	struct fixture *fixture = calloc(1, sizeof(*fixture));
	require(fixture);
	fixture->stages[0] = open_stage(canvas, "effect = rotozoom\nspeed = 0");
	fixture->stages[1] =
		open_stage((struct size){200, 90}, "color = #ff000080\nbackground = #00000000");
	fixture->stages[2] = open_stage((struct size){61, 45}, "effect = plasma");
	struct frame *frame = &fixture->frame;
	frame->nodes[frame->node_count++] = (struct node){NODE_STACK, rect_of_size(canvas), 255, 3};
	add_scene(frame, &fixture->stages[0], 0, 0, 255);
	add_scene(frame, &fixture->stages[1], 400, -20, 200);
	add_scene(frame, &fixture->stages[2], 390, 50, 255);
	*state = fixture;
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *fixture = *state;
	for (int i = 0; i < 3; i++)
		stage_finish(&fixture->stages[i]);
	free(fixture);
	return 0;
}

static void layers_lie_over_one_another(void **state)
{
	struct fixture *fixture = *state;
	struct surface found = composed(&fixture->frame, fixture->stages[0].pool);
	struct surface expected = copy_of(stage_draw(&fixture->stages[0], SECONDS(1)));
	double alpha = 128 / 255.0 * 200 / 255.0;
	for (int y = 0; y < 70; y++) {
		for (int x = 400; x < canvas.width; x++) {
			uint32_t *pixel = surface_row(&expected, y) + x;
			*pixel = color_pack(255, (int)lround(255 * alpha + (1 - alpha) * color_red(*pixel)),
			                    (int)lround((1 - alpha) * color_green(*pixel)),
			                    (int)lround((1 - alpha) * color_blue(*pixel)));
		}
	}
	struct surface place = surface_part(&expected, fixture->frame.nodes[3].area);
	surface_copy(&place, stage_draw(&fixture->stages[2], SECONDS(1)));
	assert_in_range(difference_of(&found, &expected).worst, 0, 1);
	surface_finish(&found);
	surface_finish(&expected);
}

static uint32_t read_panel(const struct target *target, int x, int y)
{
	uint32_t value = 0;
	memcpy(&value, target->bytes + y * target->pitch_bytes + x * pixel_format_bytes(target->format),
	       pixel_format_bytes(target->format));
	if (pixel_format_bytes(target->format) == 2)
		value = color_pack(255, (int)(value >> 11) * 255 / 31, (int)(value >> 5 & 63) * 255 / 63,
		                   (int)(value & 31) * 255 / 31);
	if (target->format == PIXEL_FORMAT_XBGR8888 || target->format == PIXEL_FORMAT_BGR565)
		value = color_pack(255, color_blue(value), color_green(value), color_red(value));
	return value;
}

/* What a panel should show at (x, y), found by turning the point back a quarter at a time. */
static uint32_t expected_on_panel(const struct surface *upright, const struct view *view, int x,
                                  int y)
{
	struct size size = size_rotated(rect_size(view->viewport), view->rotation);
	x -= view->x;
	y -= view->y;
	if (x < 0 || y < 0 || x >= size.width || y >= size.height)
		return 0;
	for (int turn = 0; turn < (int)view->rotation; turn++) {
		int turned_y = size.width - 1 - x;
		x = y;
		y = turned_y;
		size = (struct size){size.height, size.width};
	}
	return pixel_at(upright, view->viewport.x + x, view->viewport.y + y);
}

static void check_view(struct fixture *fixture, const struct surface *upright,
                       const struct view *view, enum pixel_format format)
{
	size_t used_bytes = (size_t)view->panel.width * pixel_format_bytes(format);
	struct target target = {NULL, view->panel, used_bytes + 12, format};
	target.bytes = malloc(target.pitch_bytes * view->panel.height);
	require(target.bytes);
	memset(target.bytes, 0xa5, target.pitch_bytes * view->panel.height);
	compose_onto(&target, &fixture->frame, view, fixture->stages[0].pool);

	struct surface found = new_surface(view->panel), expected = new_surface(view->panel);
	for (int y = 0; y < view->panel.height; y++) {
		for (int x = 0; x < view->panel.width; x++) {
			surface_row(&found, y)[x] = read_panel(&target, x, y);
			surface_row(&expected, y)[x] = expected_on_panel(upright, view, x, y);
		}
		for (size_t i = used_bytes; i < target.pitch_bytes; i++)
			assert_int_equal(target.bytes[y * target.pitch_bytes + i], 0xa5);
	}
	assert_in_range(difference_of(&found, &expected).worst, 0,
	                pixel_format_bytes(format) == 2 ? 9 : 0);
	surface_finish(&found);
	surface_finish(&expected);
	free(target.bytes);
}

static void every_rotation_format_margin_and_viewport(void **state)
{
	struct fixture *fixture = *state;
	struct surface upright = composed(&fixture->frame, fixture->stages[0].pool);
	for (int i = 0; i < 16; i++) {
		enum rotation rotation = i % 4;
		struct rect viewport = i % 3 ? rect_of_size(canvas) : (struct rect){131, 13, 380, 250};
		struct size panel = size_rotated(
			(struct size){viewport.width + i % 5 * 3, viewport.height + i % 5 * 2}, rotation);
		struct view view = view_centered(rect_size(viewport), rotation, panel);
		view.viewport = viewport;
		check_view(fixture, &upright, &view, i / 4);
	}
	surface_finish(&upright);
}

static void only_damage_is_redrawn(void **state)
{
	struct fixture *fixture = *state;
	struct frame *frame = &fixture->frame;
	struct size panel = size_rotated(canvas, ROTATION_90);
	struct view view = view_centered(canvas, ROTATION_90, panel);
	struct compositor *compositor = new_compositor(&view, fixture->stages[0].pool);
	struct surface kept = new_surface(panel), fresh = new_surface(panel);
	struct target kept_target = target_of(&kept), fresh_target = target_of(&fresh);

	const struct rect expected[] = {
		rect_of_size(panel), {206, 390, 45, 61}, {0}, rect_of_size(panel)};
	for (int step = 0; step < 4; step++) {
		if (step == 1)
			frame->nodes[3].time_ns += SECONDS(1);
		if (step == 3)
			frame->nodes[0].descendants = --frame->node_count - 1;
		struct frame_report report = compositor_prepare(compositor, frame);
		assert_int_equal(report.damage.count, !rect_empty(expected[step]));
		require(report.damage.count == 0 || rect_equal(report.damage.rects[0], expected[step]));
		require(report.still_ns == (step == 3 ? TIME_NEVER : 0));
		compositor_draw(compositor, &kept_target, &report.damage);
		compositor_draw(compositor, &fresh_target, NULL);
		assert_int_equal(difference_of(&kept, &fresh).worst, 0);
	}
	surface_finish(&kept);
	surface_finish(&fresh);
	compositor_destroy(compositor);
}

static void half_layers_on_256_colours_use_the_mid_table(void **state UNUSED)
{
	struct stage base = open_stage(canvas, "effect = rotozoom\ncolors = 256");
	struct stage layer = open_stage(canvas, "color = black");
	struct frame frame = {.node_count = 1, .nodes = {{NODE_STACK, rect_of_size(canvas), 255, 2}}};
	add_scene(&frame, &base, 0, 0, 255);
	add_scene(&frame, &layer, 0, 0, 128);
	struct surface found = composed(&frame, base.pool);
	const struct palette *palette = base.scene->palette;
	const struct surface *alone = stage_draw(&base, SECONDS(1));
	for (int i = 0; i < canvas.width * canvas.height; i++)
		assert_int_equal(
			found.pixels[i],
			palette
				->colors[palette_nearest(palette, color_mix(alone->pixels[i], COLOR_BLACK, 128))]);
	surface_finish(&found);
	stage_finish(&base);
	stage_finish(&layer);
}

/* A tunnel under a layer, both with `look`. */
static struct surface tunnel_under(const char *layer, const char *look, uint8_t opacity)
{
	struct stage base = open_stage(
		canvas,
		"effect = tunnel\nfilter = nearest\nlayers = top\n%s\n[layer top]\n%s\n%s\nopacity = %d%%",
		look, layer, opacity == 255 ? look : "", opacity * 100 / 255);
	struct scene_setup setup = {canvas, canvas, SCENE_ROLE_LAYER, .deps = base.deps};
	struct error error;
	struct stage top = {.scene = scene_create(&stage_slide(&base)->layers.items[0]->content.source,
	                                          &setup, &error)};
	require_ok(top.scene, error);
	struct frame frame = {.node_count = 1, .nodes = {{NODE_STACK, rect_of_size(canvas), 255, 2}}};
	add_scene(&frame, &base, 0, 0, 255);
	add_scene(&frame, &top, 0, 0, opacity);
	struct surface picture = composed(&frame, base.pool);
	scene_destroy(top.scene);
	stage_finish(&base);
	return picture;
}

/* The tunnel is red and yellow, and the layers are blue and green. */
static void a_slide_and_its_layers_share_one_palette(void **state UNUSED)
{
	const struct {
		const char *layer;
		uint8_t opacity;
	} cases[] = {{"effect = rotozoom", 128},
	             {"model = torus\ntexture = mosaic", 255},
	             {"effect = rotozoom\nfilter = nearest", 255}};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct surface plain = tunnel_under(cases[i].layer, "", cases[i].opacity);
		struct surface indexed = tunnel_under(cases[i].layer, "colors = 256", cases[i].opacity);
		double error = difference_of(&plain, &indexed).mean;
		require_that(error < 7, "off by %.1f under:\n%s", error, cases[i].layer);
		assert_in_range(count_colors(&indexed), 64, 256);
		surface_finish(&plain);
		surface_finish(&indexed);
	}
}

static const char *told_connector;

static void note_connector(struct scene *scene UNUSED, const struct scene_frame *frame,
                           struct scene_report *report UNUSED)
{
	told_connector = frame->connector;
}

/* A video's sound goes to the TV on it. */
static void scenes_are_told_the_connector(void **state)
{
	struct fixture *fixture = *state;
	struct scene *scene = fixture->stages[2].scene;
	const struct scene_class *own = scene->class;
	struct scene_class listening = *own;
	listening.prepare = note_connector;
	scene->class = &listening;
	fixture->frame.connector = "HDMI-A-2";

	struct view view = view_centered(canvas, ROTATION_0, canvas);
	struct compositor *compositor = new_compositor(&view, fixture->stages[0].pool);
	for (int percent = 100; percent >= 50; percent -= 50) {
		told_connector = NULL;
		compositor_set_scale(compositor, percent);
		compositor_prepare(compositor, &fixture->frame);
		require(told_connector == fixture->frame.connector);
	}
	compositor_destroy(compositor);
	scene->class = own;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(layers_lie_over_one_another, set_up, tear_down),
		cmocka_unit_test_setup_teardown(every_rotation_format_margin_and_viewport, set_up,
	                                    tear_down),
		cmocka_unit_test_setup_teardown(only_damage_is_redrawn, set_up, tear_down),
		cmocka_unit_test_setup_teardown(scenes_are_told_the_connector, set_up, tear_down),
		cmocka_unit_test(half_layers_on_256_colours_use_the_mid_table),
		cmocka_unit_test(a_slide_and_its_layers_share_one_palette),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
