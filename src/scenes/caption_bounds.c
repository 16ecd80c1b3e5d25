#include "scenes/caption_bounds.h"

/* It is set here only to be measured. If that fails, so will the real one, which then says why. */
struct rect scene_caption_bounds(const struct scene_setup *setup)
{
	struct scene_setup own = {setup->size,
	                          setup->stage,
	                          SCENE_ROLE_CAPTION,
	                          setup->duration_ns,
	                          .locale = setup->locale,
	                          .deps = setup->deps};
	struct error ignored;
	struct scene *caption = scene_create(setup->look->caption, &own, &ignored);
	struct scene_frame frame = {setup->duration_ns / 2, .wall_trusted = true, .wait = true,
	                            .viewport = rect_of_size(setup->size),
	                            .pool = pool_create(1, &ignored)};
	struct rect bounds = {0};
	if (caption && frame.pool) {
		scene_prepare(caption, &frame);
		bounds = scene_core(caption)->report.bounds;
	}
	pool_destroy(frame.pool);
	scene_destroy(caption);
	return bounds;
}
