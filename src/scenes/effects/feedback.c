/*
 * Each step warps the last picture, dims it, and draws part of a texture on it. Eight-bit feedback
 * never quite forgets, so no moment could be found without playing up to it. Therefore two
 * generations run side by side and restart in turn; each counts for nothing as it restarts.
 */

#include <stdlib.h>

#include "motion/formula_lanes.h"
#include "pixel/enlargement.h"
#include "pixel/kernels.h"
#include "scenes/effects/sprites.h"
#include "warp/grid.h"

#define STEPS_PER_SECOND 60
#define GENERATION_STEPS 360
/* In shorter sides of the canvas: how far from the centre a formula may take a colour from. */
#define FARTHEST_SOURCE 100.f
#define MAX_LIVE_STEPS 4
#define ECHO_STEPS 15
#define ECHO_OPACITY 150
/* The pictures have this many pixels whatever the canvas has. */
#define PICTURE_PIXELS (640 * 360)

enum flow {
	FLOW_SWIRL,
	FLOW_ZOOM,
	FLOW_SMOKE,
	FLOW_LIQUID,
	FLOW_FORMULA,
};

static const char *const flows[] = {"swirl", "zoom", "smoke", "liquid", "formula", NULL};

struct config {
	struct effect_config effect;
	int flow;
	float blur, decay;
	struct point_formula u, v;
};

static const struct key keys[] = {
	TEXTURE_KEYS("aurora"),
	{"warp", &key_choice, offsetof(struct config, flow), "swirl", "how the picture flows",
     .choices = flows},
	{"u", &key_point_formula, offsetof(struct config, u), NULL,
     "a formula for the x that each point takes its colour from"},
	{"v", &key_point_formula, offsetof(struct config, v), NULL,
     "a formula for the y that each point takes its colour from"},
	{"blur", &key_percentage, offsetof(struct config, blur), "10%",
     "how much of each step stays put", 0, 0.9},
	{"decay", &key_percentage, offsetof(struct config, decay), NULL,
     "how much each step dims: 0.3%, or 2% for a logo", 0, 0.2},
	{0},
};

struct feedback {
	struct scene scene;
	struct effect_texture texture;
	struct config config; /* with the background as its fog, which is what trails fade to */
	struct grid grid;
	struct texture pictures[2][2]; /* by generation, and by the step's parity */
	int64_t duration_ns, step;
	int second_weight; /* of the second generation, out of 256 */
	struct sprites sprites;
};

/* One step of the generations that are running. */
struct step {
	struct feedback *feedback;
	struct motion motion;
	bool running[2];
	struct sprites sprites;
	struct tiling tiling;
	const struct formula_plan *plan; /* for FLOW_FORMULA */
};

/* Where each point's colour comes from: a step upstream. */
static void flow(const void *context, const struct warp_row *row)
{
	const struct step *step = context;
	const struct config *config = &step->feedback->config;
	const struct motion *motion = &step->motion;
	static const struct {
		float spread, twist, rise, eddies;
	} mixes[] = {
		[FLOW_SWIRL] = {0.016f, 0.018f, 0, 0.0008f},
		[FLOW_ZOOM] = {0.022f, 0.002f, 0, 0},
		[FLOW_SMOKE] = {0.003f, 0, 0.0032f, 0.0018f},
		[FLOW_LIQUID] = {0.006f, 0.002f, 0, 0.0036f},
	};
	float pace = min_float(motion->speed, 4), y = row->y;
	float spread = pace * mixes[config->flow].spread, rise = pace * mixes[config->flow].rise;
	float twist = pace * mixes[config->flow].twist * cos_turns(cycle(motion, 0.023));
	float eddies = pace * mixes[config->flow].eddies;
	float phases[] = {cycle(motion, 0.07) + 2.1f * y, cycle(motion, -0.05) + 0.6f * y};
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i], turn = twist / (0.6f + 2 * (x * x + y * y));
		row->u[i] = x - spread * x + turn * y + eddies * sin_turns(0.7f * x + phases[0]);
		row->v[i] = y - spread * y - turn * x + rise + eddies * sin_turns(1.9f * x + phases[1]);
		row->light[i] = -config->decay;
	}
}

static void flow_by_formula(const void *context, const struct warp_row *row)
{
	const struct step *step = context;
	const struct config *config = &step->feedback->config;
	struct lane_output outputs[] = {
		{formula_planned(step->plan, config->u, LANE_X), -FARTHEST_SOURCE, FARTHEST_SOURCE, row->u},
		{formula_planned(step->plan, config->v, LANE_Y), -FARTHEST_SOURCE, FARTHEST_SOURCE, row->v},
		{lane_constant(-config->decay), -1, 0, row->light},
	};
	formula_run(step->plan, row->x, row->y, row->count, outputs, LENGTH_OF(outputs));
}

static void step_picture(const struct step *step, const struct paint *paint,
                         const struct surface *next, struct rect area, struct scratch scratch)
{
	const struct config *config = &step->feedback->config;
	const struct surface *last = &paint->texture->levels[0];
	struct span_source spans = grid_spans(&step->feedback->grid);
	struct tile tile = {area, surface_row(next, area.y) + area.x, next->stride, scratch};
	paint_tile(paint, &spans, &tile);
	for (int y = area.y; y < rect_bottom(area); y++)
		pixel_kernels()->mix(tile_at(&tile, area.x, y), tile_at(&tile, area.x, y),
		                     surface_row(last, y) + area.x, (int)(256 * config->blur), area.width);
	sprites_draw(&step->sprites, surface_size(next), &tile);
}

static void step_tile(void *context, int index, struct scratch scratch)
{
	const struct step *step = context;
	const struct feedback *feedback = step->feedback;
	struct rect area = tiling_at(&step->tiling, index);
	for (int i = 0; i < 2; i++) {
		if (!step->running[i])
			continue;
		const struct texture *pictures = feedback->pictures[i],
							 *next = &pictures[feedback->step & 1];
		struct paint paint = {&pictures[~feedback->step & 1], FILTER_BILINEAR,
		                      feedback->texture.paint.lighting};
		step_picture(step, &paint, &next->levels[0], area, scratch);
	}
}

static int64_t step_at(int64_t time_ns)
{
	/* Rounding keeps the frames of a 60 Hz display clear of the boundaries between steps. */
	return time_ns / NS_PER_S * STEPS_PER_SECOND +
	       (time_ns % NS_PER_S * STEPS_PER_SECOND + NS_PER_S / 2) / NS_PER_S;
}

/* In steps. At time 0 the first generation is half-way through its life, and so counts fully. */
static int age_of(int generation, int64_t step)
{
	int64_t age = (step + (generation ? 0 : GENERATION_STEPS / 2)) % GENERATION_STEPS;
	return (int)(age < 0 ? age + GENERATION_STEPS : age);
}

static void clear_picture(const struct feedback *feedback, struct texture *picture)
{
	pixel_kernels()->fill(picture->levels[0].pixels, feedback->config.effect.fog,
	                      (int)picture->texel_count);
}

/* A generation that will restart before `goal` need not run. */
static void take_step(struct feedback *feedback, int64_t goal, struct pool *pool)
{
	int64_t number = ++feedback->step;
	struct size size = feedback->grid.canvas;
	int64_t time_ns = number / STEPS_PER_SECOND * NS_PER_S +
	                  number % STEPS_PER_SECOND * NS_PER_S / STEPS_PER_SECOND;
	struct step step = {feedback,
	                    motion_during(feedback->texture.config, time_ns, feedback->duration_ns)};
	step.sprites = sprites_at(&feedback->texture, &step.motion, size);
	/* A logo would drown in an unbroken trail of itself, so it leaves faint echoes. */
	if (!step.sprites.discs) {
		step.sprites.opacity = ECHO_OPACITY;
		step.sprites.count = number % ECHO_STEPS == 0;
	}
	step.tiling = tiling_of(rect_of_size(size), TILE_BAND);
	for (int i = 0; i < 2; i++) {
		step.running[i] = goal - number <= age_of(i, goal);
		if (age_of(i, number) == 0)
			clear_picture(feedback, &feedback->pictures[i][~number & 1]);
	}

	struct grid_update update = {.warp = {flow, &step}, .viewport = rect_of_size(size)};
	struct formula_plan plan;
	const struct config *config = &feedback->config;
	if (config->flow == FLOW_FORMULA) {
		struct formula_inputs inputs = motion_inputs(&step.motion);
		formula_plan(&plan, config->u.list ? config->u.list : config->v.list, &inputs);
		step.plan = &plan;
		update.warp.formula = flow_by_formula;
	}
	grid_update_cover(&update, &feedback->pictures[0][0]);
	grid_update(&feedback->grid, &update, pool);
	pool_run(pool, step.tiling.count, step_tile, &step);
	for (int i = 0; i < 2; i++)
		texture_update(&feedback->pictures[i][number & 1]);
}

static void seek(struct feedback *feedback, int64_t goal, struct pool *pool)
{
	int64_t oldest_start = goal - max_int(age_of(0, goal), age_of(1, goal));
	if (goal < feedback->step || feedback->step < oldest_start)
		feedback->step = oldest_start - 1;
	while (feedback->step < goal)
		take_step(feedback, goal, pool);
	feedback->second_weight =
		(int)(128.5f - 128 * cos_turns((float)age_of(1, goal) / GENERATION_STEPS));
}

/*
 * A live frame cannot wait for many steps, so it leaves out all but the last few. The pictures are
 * as they should be again once both generations have restarted.
 */
static void skip_towards(struct feedback *feedback, int64_t goal)
{
	int64_t before = feedback->step;
	if (goal >= before && goal - before <= MAX_LIVE_STEPS)
		return;
	/* Each step's parity says which picture is the latest. */
	feedback->step = goal - MAX_LIVE_STEPS + ((goal - before) & 1);
	for (int i = 0; i < 2; i++) {
		int64_t skipped = feedback->step - before;
		if (skipped > age_of(i, feedback->step) && skipped < GENERATION_STEPS / 4)
			clear_picture(feedback, &feedback->pictures[i][feedback->step & 1]);
	}
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct feedback *feedback = CONTAINER_OF(scene, struct feedback, scene);
	struct motion motion = motion_during(scene->config, frame->time_ns, feedback->duration_ns);
	effect_texture_prepare(&feedback->texture, frame, report);
	report->write_only = false;
	int64_t goal = motion.speed > 0 ? step_at(frame->time_ns) : 0;
	if (!frame->wait)
		skip_towards(feedback, goal);
	seek(feedback, goal, frame->pool);
	feedback->sprites = sprites_at(&feedback->texture, &motion, scene->size);
}

static const struct texture *picture_of(const struct feedback *feedback, int generation)
{
	return &feedback->pictures[generation][feedback->step & 1];
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct feedback *feedback = CONTAINER_OF(scene, struct feedback, scene);
	struct enlargement enlargement = enlargement_between(feedback->grid.canvas, scene->size);
	struct rect read = enlargement_source(enlargement, tile->area);
	struct tile rest = *tile, both = tile_take(&rest.scratch, read);
	for (int y = read.y; y < rect_bottom(read); y++)
		pixel_kernels()->mix(tile_at(&both, read.x, y),
		                     surface_row(picture_of(feedback, 0)->levels, y) + read.x,
		                     surface_row(picture_of(feedback, 1)->levels, y) + read.x,
		                     feedback->second_weight, read.width);
	struct surface small = tile_surface(&both);
	enlargement_draw(enlargement, &small, &rest);

	/* Once more at full size, so that a logo is sharp. */
	sprites_draw(&feedback->sprites, scene->size, tile);
}

/* The steps are in true colour: in indices, their small changes would round away, or to noise. */
static void draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct feedback *feedback = CONTAINER_OF(scene, struct feedback, scene);
	struct scratch scratch = tile->scratch;
	struct tile colors = tile_take(&scratch, tile->area);
	draw(scene, &colors);
	palette_map_tile(scene->palette, tile, &colors, feedback->texture.paint.dither);
}

static void destroy(struct scene *scene)
{
	struct feedback *feedback = CONTAINER_OF(scene, struct feedback, scene);
	for (int i = 0; i < 4; i++)
		texture_finish(&feedback->pictures[i / 2][i % 2]);
	effect_texture_finish(&feedback->texture);
	free(feedback);
}

/* Trails mix colours that the texture lacks. Those of time 0 serve, so that a wall agrees. */
static bool init_palette(struct feedback *feedback, const struct scene_setup *setup,
                         struct pool *pool, struct error *error)
{
	seek(feedback, 0, pool);
	bool made = effect_texture_init_palette(&feedback->texture, picture_of(feedback, 0)->levels,
	                                        setup, error);
	feedback->scene.palette = feedback->texture.palette;
	return made;
}

static bool init_pictures(struct feedback *feedback, struct size size,
                          const struct scene_setup *setup, struct error *error)
{
	for (int i = 0; i < 4; i++) {
		struct texture *picture = &feedback->pictures[i / 2][i % 2];
		if (!texture_init(picture, size, TEXTURE_MIRROR, false, error))
			return false;
	}
	/* The steps before the first frame are taken here, off the frame loop. */
	struct pool *pool = pool_create(1, error);
	bool made = pool && (setup->look->colors != LOOK_256_COLORS ||
	                     init_palette(feedback, setup, pool, error));
	if (made)
		seek(feedback, feedback->config.effect.speed > 0 ? step_at(setup->start_ns) : 0, pool);
	pool_destroy(pool);
	return made;
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	float aspect = clamp_float((float)setup->size.width / (float)setup->size.height, 0.02f, 50);
	struct size size = {(int)lroundf(sqrtf(PICTURE_PIXELS * aspect)),
	                    (int)lroundf(sqrtf(PICTURE_PIXELS / aspect))};
	struct feedback *feedback = allocate(1, sizeof(*feedback) + grid_bytes(size), error);
	if (!feedback)
		return NULL;
	grid_init(&feedback->grid, size, feedback + 1);
	feedback->step = INT64_MAX;
	feedback->duration_ns = setup->duration_ns;
	feedback->config = *(const struct config *)config;
	feedback->config.effect.fog = color_premultiply(setup->look->background) | COLOR_BLACK;

	static const struct grid_effect paint = {.darkest = -1, .use = TEXTURE_USE_SURFACE};
	struct look true_color = *setup->look;
	struct scene_setup unindexed = *setup;
	true_color.colors = LOOK_TRUE_COLOR;
	unindexed.look = &true_color;
	bool made = effect_texture_init(&feedback->texture, &feedback->config.effect, &paint,
	                                &unindexed, error);
	/* Echoes that last would run together into a grey fog. */
	if (isnan(feedback->config.decay))
		feedback->config.decay = feedback->texture.loaded.opaque ? 0.003f : 0.02f;
	feedback->scene.scalable = true;
	if (!made || !init_pictures(feedback, size, setup, error)) {
		destroy(&feedback->scene);
		return NULL;
	}
	return &feedback->scene;
}

static bool validate(const void *context, const char **key, struct error *error)
{
	const struct config *config = context;
	*key = config->u.list ? "u" : config->v.list ? "v" : "warp";
	if ((config->u.list || config->v.list) && config->flow != FLOW_FORMULA)
		return error_set(error, "u and v are for 'warp = formula'");
	return effect_validate(context, key, error);
}

const struct scene_class effect_feedback = {
	.key = "effect",
	.choice = "feedback",
	.config_size = sizeof(struct config),
	.keys = (const struct key_group[]){{keys}, {effect_keys}, {0}},
	.validate = validate,
	.summary = "a picture leaves flowing trails",
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
	.draw_indices = draw_indices,
};
