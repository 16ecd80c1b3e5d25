#include "scenes/effects/grid_scene.h"

static const struct key keys[] = {TEXTURE_KEYS("scales"), STRENGTH_KEY, {0}};

WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct warp_row *row)
{
	float strength = motion->strength;
	float phases[] = {cycle(motion, 0.19), cycle(motion, -0.13), cycle(motion, 0.11),
	                  cycle(motion, 0.23)};
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i], y = row->y;
		float a = 0.35f * x + 1.05f * y + phases[0], b = 0.95f * x - 0.3f * y + phases[1];
		float c = 0.6f * x + 0.55f * y + phases[2], d = -1.3f * x + 1.1f * y + phases[3];
		/* A little enlarged, so that the picture's edges stay mostly out of sight. */
		row->u[i] = 0.92f * x + strength * (0.035f * sin_turns(a) + 0.02f * sin_turns(c));
		row->v[i] = 0.92f * y + strength * (0.032f * sin_turns(b) + 0.012f * sin_turns(d));
		float slope =
			strength * (0.4f * cos_turns(a) + 0.35f * cos_turns(b) + 0.25f * cos_turns(d));
		slope = clamp_float(slope, -1, 1);
		row->light[i] = slope * (0.32f - 0.12f * slope);
	}
}

const struct scene_class effect_wave = {
	EFFECT_CLASS("wave", struct effect_config, keys),
	.summary = "a picture sways like cloth",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -0.45f,
			.brightest = 0.2f,
			.drift_u = 0.03f,
			.drift_v = -0.02f,
			.use = TEXTURE_USE_POSTER,
		},
};
