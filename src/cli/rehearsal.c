#include "cli/rehearsal.h"

#include <stdlib.h>

#include "assets/assets.h"

static bool set_up(struct rehearsal *rehearsal, const struct rehearsal_options *options,
                   struct error *error)
{
	enum rotation rotation = display_rotation(options->display, ROTATION_0);
	struct size canvas = display_canvas(options->display, options->panel, rotation);
	struct rect viewport = display_viewport(options->display, options->panel, rotation);
	struct size panel = options->upright ? size_rotated(options->panel, rotation) : options->panel;
	struct view view =
		view_of_part(canvas, viewport, options->upright ? ROTATION_0 : rotation, panel);

	if (!display_check_wall(options->display, options->panel, rotation, error) ||
	    !surface_init(&rehearsal->picture, view.panel, error) ||
	    !(rehearsal->pool = pool_create(options->threads, error)) ||
	    !(rehearsal->compositor = compositor_create(&view, rehearsal->pool, true, error)) ||
	    !(rehearsal->assets = assets_create(&(struct assets_options){.log = true}, error)) ||
	    !(rehearsal->player =
	          player_create(&(struct player_options){rehearsal->assets, true}, error)))
		return false;
	/* `auto` follows the speed of the machine, on which no picture made here may depend. */
	if (options->display->quality_percent)
		compositor_set_scale(rehearsal->compositor, options->display->quality_percent);
	player_set_show(rehearsal->player, options->show, options->display, canvas);
	rehearsal->start_wall_ns = options->start_wall_ns;
	return !options->slide || player_hold_slide(rehearsal->player, options->slide, error);
}

struct rehearsal *rehearsal_create(const struct rehearsal_options *options, struct error *error)
{
	struct rehearsal *rehearsal = allocate(1, sizeof(*rehearsal), error);
	if (!rehearsal || set_up(rehearsal, options, error))
		return rehearsal;
	rehearsal_destroy(rehearsal);
	return NULL;
}

void rehearsal_destroy(struct rehearsal *rehearsal)
{
	player_destroy(rehearsal->player);
	if (rehearsal->assets)
		assets_destroy(rehearsal->assets);
	if (rehearsal->compositor)
		compositor_destroy(rehearsal->compositor);
	if (rehearsal->pool)
		pool_destroy(rehearsal->pool);
	surface_finish(&rehearsal->picture);
	free(rehearsal);
}

static void describe(struct rehearsal *rehearsal, int64_t time_ns)
{
	struct player_clock clock = {time_ns, rehearsal->start_wall_ns + time_ns, true};
	player_frame(rehearsal->player, &clock, &rehearsal->frame);
}

void rehearsal_draw(struct rehearsal *rehearsal, int64_t time_ns)
{
	if (!rehearsal->started)
		describe(rehearsal, 0);
	rehearsal->started = true;
	describe(rehearsal, time_ns);

	const struct surface *picture = &rehearsal->picture;
	struct target target = {(uint8_t *)picture->pixels, surface_size(picture),
	                        (size_t)picture->stride * sizeof(uint32_t), PIXEL_FORMAT_XRGB8888};
	struct frame_report report = compositor_prepare(rehearsal->compositor, &rehearsal->frame);
	compositor_draw(rehearsal->compositor, &target, &report.damage);
}
