#include "scenes/effects/grid_scene.h"

#define EYE_HEIGHT 0.42f
#define FOCAL_LENGTH 0.75f

static const struct key keys[] = {TEXTURE_KEYS("neon"), FOG_KEYS, {0}};

WIDEST_VECTORS
static void formula(const void *config, const struct motion *motion, const struct warp_row *row)
{
	float fog = ((const struct effect_config *)config)->fog_amount;
	float roll = 0.022f * sway(motion, 0.047), heading = 0.06f * sway(motion, 0.029);
	float roll_cos = cos_turns(roll), roll_sin = sin_turns(roll);
	float heading_cos = cos_turns(heading), heading_sin = sin_turns(heading);
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i] * roll_cos - row->y * roll_sin;
		float y = fabsf(row->x[i] * roll_sin + row->y * roll_cos);
		float depth = EYE_HEIGHT * FOCAL_LENGTH / max_float(y, 0.008f);
		float across = x * depth / FOCAL_LENGTH;
		row->u[i] = across * heading_cos + depth * heading_sin;
		row->v[i] = across * heading_sin - depth * heading_cos;
		float nearness = smoothstep(0.01f, 0.34f, y);
		row->light[i] = -fog * (1 - nearness * (2 - nearness));
	}
}

const struct scene_class effect_planes = {
	EFFECT_CLASS("planes", struct effect_config, keys),
	.summary = "a flight between an endless floor and ceiling",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -1,
			.drift_u = 0.06f,
			.drift_v = -0.32f,
			.use = TEXTURE_USE_TILED,
			.has_horizon = always_has_horizon,
		},
};
