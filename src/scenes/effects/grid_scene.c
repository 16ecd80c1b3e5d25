#include "scenes/effects/grid_scene.h"

#include <stdlib.h>

/* Below this weight in a blend, an effect's horizon is out of sight. */
#define HORIZON_WEIGHT 0.3f
/* How far from the middle a horizon may stray by itself. */
#define HORIZON_STRAY 0.36f

bool grid_scene_init(struct grid_scene *scene, void *grid_memory, const void *config,
                     const struct grid_effect *effect, const struct scene_setup *setup,
                     struct error *error)
{
	struct effect_texture *texture = &scene->texture;
	if (!effect_texture_init(texture, config, effect, setup, error))
		return false;
	grid_init(&scene->grid, setup->size, grid_memory);
	scene->duration_ns = setup->duration_ns;
	double drifting = !texture->loaded.once;
	scene->drifts[0] =
		(struct drift){texture->centre, drifting * effect->drift_u * texture->u_periods};
	scene->drifts[1] =
		(struct drift){texture->centre, drifting * effect->drift_v * texture->v_periods};
	scene->scene.palette = texture->palette;
	scene->scene.scalable = true;
	return true;
}

struct scene *grid_scene_create_sized(size_t bytes, const void *config,
                                      const struct scene_setup *setup, struct error *error)
{
	struct grid_scene *scene = allocate(1, bytes + grid_bytes(setup->size), error);
	if (!scene || !grid_scene_init(scene, (uint8_t *)scene + bytes, config, setup->class->grid,
	                               setup, error)) {
		free(scene);
		return NULL;
	}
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

static bool has_horizon(const struct grid_pose *pose)
{
	return pose->effect->has_horizon && pose->effect->has_horizon(pose->config);
}

/*
 * A share of an infinite slope is still infinite, and a share of a cut is a seam. So an effect with
 * a horizon keeps its full strength while that leaves by the top, and only then fades.
 */
static void evaluate_share(const struct grid_pose *pose, float weight, const struct warp_row *row,
                           float *restrict u, float *restrict v, float *restrict light)
{
	struct warp_row own = *row;
	own.u = u;
	own.v = v;
	own.light = light;
	own.u_periods = pose->u_periods;
	own.v_periods = pose->v_periods;
	if (has_horizon(pose)) {
		float gone = (1 - weight) / (1 - HORIZON_WEIGHT),
			  faded = max_float(1 - weight / HORIZON_WEIGHT, 0);
		own.y += (row->half_height + HORIZON_STRAY) * gone * gone;
		weight = 1 - faded * faded;
	}
	pose->effect->formula(pose->config, &pose->motion, &own);

	float u_scale = weight * (pose->u_periods / row->u_periods),
		  v_scale = weight * (pose->v_periods / row->v_periods);
	for (int i = 0; i < row->count; i++) {
		u[i] *= u_scale;
		v[i] *= v_scale;
		light[i] *= weight;
	}
}

WIDEST_VECTORS
void grid_pose_blend(const struct grid_pose *from, const struct grid_pose *to, float weight,
                     const struct warp_row *row)
{
	evaluate_share(weight < 1 ? from : to, weight < 1 ? 1 - weight : 1, row, row->u, row->v,
	               row->light);
	if (weight <= 0 || weight >= 1)
		return;

	float u[WARP_ROW_MAX], v[WARP_ROW_MAX], light[WARP_ROW_MAX];
	evaluate_share(to, weight, row, u, v, light);
	/* Fog multiplies, so that no highlight shows through it. */
	if (has_horizon(from) || has_horizon(to)) {
		for (int i = 0; i < row->count; i++)
			light[i] += row->light[i] * light[i];
	}
	for (int i = 0; i < row->count; i++) {
		row->u[i] += u[i];
		row->v[i] += v[i];
		row->light[i] += light[i];
	}
}

struct pose_blend {
	struct grid_pose own, partner;
	float weight;
};

static void evaluate(const void *context, const struct warp_row *row)
{
	const struct pose_blend *blend = context;
	if (blend->weight > 0)
		grid_pose_blend(&blend->own, &blend->partner, blend->weight, row);
	else
		blend->own.effect->formula(blend->own.config, &blend->own.motion, row);
}

struct grid_pose grid_scene_pose(const struct grid_scene *scene, int64_t time_ns)
{
	const struct effect_config *config = scene->scene.config;
	const struct grid_effect *effect = scene->scene.class->grid;
	struct motion motion = motion_during(config, time_ns, scene->duration_ns);
	float nearer = config->moving_zoom.keyframes ? motion.zoom : 1;
	return (struct grid_pose){effect, config, motion,
	                          scene->texture.u_periods /
	                              (effect && effect->wraps_round ? 1 : nearer),
	                          scene->texture.v_periods / nearer};
}

static double shift_at(const struct grid_scene *scene, int axis, int64_t time_ns)
{
	struct grid_pose pose = grid_scene_pose(scene, time_ns);
	return pose.effect && pose.effect->shift ? pose.effect->shift(pose.config, &pose.motion, axis)
	                                         : 0;
}

static uint32_t phase_of(double periods)
{
	return isfinite(periods) ? (uint32_t)llround(remainder(periods, 1) * 0x1p32) : 0;
}

static double drift_hertz(const struct grid_scene *scene, int axis)
{
	return scene->drifts[axis].hertz * scene->texture.config->speed;
}

uint32_t grid_scene_offset(const struct grid_scene *scene, int axis, int64_t time_ns)
{
	return scene->drifts[axis].start + phase_at(time_ns, drift_hertz(scene, axis)) +
	       phase_of(shift_at(scene, axis, time_ns));
}

/* In periods, over the `length_ns` before `time_ns`. */
static double travel(const struct grid_scene *scene, int axis, int64_t time_ns, int64_t length_ns)
{
	return drift_hertz(scene, axis) * (double)length_ns / NS_PER_S +
	       shift_at(scene, axis, time_ns) - shift_at(scene, axis, time_ns - length_ns);
}

/*
 * How far a morph has moved the scene's offset toward its partner's. The short way between them is
 * chosen once, for when the younger began; chosen anew in each frame, it would now and then flip.
 */
static uint32_t offset_toward(const struct grid_scene *self, const struct grid_scene *partner,
                              int axis, const struct scene_frame *frame)
{
	int64_t shared_ns = min_int64(frame->time_ns, frame->morph.time_ns);
	int64_t own = grid_scene_offset(self, axis, frame->time_ns - shared_ns);
	int64_t other = grid_scene_offset(partner, axis, frame->morph.time_ns - shared_ns);
	double apart = remainder((double)(other - own) * 0x1p-32, 1) +
	               travel(partner, axis, frame->morph.time_ns, shared_ns) -
	               travel(self, axis, frame->time_ns, shared_ns);
	return phase_of(frame->morph.weight * apart);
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
	self->colors_at_corners =
		scene->class->grid->colors_at_corners && !scene->palette && frame->morph.weight == 0;

	struct grid_pose own = grid_scene_pose(self, frame->time_ns);
	struct pose_blend blend = {own, own, 0};
	struct grid_update update = {
		.warp = {evaluate, &blend, texture->paint.texture, own.u_periods, own.v_periods},
		.u_offset = grid_scene_offset(self, 0, frame->time_ns),
		.v_offset = grid_scene_offset(self, 1, frame->time_ns),
		.viewport = frame->viewport,
		.paint = &texture->paint,
		.colors_at_corners = self->colors_at_corners,
	};
	if (frame->morph.scene) {
		const struct grid_scene *partner =
			CONTAINER_OF(frame->morph.scene, struct grid_scene, scene);
		blend = (struct pose_blend){own, grid_scene_pose(partner, frame->morph.time_ns),
		                            frame->morph.weight};
		update.u_offset += offset_toward(self, partner, 0, frame);
		update.v_offset += offset_toward(self, partner, 1, frame);
	}
	update.has_cuts = own.effect->has_cuts || blend.partner.effect->has_cuts;
	set_light_range(&texture->paint.lighting, &blend);
	grid_update(&self->grid, &update, frame->pool);
}

void grid_scene_draw(const struct scene *scene, const struct tile *tile)
{
	const struct grid_scene *self = CONTAINER_OF(scene, struct grid_scene, scene);
	struct span_source spans = grid_spans(&self->grid);
	if (self->colors_at_corners)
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

/* The digest of its paint, if that and the grid are all there is to its picture; otherwise 0. */
static uint64_t digest_of(const struct scene *scene)
{
	if (!scene->class->grid || scene->class->grid->colors_at_corners)
		return 0;
	const struct grid_scene *self = CONTAINER_OF(scene, struct grid_scene, scene);
	return self->draws_more || !self->texture.loaded.opaque ? 0 : self->texture.digest;
}

bool grid_scenes_morph_alike(const struct scene *a, const struct scene *b)
{
	return digest_of(a) != 0 && digest_of(a) == digest_of(b) && size_equal(a->size, b->size) &&
	       size_equal(a->full_size, b->full_size);
}
