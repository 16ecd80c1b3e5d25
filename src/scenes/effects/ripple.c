#include "scenes/effects/grid_scene.h"

#define WAVELENGTH 0.085f
#define REACH 0.75f
#define TRAIN_LENGTH 0.5f

struct config {
	struct effect_config effect;
	int drops;
};

static const struct key keys[] = {
	TEXTURE_KEYS("mosaic"),
	STRENGTH_KEY,
	{"drops", &key_integer, offsetof(struct config, drops), "4", "how many spread at once", 0, 16},
	{0},
};

/* Adds to the water's slope, which the row's u and v hold until the end. */
static void add_rings(const struct warp_row *row, struct episode drop)
{
	float x = 0.85f * row->half_width * (float)(int16_t)drop.seed * 0x1p-15f;
	float dy = row->y - 0.85f * row->half_height * (float)(int16_t)(drop.seed >> 16) * 0x1p-15f;
	float front = REACH * drop.progress,
		  height = 1.7f * (1 - drop.progress) * (1 - 0.5f * drop.progress);
	for (int i = 0; fabsf(dy) < front && i < row->count; i++) {
		float dx = row->x[i] - x, radius = distance(dx, dy);
		float in_train = clamp_float((front - radius) * (1 / TRAIN_LENGTH), 0, 1);
		float slope = height * 6.75f * in_train * (1 - in_train) * (1 - in_train) *
		              sin_turns((front - radius) * (1 / WAVELENGTH)) / (radius + 0.03f);
		row->u[i] += slope * dx;
		row->v[i] += slope * dy;
	}
}

WIDEST_VECTORS
static void formula(const void *context, const struct motion *motion, const struct warp_row *row)
{
	const struct config *config = context;
	float swell_phases[] = {cycle(motion, 0.21) + 1.9f * row->y,
	                        cycle(motion, 0.27) - 2.7f * row->y};
	for (int i = 0; i < row->count; i++) {
		row->u[i] = 0.14f * sin_turns(2.3f * row->x[i] + swell_phases[0]);
		row->v[i] = 0.14f * sin_turns(1.4f * row->x[i] + swell_phases[1]);
	}
	for (int n = 0; n < config->drops; n++)
		add_rings(row, episode_at(motion, 0.2, (uint32_t)n));

	float strength = motion->strength;
	for (int i = 0; i < row->count; i++) {
		row->light[i] =
			clamp_float(-strength * (0.2f * row->u[i] + 0.27f * row->v[i]), -0.4f, 0.4f);
		row->u[i] = row->x[i] + 0.011f * strength * row->u[i];
		row->v[i] = row->y + 0.011f * strength * row->v[i];
	}
}

const struct scene_class effect_ripple = {
	EFFECT_CLASS("ripple", struct config, keys),
	.summary = "raindrops ripple water over a picture",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -0.4f,
			.brightest = 0.4f,
			.use = TEXTURE_USE_POSTER,
		},
};
