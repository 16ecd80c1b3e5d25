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
	{"shape", &key_choice, offsetof(struct config, shape), "round",
     "the shape of the tunnel's opening", .choices = shapes},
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

static int periods_round(float u_periods)
{
	return max_int((int)lroundf(CIRCUMFERENCE * u_periods), 1);
}

/* About a centre, and with so much twist. The angle's cut runs straight up. */
static ALWAYS_INLINE void walls_of_shape(const struct config *config, enum shape shape,
                                         float centre_x, float centre_y, int twist,
                                         const struct warp_row *row)
{
	float fog = config->effect.fog_amount, y = row->y - centre_y;
	float periods = (float)periods_round(row->u_periods), circumference = periods / row->u_periods;
	/* Whole periods less, so that u is small on the floor, and a morph need not slide far. */
	float origin = round_to_whole(periods / 4) / row->u_periods;
	float slant = (float)twist * row->v_periods / row->u_periods;
	float sign = y >= 0 ? 1 : -1, turn_on_left = 0.5f - 0.5f * sign;
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i] - centre_x, angle = unsigned_angle(x, y), shade;
		float radius = wall_at(shape, x, y, angle, &shade) + 1e-4f;
		angle = sign * angle + (x < 0 ? turn_on_left : 0);
		/* The signs keep a logo readable on the floor. */
		row->v[i] = -circumference / TAU * TRUE_RADIUS / radius;
		row->u[i] = origin - angle * circumference + slant * row->v[i];
		float nearness = smoothstep(0.015f, 0.42f, radius);
		row->light[i] = -fog * (1 - nearness * (2 - nearness) * (1 - shade));
	}
}

/* The compiler vectorises the loop only where it knows the shape, and the default gains most. */
WIDEST_VECTORS
static void walls_about(const struct config *config, float centre_x, float centre_y, int twist,
                        const struct warp_row *row)
{
	if (config->shape == SHAPE_ROUND)
		walls_of_shape(config, SHAPE_ROUND, centre_x, centre_y, twist, row);
	else
		walls_of_shape(config, config->shape, centre_x, centre_y, twist, row);
}

static float wander_x(const struct config *config, const struct motion *motion)
{
	return config->wander * sway(motion, 0.083);
}

static float wander_y(const struct config *config, const struct motion *motion)
{
	return 0.7f * config->wander * sway(motion, 0.061);
}

static void formula(const void *context, const struct motion *motion, const struct warp_row *row)
{
	const struct config *config = context;
	walls_about(config, wander_x(config, motion), wander_y(config, motion), config->twist, row);
}

static const struct grid_effect effect = {
	.formula = formula,
	.darkest = -1,
	.drift_u = 0.07f,
	.drift_v = -FLIGHT_SPEED,
	.use = TEXTURE_USE_TILED,
	.has_cuts = true,
	.has_horizon = always_has_horizon,
	.wraps_round = true,
};

/* A movelist wanders and twists by itself. */
static void plain_walls(const void *config, const struct warp_row *row)
{
	walls_about(config, 0, 0, 0, row);
}

static void complete_plan(struct movelist_plan *plan, const void *context)
{
	const struct config *config = context;
	plan->warp.formula = plain_walls;
	plan->warp.context = config;
	plan->turns = -periods_round(plan->warp.u_periods);
	plan->twist = config->twist;
	plan->wander =
		(int)ceilf(config->wander * (float)min_int(plan->canvas.width, plan->canvas.height));
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	struct scene *scene = movelist_scene_create(config, &effect, complete_plan, setup, error);
	if (scene) {
		struct drift *drifts = CONTAINER_OF(scene, struct grid_scene, scene)->drifts;
		drifts[0].start = drifts[1].start = 0;
		drifts[0].hertz += ((const struct config *)config)->twist * drifts[1].hertz;
	}
	return scene;
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct movelist_scene *self = CONTAINER_OF(scene, struct movelist_scene, base.scene);
	const struct config *config = scene->config;
	struct motion motion = motion_at(&config->effect, frame->time_ns);
	movelist_scene_prepare(scene, frame, report);

	float unit = (float)min_int(scene->size.width, scene->size.height);
	self->pose.x += (int)lroundf(unit * wander_x(config, &motion));
	self->pose.y += (int)lroundf(unit * wander_y(config, &motion));
	/* The movelist twists the offset of v by itself. */
	self->pose.u_offset -= (uint32_t)config->twist * self->pose.v_offset;
}

const struct scene_class effect_tunnel = {
	EFFECT_CLASS("tunnel", struct config, keys),
	.summary = "a flight down an endless tube",
	MOVELIST_SCENE_METHODS,
	.create = create,
	.prepare = prepare,
	.grid = &effect,
};
