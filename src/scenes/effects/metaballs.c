#include "scenes/effects/grid_scene.h"

struct config {
	struct effect_config effect;
	int drops;
};

static const struct key keys[] = {
	{"drops", &key_integer, offsetof(struct config, drops), "9", "how many drops there are", 1, 16},
	{0},
};

/*
 * The grid carries only smooth values: how far out a point is, with the surface at the middle of
 * the texture, and how far the surface there leans toward the lamp. The texture makes the edge.
 */
static uint32_t texel(float u, float v)
{
	float out_squared = u / (1 - u), lean = 2 * v - 1;
	if (out_squared >= 1) {
		float glow = 1 / out_squared;
		return color_mix(0xff0a0520, 0xff5c0f66, (int)(256 * glow * (0.55f + 0.45f * glow * glow)));
	}
	float facing = clamp_float(0.62f * lean + 0.785f * sqrtf(1 - out_squared), 0, 1);
	uint32_t color = color_mix(0xffa80a55, 0xffff4d2e, (int)(256 * smoothstep(0, 0.7f, facing)));
	color = color_mix(color, 0xffffc43d, (int)(256 * smoothstep(0.55f, 1.02f, facing)));
	color =
		color_mix(color, 0xffff5cc8,
	              (int)(200 * smoothstep(0.6f, 1, out_squared) * smoothstep(0.2f, -0.8f, lean)));
	return color_mix(color, COLOR_WHITE, (int)(230 * smoothstep(0.955f, 1.005f, facing)));
}

WIDEST_VECTORS
static void formula(const void *context, const struct motion *motion, const struct warp_row *row)
{
	const struct config *config = context;
	float *field = row->u, *lean = row->v;
	for (int i = 0; i < row->count; i++)
		field[i] = lean[i] = row->light[i] = 0;

	for (int n = 0; n < config->drops; n++) {
		float radius = 0.105f + 0.022f * (float)(n * 3 % 5), start = 0.618f * (float)n;
		float x = 0.8f * row->half_width * sin_turns(cycle(motion, 0.021 + 0.0047 * n) + start);
		float y =
			0.72f * row->half_height * sin_turns(cycle(motion, 0.058 - 0.0031 * n) + 2.3f * start);
		float dy = (row->y - y) / radius;
		for (int i = 0; i < row->count; i++) {
			float dx = (row->x[i] - x) * (1 / radius), nearness = 1 / (dx * dx + dy * dy + 1e-3f);
			float pull = nearness * nearness;
			field[i] += pull;
			lean[i] -= pull * nearness * (0.6f * dx + 0.8f * dy);
		}
	}
	/* For a lone drop these are its squared radius and its normal. */
	for (int i = 0; i < row->count; i++) {
		float out_squared = 1 / sqrtf(field[i]);
		lean[i] = 0.5f * clamp_float(lean[i] * out_squared / field[i], -0.99f, 0.99f);
		field[i] = out_squared / (1 + out_squared) - 0.5f;
	}
}

const struct scene_class effect_metaballs = {
	EFFECT_CLASS("metaballs", struct config, keys),
	.summary = "glossy drops that melt together",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.texture_size = {512, 128},
			.texel = texel,
		},
};
