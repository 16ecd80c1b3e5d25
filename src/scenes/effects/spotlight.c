#include "scenes/effects/grid_scene.h"

#define MAX_LIGHTS 8
#define RADIUS 0.37f

struct config {
	struct effect_config effect;
	int lights;
	float ambient;
};

static const struct key keys[] = {
	TEXTURE_KEYS("glass"),
	{"lights", &key_integer, offsetof(struct config, lights), "3", "how many lights there are", 1,
     MAX_LIGHTS},
	{"ambient", &key_percentage, offsetof(struct config, ambient), "20%",
     "how bright the picture is outside the lights", 0, 1},
	{0},
};

WIDEST_VECTORS
static void formula(const void *context, const struct motion *motion, const struct warp_row *row)
{
	const struct config *config = context;
	for (int i = 0; i < row->count; i++) {
		row->u[i] = row->x[i];
		row->v[i] = row->y;
		row->light[i] = 0;
	}
	for (int n = 0; n < config->lights; n++) {
		float spread = (float)n / (float)config->lights;
		float x = 0.72f * row->half_width * sin_turns(cycle(motion, 0.071 + 0.013 * n) + spread);
		float y =
			0.6f * row->half_height * sin_turns(cycle(motion, 0.097 - 0.009 * n) + 1.7f * spread);
		if (fabsf(row->y - y) >= RADIUS)
			continue;
		struct warp_range range = warp_range_around(row, x, RADIUS);
		for (int i = range.first; i < range.end; i++) {
			float off = distance(row->x[i] - x, row->y - y) / RADIUS;
			row->light[i] += 0.85f * smoothstep(1, 0.8f, off) + 0.5f * smoothstep(0.9f, 0, off);
		}
	}
	/* Past full light, colours turn white more and more slowly. */
	for (int i = 0; i < row->count; i++) {
		float excess = row->light[i] * (1 - config->ambient) + config->ambient - 1;
		row->light[i] = excess / (1 + 2 * max_float(excess, 0));
	}
}

const struct scene_class effect_spotlight = {
	EFFECT_CLASS("spotlight", struct config, keys),
	.summary = "spotlights wander over a picture",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -1,
			.brightest = 0.5f,
			.drift_u = 0.015f,
			.use = TEXTURE_USE_POSTER,
		},
};
