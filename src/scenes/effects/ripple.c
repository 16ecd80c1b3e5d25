#include "scenes/effects/grid_scene.h"

#define WAVELENGTH 0.095f
#define NET_CELLS 3.3f
#define REACH 0.75f
#define TRAIN_LENGTH 0.5f

struct config {
	struct effect_config effect;
	int drops;
};

static const struct key keys[] = {
	TEXTURE_KEYS("pool"),
	STRENGTH_KEY,
	{"drops", &key_integer, offsetof(struct config, drops), "4", "how many drops spread at once", 0,
     16},
	{0},
};

/* Adds to the water's slope, which the row's u and v hold until the end, and to its light. */
static void add_rings(const struct warp_row *row, struct episode drop)
{
	float x = 0.85f * row->half_width * (float)(int16_t)drop.seed * 0x1p-15f;
	float dy = row->y - 0.85f * row->half_height * (float)(int16_t)(drop.seed >> 16) * 0x1p-15f;
	float front = REACH * drop.progress,
		  height = 1.7f * (1 - drop.progress) * (1 - 0.5f * drop.progress);
	if (fabsf(dy) >= front)
		return;
	struct warp_range range = warp_range_around(row, x, sqrtf(front * front - dy * dy));
	for (int i = range.first; i < range.end; i++) {
		float dx = row->x[i] - x, radius = distance(dx, dy);
		float in_train = clamp_float((front - radius) * (1 / TRAIN_LENGTH), 0, 1);
		float swing = height * 6.75f * in_train * (1 - in_train) * (1 - in_train);
		float phase = (front - radius) * (1 / WAVELENGTH), crest = 0.5f + 0.5f * cos_turns(phase);
		float slope = swing * sin_turns(phase) / (radius + 0.03f);
		/* A crest is a lens, which throws a narrow ring of light on the bottom. */
		row->light[i] += swing * (0.5f * crest * crest * crest - 0.13f) * radius / (radius + 0.03f);
		row->u[i] += slope * dx;
		row->v[i] += slope * dy;
	}
}

/* How far a point lies from the edges of a honeycomb whose cells are 1 wide. */
static inline float inside_honeycomb(float x, float y)
{
	float rows = y * (1 / 1.732f);
	float across = fabsf(x - round_to_whole(x)), down = 1.732f * fabsf(rows - round_to_whole(rows));
	float own = max_float(across, 0.5f * across + 0.866f * down);
	float other = max_float(0.5f - across, 1 - 0.5f * across - 0.866f * down);
	return 0.5f - min_float(own, other);
}

WIDEST_VECTORS
static void formula(const void *context, const struct motion *motion, const struct warp_row *row)
{
	const struct config *config = context;
	float y = row->y, swell_u[WARP_ROW_MAX], swell_v[WARP_ROW_MAX];
	float phases[] = {cycle(motion, 0.17) + 1.3f * y, cycle(motion, 0.21) - 2.1f * y,
	                  cycle(motion, -0.29) + 3.9f * y, cycle(motion, -0.25) + 1.7f * y};
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i], a = sin_turns(1.7f * x + phases[0]),
			  b = sin_turns(0.9f * x + phases[1]);
		swell_u[i] = a + 0.45f * sin_turns(1.1f * x + 0.2f * b + phases[2]);
		swell_v[i] = b + 0.45f * sin_turns(-3.7f * x + 0.2f * a + phases[3]);
		row->u[i] = row->v[i] = row->light[i] = 0;
	}
	for (int n = 0; n < config->drops; n++)
		add_rings(row, episode_at(motion, 0.2, (uint32_t)n));

	float strength = motion->strength, brightness = min_float(strength, 1);
	float slide = cycle(motion, 0.05);
	for (int i = 0; i < row->count; i++) {
		/* The swell gathers the light into a net. */
		float off = inside_honeycomb(NET_CELLS * row->x[i] + 0.14f * swell_u[i] + slide,
		                             NET_CELLS * y + 0.14f * swell_v[i]);
		float net = (0.27f + 0.09f * swell_u[i] * swell_v[i]) / (1 + 330 * off * off) - 0.3f * off;
		row->light[i] =
			brightness *
			clamp_float(net + row->light[i] - 0.06f * row->u[i] - 0.08f * row->v[i], -0.4f, 0.8f);
		row->u[i] = row->x[i] + strength * (0.012f * row->u[i] + 0.0055f * swell_u[i]);
		row->v[i] = y + strength * (0.012f * row->v[i] + 0.0055f * swell_v[i]);
	}
}

const struct scene_class effect_ripple = {
	EFFECT_CLASS("ripple", struct config, keys),
	.summary = "raindrops ripple water over a picture",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -0.4f,
			.brightest = 0.8f,
			.use = TEXTURE_USE_POSTER,
		},
};
