#include "scenes/effects/grid_scene.h"

#define RADIUS 0.33f

static const struct key keys[] = {TEXTURE_KEYS("scales"), STRENGTH_KEY, {0}};

WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct warp_row *row)
{
	float strength = motion->strength;
	float shrink = 1 - 1 / (1 + strength);
	float centre_x = (row->half_width - 1.15f * RADIUS) * sway(motion, 0.053);
	float dy = (row->y - (row->half_height - 1.15f * RADIUS) * sway(motion, 0.079)) / RADIUS;
	for (int i = 0; i < row->count; i++) {
		float dx = (row->x[i] - centre_x) / RADIUS, off = distance(dx, dy);
		/* The glass is flat but for its bevel: a bulge would make a ball of it. */
		float inside = smoothstep(1.04f, 0.84f, off), pull = RADIUS * shrink * inside;
		row->u[i] = row->x[i] - pull * dx;
		row->v[i] = row->y - pull * dy;

		float shadow = smoothstep(0.97f, 1.06f, off) *
		               smoothstep(1.35f, 0.95f, distance(dx - 0.05f, dy - 0.1f));
		/* The bevel catches the lamp on its near side, and again on its far side. */
		float toward_lamp = -0.6f * dx - 0.8f * dy;
		float bevel = smoothstep(0.8f, 0.94f, off) * smoothstep(1.06f, 0.94f, off);
		float sheen = inside * (0.03f + 0.1f * smoothstep(0.1f, 0.9f, toward_lamp));
		row->light[i] =
			sheen + bevel * (0.3f + toward_lamp * (0.04f + 0.2f * toward_lamp)) - 0.5f * shadow;
	}
}

const struct scene_class effect_lens = {
	EFFECT_CLASS("lens", struct effect_config, keys),
	.summary = "a magnifying glass roams over a picture",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -0.5f,
			.brightest = 0.7f,
			.use = TEXTURE_USE_POSTER,
		},
};
