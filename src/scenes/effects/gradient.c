#include "scenes/effects/color_scene.h"

static const struct key keys[] = {{0}};

/* Each colour of the tint spreads from a wandering point, and the canvas itself bends. */
WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct tint_stops *tint, const struct warp_row *row)
{
	/* The canvas is taken as a square, so that a strip or a portrait screen shows every colour. */
	float y = row->y / row->half_height, per_x = 1 / row->half_width;
	float shift = 0.28f * sin_turns(0.3f * y + cycle(motion, 0.019));
	float bend_phase = cycle(motion, -0.014) + 0.17f * y;
	float xs[WARP_ROW_MAX], ys[WARP_ROW_MAX], total[WARP_ROW_MAX];
	float *restrict red = row->u, *restrict green = row->v, *restrict blue = row->light;
	for (int i = 0; i < row->count; i++) {
		xs[i] = row->x[i] * per_x + shift;
		ys[i] = y + 0.36f * sin_turns(0.42f * xs[i] + bend_phase);
		red[i] = green[i] = blue[i] = total[i] = 0;
	}

	float turn = cycle(motion, 0.006) + 0.1f, pulse = cycle(motion, 0.017);
	float cosine = cos_turns(turn), sine = sin_turns(turn);
	for (int n = 0; n < tint->count; n++) {
		/* The points zigzag from one end of the tint to the other, which would meet as mud. */
		float along = 2.3f * (float)n / (float)(tint->count - 1) - 1.15f;
		float across = (n % 2 ? 0.4f : -0.4f) + 0.35f * sin_turns(pulse + 0.382f * (float)n);
		float point_x = along * cosine - across * sine, point_y = along * sine + across * cosine;
		float r = tint->colors[n][0], g = tint->colors[n][1], b = tint->colors[n][2];
		for (int i = 0; i < row->count; i++) {
			float dx = xs[i] - point_x, dy = ys[i] - point_y;
			float nearness = 1 / (dx * dx + dy * dy + 0.7f),
				  weight = nearness * nearness * nearness;
			red[i] += weight * r;
			green[i] += weight * g;
			blue[i] += weight * b;
			total[i] += weight;
		}
	}
	for (int i = 0; i < row->count; i++) {
		float share = 1 / total[i];
		red[i] *= share;
		green[i] *= share;
		blue[i] *= share;
	}
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	static const struct color_effect effect = {
		formula, {5, {0x060b22, 0x0d4670, 0x2e1f6b, 0x8f4690, 0xffa585}}};
	return color_scene_create(config, &effect, setup, error);
}

const struct scene_class effect_gradient = {
	EFFECT_CLASS("gradient", struct effect_config, keys),
	.summary = "soft fields of colour drift into one another",
	COLOR_SCENE_METHODS,
	.create = create,
};
