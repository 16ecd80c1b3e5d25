#include "scenes/effects/movelist_scene.h"

#include <stdlib.h>

struct scene *movelist_scene_create(const void *config, const struct grid_effect *effect,
                                    void (*complete)(struct movelist_plan *plan,
                                                     const void *config),
                                    const struct scene_setup *setup, struct error *error)
{
	struct movelist_scene *self = allocate(1, sizeof(*self) + grid_bytes(setup->size), error);
	if (!self || !grid_scene_init(&self->base, self + 1, config, effect, setup, error)) {
		free(self);
		return NULL;
	}
	const struct effect_texture *texture = &self->base.texture;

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
		movelist_scene_destroy(&self->base.scene);
		return NULL;
	}
	return &self->base.scene;
}

void movelist_scene_destroy(struct scene *scene)
{
	struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, base.scene);
	movelist_finish(&self->movelist);
	grid_scene_destroy(scene);
}

void movelist_scene_prepare(struct scene *scene, const struct scene_frame *frame,
                            struct scene_report *report)
{
	struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, base.scene);
	self->on_grid = frame->morph.scene || self->base.texture.config->moving_zoom.keyframes;
	if (self->on_grid && scene->class->grid)
		grid_scene_prepare(scene, frame, report);
	else
		effect_texture_prepare(&self->base.texture, frame, report);
	self->pose =
		(struct movelist_pose){&self->movelist, scene->size.width / 2, scene->size.height / 2,
	                           grid_scene_offset(&self->base, 0, frame->time_ns),
	                           grid_scene_offset(&self->base, 1, frame->time_ns)};
	if (!size_equal(scene->size, scene->full_size))
		self->pose.spacing = (float)scene->full_size.height / (float)scene->size.height;
}

static struct span_source spans_of(const struct movelist_scene *self)
{
	return self->on_grid ? grid_spans(&self->base.grid) : movelist_spans(&self->pose);
}

void movelist_scene_draw(const struct scene *scene, const struct tile *tile)
{
	const struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, base.scene);
	struct span_source spans = spans_of(self);
	paint_tile(&self->base.texture.paint, &spans, tile);
}

void movelist_scene_draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, base.scene);
	struct span_source spans = spans_of(self);
	paint_index_tile(&self->base.texture.paint, &spans, tile);
}
