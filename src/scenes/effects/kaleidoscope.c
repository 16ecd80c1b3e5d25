#include "scenes/effects/movelist_scene.h"

/* A movelist is symmetric about both axes, which an odd number would not be. */
static const char *const point_counts[] = {"4", "6", "8", "10", "12", NULL};

struct config {
	struct effect_config effect;
	int points;
};

static const struct key keys[] = {
	TEXTURE_KEYS("glass"),
	{"points", &key_choice, offsetof(struct config, points), "6", "how many points the star has",
     .choices = point_counts},
	{0},
};

static void mirrors(const void *context, const struct warp_row *row)
{
	const struct config *config = context;
	float points = (float)(4 + 2 * config->points);
	for (int i = 0; i < row->count; i++) {
		float wedges = unsigned_angle(row->x[i], row->y) * points,
			  radius = distance(row->x[i], row->y);
		float angle = fabsf(wedges - round_to_whole(wedges)) / points;
		float along = radius * cos_turns(angle), across = radius * sin_turns(angle);

		/* A third mirror across the wedge sends the pattern back toward the centre. */
		float folds = along / 0.84f;
		row->u[i] = 1.5f * across;
		row->v[i] = 1.5f * 0.84f * fabsf(folds - round_to_whole(folds));
		row->light[i] = -0.5f * smoothstep(0.35f, 1.15f, radius);
	}
}

static void complete_plan(struct movelist_plan *plan, const void *config)
{
	plan->warp.formula = mirrors;
	plan->warp.context = config;
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	static const struct grid_effect effect = {.darkest = -0.5f, .use = TEXTURE_USE_TILED};
	return movelist_scene_create(config, &effect, complete_plan, setup, error);
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, base.scene);
	struct motion motion = motion_at(scene->config, frame->time_ns);
	movelist_scene_prepare(scene, frame, report);
	self->pose.u_offset =
		(uint32_t)(cycle(&motion, 0.023 * self->base.texture.u_periods) * 0x1p32f);
	self->pose.v_offset =
		(uint32_t)(cycle(&motion, -0.05 * self->base.texture.v_periods) * 0x1p32f);
	if (!self->on_grid)
		return;

	const struct paint *paint = &self->base.texture.paint;
	struct grid_pose pose = grid_scene_pose(&self->base, frame->time_ns);
	struct grid_update update = {
		.warp = {mirrors, scene->config, paint->texture, pose.u_periods, pose.v_periods},
		.u_offset = self->pose.u_offset,
		.v_offset = self->pose.v_offset,
		.viewport = frame->viewport,
		.paint = paint,
	};
	self->base.grid.canvas = scene->size;
	grid_update(&self->base.grid, &update, frame->pool);
}

const struct scene_class effect_kaleidoscope = {
	EFFECT_CLASS("kaleidoscope", struct config, keys),
	.summary = "a texture drifts past mirrors",
	MOVELIST_SCENE_METHODS,
	.create = create,
	.prepare = prepare,
};
