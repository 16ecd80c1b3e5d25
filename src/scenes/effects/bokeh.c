#include "base/random.h"
#include "scenes/effects/color_scene.h"

#define LIGHTS 56
#define SECONDS_EACH 26

static const struct key keys[] = {{0}};

/* A disc with a slightly brighter rim, as a lens makes of a lamp. */
static void add_light(float *restrict places, const struct warp_row *row, struct episode life)
{
	struct random random = {life.seed};
	float nearness = unit_from_bits(random_bits(&random));
	float radius = 0.045f + 0.13f * nearness * nearness,
		  travel = (life.progress - 0.5f) * (0.12f + 0.2f * nearness);
	float dy = row->y - row->half_height * random_between(&random, -1, 1) + travel;
	/* An edge any sharper than a few cells would show them. */
	float edge = max_float(radius * random_between(&random, 0.1f, 0.4f), 3.2f * row->step),
		  reach = radius + 0.5f * edge;
	if (fabsf(dy) >= reach)
		return;
	float x = row->half_width * random_between(&random, -1.05f, 1.05f) +
	          travel * random_between(&random, -0.2f, 0.8f);
	float brightness = random_between(&random, 0.3f, 1) * (0.8f - 0.52f * nearness) *
	                   (0.5f - 0.5f * cos_turns(life.progress));
	struct warp_range range = warp_range_around(row, x, reach);
	for (int i = range.first; i < range.end; i++) {
		float off = distance(row->x[i] - x, dy), out = off * (1 / reach);
		float glow = brightness * smoothstep(0, edge, reach - off) * (0.8f + 0.3f * out * out);
		places[i] += glow * (1 - places[i]);
	}
}

WIDEST_VECTORS
static void formula(const void *config UNUSED, const struct motion *motion,
                    const struct tint_stops *tint, const struct warp_row *row)
{
	float places[WARP_ROW_MAX];
	float x = 0.5f * sway(motion, 0.011), dy = row->y / row->half_height - 0.9f;
	for (int i = 0; i < row->count; i++) {
		float dx = row->x[i] / row->half_width - x;
		places[i] = 0.3f / (1 + 0.9f * dx * dx + 1.1f * dy * dy);
	}
	for (uint32_t n = 0; n < LIGHTS; n++)
		add_light(places, row, episode_at(motion, 1.0 / SECONDS_EACH, n));
	tint_stops_paint(tint, places, row);
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	static const struct color_effect effect = {formula,
	                                           {4, {0x0a0710, 0x47281a, 0xc48f48, 0xfff0c8}}};
	return color_scene_create(config, &effect, setup, error);
}

const struct scene_class effect_bokeh = {
	EFFECT_CLASS("bokeh", struct effect_config, keys),
	.summary = "lights drift out of focus",
	COLOR_SCENE_METHODS,
	.create = create,
};
