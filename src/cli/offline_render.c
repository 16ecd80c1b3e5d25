#include "cli/offline_render.h"

#include <stdlib.h>

#include "assets/deps.h"

static bool set_up(struct offline_render *render, const struct offline_render_options *options,
                   struct error *error)
{
	enum rotation rotation = display_rotation(options->display, ROTATION_0);
	struct size canvas = display_canvas(options->display, options->panel, rotation);
	struct rect viewport = display_viewport(options->display, options->panel, rotation);
	struct size panel = options->upright ? size_rotated(options->panel, rotation) : options->panel;
	struct view view =
		view_of_part(canvas, viewport, options->upright ? ROTATION_0 : rotation, panel);

	if (!display_check_wall(options->display, options->panel, rotation, error) ||
	    !surface_init(&render->picture, view.panel, error) ||
	    !(render->pool = pool_create(options->threads, error)) ||
	    !(render->compositor = compositor_create(&view, render->pool, true, error)) ||
	    !(render->index = media_index_create(&(struct media_index_options){.log = true}, error)) ||
	    !(render->player = player_create(&(struct player_options){render->index, true}, error)))
		return false;
	/* `auto` follows the speed of the machine, on which no picture made here may depend. */
	if (options->display->quality_percent)
		compositor_set_scale(render->compositor, options->display->quality_percent);
	player_set_viewport(render->player, viewport);
	player_set_show(render->player, options->show, options->display, canvas);
	render->start_wall_ns = options->start_wall_ns;
	return !options->slide || player_hold_slide(render->player, options->slide, error);
}

struct offline_render *offline_render_create(const struct offline_render_options *options,
                                             struct error *error)
{
	struct offline_render *render = allocate(1, sizeof(*render), error);
	if (!render || set_up(render, options, error))
		return render;
	offline_render_destroy(render);
	return NULL;
}

void offline_render_destroy(struct offline_render *render)
{
	player_destroy(render->player);
	media_index_destroy(render->index);
	if (render->compositor)
		compositor_destroy(render->compositor);
	pool_destroy(render->pool);
	surface_finish(&render->picture);
	free(render);
}

static void describe(struct offline_render *render, int64_t time_ns)
{
	struct player_clock clock = {time_ns, render->start_wall_ns + time_ns, true};
	struct player_report report = player_frame(render->player, &clock, &render->frame);
	compositor_set_dimming(render->compositor, report.dimming);
}

void offline_render_draw(struct offline_render *render, int64_t time_ns)
{
	if (!render->started)
		describe(render, 0);
	render->started = true;
	describe(render, time_ns);

	const struct surface *picture = &render->picture;
	struct target target = {(uint8_t *)picture->pixels, surface_size(picture),
	                        (size_t)picture->stride * sizeof(uint32_t), PIXEL_FORMAT_XRGB8888};
	struct frame_report report = compositor_prepare(render->compositor, &render->frame);
	compositor_draw(render->compositor, &target, &report.damage);
}
