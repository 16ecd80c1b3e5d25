#include "scenes/effects/grid_scene.h"

static const struct key keys[] = {TEXTURE_KEYS("mosaic"), {0}};

static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct warp_row *row)
{
	float angle = cycle(motion, 0.016) + 0.05f * sway(motion, 0.043),
		  zoom = 1 + 0.35f * sway(motion, 0.067);
	float cosine = zoom * zoom * cos_turns(angle), sine = zoom * zoom * sin_turns(angle);
	for (int i = 0; i < row->count; i++) {
		row->u[i] = row->x[i] * cosine - row->y * sine;
		row->v[i] = row->x[i] * sine + row->y * cosine;
		row->light[i] = 0;
	}
}

const struct scene_class effect_rotozoom = {
	EFFECT_CLASS("rotozoom", struct effect_config, keys),
	.summary = "a texture turns and zooms",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.drift_u = 0.05f,
			.drift_v = 0.03f,
			.use = TEXTURE_USE_TILED,
		},
};
