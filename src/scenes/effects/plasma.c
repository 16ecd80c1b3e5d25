#include "scenes/effects/grid_scene.h"

static const struct key keys[] = {{0}};

/* Red, green and blue are sines of the field, out of step: from azure through violet to gold. */
static uint32_t texel(float u, float v UNUSED)
{
	float red = 0.5f + 0.5f * sin_turns(0.6f * u - 0.25f);
	float green = 0.47f + 0.39f * sin_turns(0.88f * u + 0.31f);
	float blue = 0.62f + 0.37f * sin_turns(0.55f * u + 0.2f);
	return color_pack(255, (int)(255 * red), (int)(255 * green), (int)(255 * blue));
}

WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct warp_row *row)
{
	float y = row->y, bend_phase = cycle(motion, 0.041);
	float shift = 0.2f * sin_turns(0.7f * y + cycle(motion, 0.053));
	float phases[] = {cycle(motion, 0.047), cycle(motion, -0.061), cycle(motion, 0.037)};
	float centre_x = 0.6f * sway(motion, 0.023), centre_y = 0.4f * sway(motion, 0.031);
	for (int i = 0; i < row->count; i++) {
		/* Sines of the position bend the position, which makes the other sines flow. */
		float bent_x = row->x[i] + shift,
			  bent_y = y + 0.22f * sin_turns(0.55f * row->x[i] + bend_phase);
		float dx = bent_x - centre_x, dy = bent_y - centre_y;
		float a = sin_turns(0.62f * bent_x + 0.2f * bent_y + phases[0]);
		float b = sin_turns(0.85f * bent_y - 0.3f * bent_x + phases[1]);
		float c = sin_turns(1.1f * sqrtf(dx * dx + dy * dy + 0.06f) + phases[2]);
		float field = 0.33f * (a + b + c);
		row->u[i] = field;
		row->v[i] = 0.3f * (a - b);
		float sheen = 0.5f + 0.5f * sin_turns(1.5f * field + 0.25f * (a - c));
		row->light[i] = 0.22f * sheen * sheen * sheen * sheen;
	}
}

const struct scene_class effect_plasma = {
	EFFECT_CLASS("plasma", struct effect_config, keys),
	.summary = "flowing clouds of colour",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.brightest = 0.22f,
			.texture_size = {512, 1},
			.texel = texel,
			.colors_at_corners = true,
		},
};
