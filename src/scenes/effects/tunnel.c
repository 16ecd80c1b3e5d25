#include "scenes/effects/movelist_scene.h"

/* Of the wall, in the texture's units; it is rounded so that the texture fits round. */
#define CIRCUMFERENCE 4.f
/* Where on screen the texture keeps its proportions. */
#define TRUE_RADIUS 0.5f
#define FLIGHT_SPEED 0.3f

enum shape {
	SHAPE_ROUND,
	SHAPE_SQUARE,
	SHAPE_DIAMOND,
	SHAPE_HEXAGON,
	SHAPE_STAR,
	SHAPE_FLOWER,
};

static const char *const shapes[] = {"round", "square", "diamond", "hexagon",
                                     "star",  "flower", NULL};

struct config {
	struct effect_config effect;
	int shape;
	int twist;
	float wander;
};

static const struct key keys[] = {
	TEXTURE_KEYS("hexagons"),
	FOG_KEYS,
	{"shape", &key_choice, offsetof(struct config, shape), "round", "of the tunnel's section",
     .choices = shapes},
	{"twist", &key_integer, offsetof(struct config, twist), "0", "turns the texture into a spiral",
     -4, 4},
	{"wander", &key_percentage, offsetof(struct config, wander), "10%", "how far the centre strays",
     0, 0.5},
	{0},
};

/* How far out a point is, as the wall's shape measures it, and how the wall is shaded there. */
static inline float wall_at(enum shape shape, float x, float y, float angle, float *shade)
{
	x = fabsf(x);
	y = fabsf(y);
	float flat = y, slanted = 0.866f * x + 0.5f * y,
		  point = fabsf(6 * angle - round_to_whole(6 * angle));
	*shade = 0;
	switch (shape) {
	case SHAPE_SQUARE:
		*shade = 0.3f * smoothstep(-0.004f, 0.004f, x - y);
		return 1.1f * max_float(x, y);
	case SHAPE_DIAMOND:
		*shade = 0.35f * smoothstep(0.2f, 0, min_float(x, y) / (x + y + 1e-6f));
		return 0.78f * (x + y);
	case SHAPE_HEXAGON:
		*shade = 0.3f * smoothstep(-0.003f, 0.003f, slanted - flat);
		return 1.05f * max_float(flat, slanted);
	case SHAPE_STAR:
		*shade = 0.8f * point;
		return distance(x, y) * (1.25f - 0.9f * point);
	case SHAPE_FLOWER:
		*shade = 0.2f - 0.2f * cos_turns(8 * angle);
		return distance(x, y) * (1 + 0.13f * cos_turns(8 * angle));
	default:
		return distance(x, y);
	}
}

static void walls(const void *context, const struct warp_row *row)
{
	const struct config *config = context;
	float fog = config->effect.fog_amount;
	for (int i = 0; i < row->count; i++) {
		float angle = unsigned_angle(row->x[i], row->y), shade;
		float radius = wall_at(config->shape, row->x[i], row->y, angle, &shade) + 1e-4f;
		/* The signs keep a logo readable on the floor. */
		row->u[i] = -angle * CIRCUMFERENCE;
		row->v[i] = -CIRCUMFERENCE / TAU * TRUE_RADIUS / radius;
		float nearness = smoothstep(0.015f, 0.42f, radius);
		row->light[i] = -fog * (1 - nearness * (2 - nearness) * (1 - shade));
	}
}

/* As a grid the upper half mirrors the lower: an angle that went right round could not morph. */
static void formula(const void *config, const struct motion *motion UNUSED,
                    const struct warp_row *row)
{
	walls(config, row);
}

static const struct grid_effect effect = {
	.formula = formula,
	.darkest = -1,
	.use = TEXTURE_USE_TILED,
};

static void complete_plan(struct movelist_plan *plan, const void *context)
{
	const struct config *config = context;
	int periods = max_int((int)lroundf(CIRCUMFERENCE * plan->warp.u_periods), 1);
	plan->warp.v_periods *= (float)periods / CIRCUMFERENCE / plan->warp.u_periods;
	plan->warp.u_periods = (float)periods / CIRCUMFERENCE;
	plan->warp.formula = walls;
	plan->warp.context = config;
	plan->turns = -periods;
	plan->twist = config->twist;
	plan->wander =
		(int)ceilf(config->wander * (float)min_int(plan->canvas.width, plan->canvas.height));
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	return movelist_scene_create(config, &effect, complete_plan, setup, error);
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, scene);
	const struct config *config = scene->config;
	struct motion motion = motion_at(&config->effect, frame->time_ns);
	movelist_scene_prepare(scene, frame, report);

	float reach = config->wander * (float)min_int(scene->size.width, scene->size.height);
	self->pose.x += (int)lroundf(reach * sway(&motion, 0.083));
	self->pose.y += (int)lroundf(0.7f * reach * sway(&motion, 0.061));
	self->pose.u_offset = phase_at(frame->time_ns, 0.07 * motion.speed * self->texture.u_periods);
	self->pose.v_offset =
		phase_at(frame->time_ns, -FLIGHT_SPEED * motion.speed * self->texture.v_periods);
}

const struct scene_class effect_tunnel = {
	EFFECT_CLASS("tunnel", struct config, keys),
	.summary = "a flight down an endless tube",
	MOVELIST_SCENE_METHODS,
	.create = create,
	.prepare = prepare,
	.grid = &effect,
};
