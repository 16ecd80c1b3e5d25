#include "scenes/effects/color_scene.h"

static const struct key keys[] = {{0}};

/* Satin is bright where it slopes just so toward the lamp, which draws a sheen along each fold. */
WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct tint_stops *tint, const struct warp_row *row)
{
	float y = row->y, places[WARP_ROW_MAX];
	float phases[] = {cycle(motion, 0.015), cycle(motion, -0.011), cycle(motion, 0.023),
	                  cycle(motion, -0.018)};
	for (int i = 0; i < row->count; i++) {
		/* The folds run along a diagonal; they sweep, and gather and part on their way. */
		float along = 0.87f * row->x[i] - 0.5f * y, across = 0.5f * row->x[i] + 0.87f * y;
		float sweep = sin_turns(0.42f * along + 0.25f * across + phases[0]);
		float gather = sin_turns(0.33f * along - 0.6f * across + phases[1]);
		across += 0.13f * sweep + 0.09f * gather;
		float fold = sin_turns(1.75f * across + phases[2]);
		float crease = sin_turns(3.7f * across + 0.22f * along + 0.13f * fold + phases[3]);
		float slope = 0.62f * fold + (0.3f + 0.14f * sweep) * crease;
		float lit = 0.5f + 0.46f * slope, off = slope - 0.85f - 0.16f * gather;
		float sheen = 1 / (1 + 7 * off * off);
		places[i] = 0.02f + lit * (0.42f + 0.26f * lit) + 0.3f * sheen * sheen;
	}
	tint_stops_paint(tint, places, row);
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	static const struct color_effect effect = {formula,
	                                           {4, {0x020d0e, 0x08302f, 0x14625c, 0x8fd6bf}}};
	return color_scene_create(config, &effect, setup, error);
}

const struct scene_class effect_silk = {
	EFFECT_CLASS("silk", struct effect_config, keys),
	.summary = "light glides over folds of satin",
	COLOR_SCENE_METHODS,
	.create = create,
};
