#include "scenes/effects/grid_scene.h"

#define RADIUS 0.33f

static const struct key keys[] = {TEXTURE_KEYS("hexagons"), STRENGTH_KEY, {0}};

WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct warp_row *row)
{
	float strength = motion->strength;
	float shrink = 1 - 1 / (1 + strength);
	float centre_x = (row->half_width - 0.95f * RADIUS) * sway(motion, 0.053);
	float dy = (row->y - (row->half_height - 0.95f * RADIUS) * sway(motion, 0.079)) / RADIUS;
	for (int i = 0; i < row->count; i++) {
		float dx = (row->x[i] - centre_x) / RADIUS, off = distance(dx, dy);
		float inside = smoothstep(1.02f, 0.88f, off);
		float pull = RADIUS * shrink * inside * (1 - 0.62f * off * off);
		row->u[i] = row->x[i] - pull * dx;
		row->v[i] = row->y - pull * dy;

		float shadow =
			0.45f * (1 - inside) * smoothstep(1.25f, 0.9f, distance(dx - 0.06f, dy - 0.1f));
		float rim = inside * smoothstep(0.68f, 0.95f, off) * (0.1f - 0.28f * dx - 0.36f * dy);
		float glint = 0.4f * smoothstep(0.33f, 0, distance(dx + 0.36f, dy + 0.46f));
		row->light[i] = clamp_float(glint + rim - shadow, -0.5f, 0.5f);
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
			.brightest = 0.5f,
			.use = TEXTURE_USE_POSTER,
		},
};
