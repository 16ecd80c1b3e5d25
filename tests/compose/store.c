/* Dimming in the final store, with and without planes. */

#include <math.h>

#include "composing.h"
#include "pixel/color.h"

static const struct size canvas = {96, 54};
static struct frame frame;

static void each_pixel_is_scaled_however_it_is_turned(void **state UNUSED)
{
	struct stage stage = open_stage(canvas, "effect = plasma\nspeed = 0");
	frame.node_count = 0;
	add_scene(&frame, &stage, 0, 0, 255);
	for (enum rotation rotation = ROTATION_0; rotation <= ROTATION_90; rotation++) {
		struct view view = view_centered(canvas, rotation, size_rotated(canvas, rotation));
		struct surface full = new_surface(view.panel), dimmed = new_surface(view.panel);
		struct target targets[] = {target_of(&full), target_of(&dimmed)};
		struct compositor *compositor = new_compositor(&view, stage.pool);
		for (int i = 0; i < 2; i++) {
			compositor_set_dimming(compositor, i * DIMMING_BLACK * 3 / 4);
			struct frame_report report = compositor_prepare(compositor, &frame);
			compositor_draw(compositor, &targets[i], &report.damage);
		}
		assert_int_equal(compositor_prepare(compositor, &frame).damage.count, 0);
		for (int i = 0; i < canvas.width * canvas.height; i++) {
			int x = i % view.panel.width, y = i / view.panel.width;
			for (int channel = 0; channel < 3; channel++)
				require(fabs(color_channel(pixel_at(&full, x, y), channel) / 4.0 -
				             color_channel(pixel_at(&dimmed, x, y), channel)) <= 0.5);
		}
		compositor_destroy(compositor);
		surface_finish(&full);
		surface_finish(&dimmed);
	}
	stage_finish(&stage);
}

static void a_plane_is_dimmed_by_the_overlay_on_it(void **state UNUSED)
{
	struct stage stage = open_stage(canvas, "effect = plasma");
	frame.node_count = 0;
	add_scene(&frame, &stage, 0, 0, 255);
	struct view view = view_centered(canvas, ROTATION_0, canvas);
	struct surface overlay = new_surface(canvas), underlay = new_surface(canvas);
	struct target upper = target_of(&overlay), lower = target_of(&underlay);
	struct compositor *compositor = new_compositor(&view, stage.pool);
	compositor_set_scale(compositor, 50);
	uint32_t undimmed = 0;
	for (int dimming = 0; dimming < DIMMING_BLACK; dimming += DIMMING_BLACK / 4) {
		struct planes planes;
		bool changed;
		compositor_set_dimming(compositor, dimming);
		struct frame_report report = compositor_prepare(compositor, &frame);
		require(compositor_offer_planes(compositor, &planes, &changed));
		compositor_settle_planes(compositor, true, &report.damage);
		compositor_draw_planes(compositor, &upper, &report.damage, &lower);
		if (dimming == 0) {
			require(rect_empty(planes.overlay));
			undimmed = pixel_at(&underlay, 9, 9);
			continue;
		}
		require(changed && rect_equal(planes.overlay, rect_of_size(canvas)));
		assert_int_equal(pixel_at(&underlay, 9, 9), undimmed);
		assert_int_equal(pixel_at(&overlay, 95, 53),
		                 color_pack((int)lround(255.0 * dimming / DIMMING_BLACK), 0, 0, 0));
	}
	compositor_destroy(compositor);
	surface_finish(&overlay);
	surface_finish(&underlay);
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_pixel_is_scaled_however_it_is_turned),
		cmocka_unit_test(a_plane_is_dimmed_by_the_overlay_on_it),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
