#include "motion/formula_lanes.h"
#include "scenes/effects/color_scene.h"
#include "scenes/effects/grid_scene.h"

/* In repeats of the texture: far beyond what the grid can tell apart. */
#define FARTHEST 1000.f
/* Without any formula the texture drifts, in repeats a second. */
#define PLAIN_DRIFT 0.05

struct config {
	struct effect_config effect;
	struct point_formula u, v, light, red, green, blue;
};

#define AT(member) offsetof(struct config, member)

static const struct key keys[] = {
	TEXTURE_KEYS("marble"),
	{"u", &key_point_formula, AT(u), NULL, "a formula for each point's place across the texture"},
	{"v", &key_point_formula, AT(v), NULL, "a formula for each point's place down the texture"},
	{"light", &key_point_formula, AT(light), NULL,
     "a formula for the light, from -1 (black) to 1 (white)"},
	{"red", &key_point_formula, AT(red), NULL,
     "a formula for red, from 0 to 1, in place of a texture"},
	{"green", &key_point_formula, AT(green), NULL, "a formula for green, from 0 to 1"},
	{"blue", &key_point_formula, AT(blue), NULL, "a formula for blue, from 0 to 1"},
	{0},
};

/* The list that any of the three is in, or NULL if none is set. */
static const struct formula_list *list_of(struct point_formula a, struct point_formula b,
                                          struct point_formula c)
{
	return a.list ? a.list : b.list ? b.list : c.list;
}

static const struct formula_list *texture_formulas(const struct config *config)
{
	return list_of(config->u, config->v, config->light);
}

static const struct formula_list *color_formulas(const struct config *config)
{
	return list_of(config->red, config->green, config->blue);
}

/* In repeats from the texture's centre, which is what `zoom` enlarges about. */
static void plan_places(struct formula_plan *plan, const struct config *config,
                        const struct motion *motion, struct lane_value places[2])
{
	struct formula_inputs inputs = motion_inputs(motion);
	formula_plan(plan, texture_formulas(config), &inputs);
	double drift = texture_formulas(config) ? 0 : PLAIN_DRIFT * inputs.t;
	places[0] = formula_planned(plan, config->u, lane_scaled(LANE_X, 1, 0.5 + drift));
	places[1] = formula_planned(plan, config->v, lane_scaled(LANE_Y, 1, 0.5));
	for (int axis = 0; axis < 2; axis++)
		places[axis] = lane_scaled(places[axis], 1.0 / motion->zoom, -0.5 / motion->zoom);
}

/* What all points have in common goes this way, where it can wrap. */
static double shift(const void *config, const struct motion *motion, int axis)
{
	struct formula_plan plan;
	struct lane_value places[2];
	plan_places(&plan, config, motion, places);
	return places[axis].offset;
}

static bool is_singular(struct point_formula key)
{
	return key.list && key.list->operations[key.formula].singular;
}

static bool has_horizon(const void *context)
{
	const struct config *config = context;
	return is_singular(config->u) || is_singular(config->v);
}

static void map_texture(const void *context, const struct motion *motion,
                        const struct warp_row *row)
{
	const struct config *config = context;
	struct formula_plan plan;
	struct lane_value places[2];
	plan_places(&plan, config, motion, places);
	places[0].offset = places[1].offset = 0;
	struct lane_output outputs[] = {
		{lane_scaled(places[0], 1.0 / row->u_periods, 0), -FARTHEST, FARTHEST, row->u},
		{lane_scaled(places[1], 1.0 / row->v_periods, 0), -FARTHEST, FARTHEST, row->v},
		{formula_planned(&plan, config->light, lane_constant(0)), -1, 1, row->light},
	};
	formula_run(&plan, row->x, row->y, row->count, outputs, LENGTH_OF(outputs));
}

static void map_colors(const void *context, const struct motion *motion,
                       const struct tint_stops *tint, const struct warp_row *row)
{
	const struct config *config = context;
	struct formula_inputs inputs = motion_inputs(motion);
	struct formula_plan plan;
	formula_plan(&plan, color_formulas(config), &inputs);
	struct lane_output outputs[] = {
		{formula_planned(&plan, config->red, lane_constant(0)), 0, 1, row->u},
		{formula_planned(&plan, config->green, lane_constant(0)), 0, 1, row->v},
		{formula_planned(&plan, config->blue, lane_constant(0)), 0, 1, row->light},
	};
	formula_run(&plan, row->x, row->y, row->count, outputs, LENGTH_OF(outputs));
	if (config->effect.tint.count == 0)
		return;

	/* Brightness counts only the channels that have a formula, so that one is enough for a tint. */
	float red = config->red.list ? 0.2126f : 0, green = config->green.list ? 0.7152f : 0,
		  blue = config->blue.list ? 0.0722f : 0, share = 1 / (red + green + blue);
	float brightness[WARP_ROW_MAX];
	for (int i = 0; i < row->count; i++)
		brightness[i] = share * (red * row->u[i] + green * row->v[i] + blue * row->light[i]);
	tint_stops_paint(tint, brightness, row);
}

static bool validate(const void *context, const char **key, struct error *error)
{
	const struct config *config = context;
	*key = config->u.list ? "u" : config->v.list ? "v" : "light";
	if (texture_formulas(config) && color_formulas(config))
		return error_set(error,
		                 "a formula effect has either u, v and light, or red, green and blue");
	return effect_validate(context, key, error);
}

/* A picture's clear parts stay clear. */
static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	grid_scene_prepare(scene, frame, report);
	report->opaque = CONTAINER_OF(scene, struct grid_scene, scene)->texture.loaded.opaque;
}

// clang-format off
#define TEXTURED_CLASS(light_range) \
	.destroy = grid_scene_destroy, \
	.prepare = prepare, \
	.draw = grid_scene_draw, \
	.draw_indices = grid_scene_draw_indices, \
	.grid = &(const struct grid_effect){ \
		.formula = map_texture, \
		.darkest = -(light_range), \
		.brightest = (light_range), \
		.shift = shift, \
		.use = TEXTURE_USE_SURFACE, \
		.has_cuts = true, \
		.has_horizon = has_horizon, \
	}
// clang-format on

static const struct scene_class unlit = {"effect", "formula", TEXTURED_CLASS(0)};
static const struct scene_class colored = {"effect", "formula", COLOR_SCENE_METHODS};

static struct scene *create(const void *context, const struct scene_setup *setup,
                            struct error *error)
{
	static const struct color_effect colors = {map_colors, {2, {COLOR_BLACK, COLOR_WHITE}}};
	const struct config *config = context;
	struct scene_setup own = *setup;
	if (color_formulas(config))
		own.class = &colored;
	else if (!config->light.list)
		own.class = &unlit;
	struct scene *scene = color_formulas(config) ? color_scene_create(config, &colors, &own, error)
	                                             : grid_scene_create(config, &own, error);
	if (scene)
		scene->class = own.class;
	return scene;
}

const struct scene_class effect_formula = {
	.key = "effect",
	.choice = "formula",
	.summary = "an effect of your own, from formulas",
	.config_size = sizeof(struct config),
	.keys = (const struct key_group[]){{keys}, {effect_keys}, {0}},
	.validate = validate,
	.create = create,
	TEXTURED_CLASS(1),
};
