#include "scenes/effects/movelist_scene.h"

#include <stdlib.h>

struct scene *movelist_scene_create(const void *config, const struct grid_effect *effect,
                                    void (*complete)(struct movelist_plan *plan,
                                                     const void *config),
                                    const struct scene_setup *setup, struct error *error)
{
	struct movelist_scene *self = allocate(1, sizeof(*self), error);
	if (!self)
		return NULL;
	struct effect_texture *texture = &self->texture;
	if (!effect_texture_init(texture, config, effect, setup, error)) {
		free(self);
		return NULL;
	}

	/* Half a step of light: of the light table's, or of the 256 that a channel has. */
	int steps = texture->palette ? texture->palette->level_count : 256;
	struct movelist_plan plan = {
		.warp = {.texture = texture->paint.texture,
	             .u_periods = texture->u_periods,
	             .v_periods = texture->v_periods},
		.canvas = setup->size,
		.light_noise = LIGHT_FULL / (2 * steps),
	};
	complete(&plan, config);
	if (!movelist_init(&self->movelist, &plan, error)) {
		movelist_scene_destroy(&self->scene);
		return NULL;
	}
	self->scene.scalable = true;
	self->scene.palette = texture->palette;
	return &self->scene;
}

void movelist_scene_destroy(struct scene *scene)
{
	struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, scene);
	movelist_finish(&self->movelist);
	effect_texture_finish(&self->texture);
	free(self);
}

void movelist_scene_prepare(struct scene *scene, const struct scene_frame *frame,
                            struct scene_report *report)
{
	struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, scene);
	effect_texture_prepare(&self->texture, frame, report);
	self->pose =
		(struct movelist_pose){&self->movelist, scene->size.width / 2, scene->size.height / 2};
	if (!size_equal(scene->size, scene->full_size))
		self->pose.spacing = (float)scene->full_size.height / (float)scene->size.height;
}

void movelist_scene_draw(const struct scene *scene, const struct tile *tile)
{
	const struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, scene);
	struct span_source spans = movelist_spans(&self->pose);
	paint_tile(&self->texture.paint, &spans, tile);
}

void movelist_scene_draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, scene);
	struct span_source spans = movelist_spans(&self->pose);
	paint_index_tile(&self->texture.paint, &spans, tile);
}
