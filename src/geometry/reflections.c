/* Fades what a mirror floor shows into the background, by its depth below the floor. */

#include "geometry/block.h"

/* The height in the world of what a pixel shows. */
static float height_at(const struct renderer *renderer, int x, int y, int32_t depth)
{
	const struct lens *lens = &renderer->lens;
	const vec4s *camera = renderer->params.camera.placement.col;
	float distance = lens_distance(lens, (float)depth);
	float w = lens->projection == PROJECTION_PERSPECTIVE ? distance * lens->inverse_focus : 1;
	float aside =
		(x + 0.5f - lens->centre_x) * camera[0].y - (y + 0.5f - lens->centre_y) * camera[1].y;
	return camera[3].y + aside * w / lens->pixels_per_unit - distance * camera[2].y;
}

void fade_reflections(const struct block *block)
{
	const struct renderer *renderer = block->renderer;
	const struct mirror_floor *floor = &renderer->params.mirror;
	struct rect area = block->buffer.area;
	for (int y = area.y; floor->depth > 0 && y < rect_bottom(area); y++) {
		ptrdiff_t at = depth_buffer_offset(&block->buffer, area.x, y);
		for (int x = area.x; x < rect_right(area); x++, at++) {
			uint32_t id = block->buffer.ids[at];
			if (id == 0 || !batch_of_id(renderer, id)->pose->instance->is_reflection)
				continue;
			float below = floor->height - height_at(renderer, x, y, block->buffer.depths[at]);
			float left = clamp_float(1 - below / floor->depth, 0, 1);
			block->pixels[at] = block_blend(block, renderer->background, block->pixels[at],
			                                (int)(256 * MIRROR_STRENGTH * left * left));
		}
	}
}
