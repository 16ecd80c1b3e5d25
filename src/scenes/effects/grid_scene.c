#include "scenes/effects/grid_scene.h"

#include <stdlib.h>

struct scene *grid_scene_create_sized(size_t bytes, const void *config,
                                      const struct scene_setup *setup, struct error *error)
{
	struct grid_scene *scene = allocate(1, bytes + grid_bytes(setup->size), error);
	if (!scene)
		return NULL;
	grid_init(&scene->grid, setup->size, (uint8_t *)scene + bytes);
	if (!effect_texture_init(&scene->texture, config, setup->class->grid, setup, error)) {
		free(scene);
		return NULL;
	}
	scene->scene.palette = scene->texture.palette;
	scene->scene.scalable = true;
	return &scene->scene;
}

struct scene *grid_scene_create(const void *config, const struct scene_setup *setup,
                                struct error *error)
{
	return grid_scene_create_sized(sizeof(struct grid_scene), config, setup, error);
}

void grid_scene_destroy(struct scene *scene)
{
	struct grid_scene *self = CONTAINER_OF(scene, struct grid_scene, scene);
	effect_texture_finish(&self->texture);
	free(self);
}

void grid_pose_blend(const struct grid_pose *from, const struct grid_pose *to, float weight,
                     const struct warp_row *row)
{
	const struct grid_pose *first = weight < 1 ? from : to;
	first->effect->formula(first->config, &first->motion, row);
	if (weight <= 0 || weight >= 1)
		return;

	float u[WARP_ROW_MAX], v[WARP_ROW_MAX], light[WARP_ROW_MAX];
	struct warp_row other = {row->count,       row->x, row->y, row->half_width,
	                         row->half_height, u,      v,      light};
	to->effect->formula(to->config, &to->motion, &other);
	for (int i = 0; i < row->count; i++) {
		row->u[i] = mix_float(row->u[i], u[i], weight);
		row->v[i] = mix_float(row->v[i], v[i], weight);
		row->light[i] = mix_float(row->light[i], light[i], weight);
	}
}

struct pose_blend {
	struct grid_pose own, partner;
	float weight;
};

static void evaluate(const void *context, const struct warp_row *row)
{
	const struct pose_blend *blend = context;
	grid_pose_blend(&blend->own, &blend->partner, blend->weight, row);
}

static struct grid_pose pose_of(const struct scene *scene, int64_t time_ns)
{
	return (struct grid_pose){scene->class->grid, scene->config, motion_at(scene->config, time_ns)};
}

static bool draws_colors(const struct scene *scene)
{
	return scene->class->grid->colors_at_corners && !scene->palette;
}

static void set_light_range(struct lighting *lighting, const struct pose_blend *blend)
{
	const struct grid_effect *own = blend->own.effect, *partner = blend->partner.effect;
	lighting->darkest = (int16_t)(min_float(own->darkest, partner->darkest) * LIGHT_FULL);
	lighting->brightest = (int16_t)(max_float(own->brightest, partner->brightest) * LIGHT_FULL);
}

void grid_scene_prepare(struct scene *scene, const struct scene_frame *frame,
                        struct scene_report *report)
{
	struct grid_scene *self = CONTAINER_OF(scene, struct grid_scene, scene);
	struct effect_texture *texture = &self->texture;
	effect_texture_prepare(texture, frame, report);
	self->grid.canvas = scene->size;

	struct grid_pose own = pose_of(scene, frame->time_ns);
	struct pose_blend blend = {own, own, 0};
	if (frame->morph.scene)
		blend = (struct pose_blend){own, pose_of(frame->morph.scene, frame->morph.time_ns),
		                            frame->morph.weight};
	set_light_range(&texture->paint.lighting, &blend);

	struct grid_update update = {
		.warp = {evaluate, &blend, texture->paint.texture, texture->u_periods, texture->v_periods},
		.u_offset = texture->centre,
		.v_offset = texture->centre,
		.viewport = frame->viewport,
		.paint = &texture->paint,
		.colors_at_corners = draws_colors(scene),
	};
	if (!texture->loaded.once) {
		double speed = own.motion.speed;
		update.u_offset +=
			phase_at(frame->time_ns, speed * own.effect->drift_u * texture->u_periods);
		update.v_offset +=
			phase_at(frame->time_ns, speed * own.effect->drift_v * texture->v_periods);
	}
	grid_update(&self->grid, &update, frame->pool);
}

void grid_scene_draw(const struct scene *scene, const struct tile *tile)
{
	const struct grid_scene *self = CONTAINER_OF(scene, struct grid_scene, scene);
	struct span_source spans = grid_spans(&self->grid);
	if (draws_colors(scene))
		grid_draw_colors(&self->grid, tile);
	else
		paint_tile(&self->texture.paint, &spans, tile);
}

void grid_scene_draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct grid_scene *self = CONTAINER_OF(scene, struct grid_scene, scene);
	struct span_source spans = grid_spans(&self->grid);
	paint_index_tile(&self->texture.paint, &spans, tile);
}
