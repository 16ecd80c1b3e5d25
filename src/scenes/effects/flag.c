#include "scenes/effects/grid_scene.h"

static const struct key keys[] = {TEXTURE_KEYS("checker"), STRENGTH_KEY, {0}};

WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct warp_row *row)
{
	float strength = motion->strength;
	float gust = 0.85f + 0.15f * sway(motion, 0.11), y = row->y;
	float fold_phase =
		cycle(motion, 0.42) + 0.42f * y + 0.1f * sin_turns(0.7f * y + cycle(motion, 0.17));
	float crease_phase = cycle(motion, 0.67) + 1.25f * y;
	for (int i = 0; i < row->count; i++) {
		/* The pole is on the left, and the cloth moves more the farther it is from it. */
		float x = row->x[i], freedom = strength * gust * (0.7f + 0.3f * x / row->half_width);
		float fold = 1.35f * x - fold_phase, crease = 2.6f * x - crease_phase;
		float height = freedom * (sin_turns(fold) + 0.25f * sin_turns(crease));
		float slope =
			clamp_float(freedom * (0.72f * cos_turns(fold) + 0.36f * cos_turns(crease)), -1, 1);
		row->u[i] = 0.9f * x + 0.022f * height;
		row->v[i] = 0.9f * y * (1 + 0.035f * height) + 0.034f * height;
		row->light[i] = slope * (0.42f - 0.17f * slope);
	}
}

const struct scene_class effect_flag = {
	EFFECT_CLASS("flag", struct effect_config, keys),
	.summary = "a picture flies as a flag",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -0.6f,
			.brightest = 0.3f,
			.use = TEXTURE_USE_POSTER,
		},
};
