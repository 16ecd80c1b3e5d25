#include "scenes/models/caption_room.h"

/* A caption that takes more than this is meant to lie over the model. */
#define MOST_SHARE 0.5f

/* It is set here only to be measured. If that fails, so will the real one, which then says why. */
static struct rect caption_bounds(const struct scene_setup *setup)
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

void find_caption_room(struct framing_room *room, const struct scene_setup *setup)
{
	if (!setup->look->caption || setup->role == SCENE_ROLE_TEXTURE)
		return;
	struct rect bounds = caption_bounds(setup);
	float top = (float)bounds.y / setup->size.height,
		  bottom = (float)rect_bottom(bounds) / setup->size.height;
	if (bottom <= MOST_SHARE)
		room->above = bottom;
	else if (1 - top <= MOST_SHARE)
		room->below = 1 - top;
}
