#pragma once

/* What all effects share: their common keys, their motion, and their statement as a grid. */

#include "motion/moving.h"
#include "scenes/scene_texture.h"
#include "warp/warp.h"

/* The first member of every effect's configuration. */
struct effect_config {
	float speed;
	int seed;
	struct color_list tint, tint_to;
	int64_t tint_ns;

	/* Zero in effects that lack the keys. */
	struct texture_source texture;
	int filter; /* enum texture_filter, or KEY_UNSET */
	struct moving moving_zoom, strength;
	float zoom;   /* what the texture's scale is made for: that zoom, or 1 if it moves */
	uint32_t fog; /* 0 if unset */
	float fog_amount;
};

extern const struct key effect_keys[];
extern const struct key_type key_effect_zoom; /* sets both zooms of a struct effect_config */

#define EFFECT_AT(member) offsetof(struct effect_config, member)

// clang-format off
/* Rows for an effect's own table, since the defaults are its own. */
#define TEXTURE_KEYS(name) \
	{"texture", &key_texture, EFFECT_AT(texture), name, "a built-in texture, a picture or layer:NAME"}, \
	{"filter", &key_choice, EFFECT_AT(filter), NULL, "how the texture is smoothed", \
	 .choices = texture_filter_names}, \
	{"zoom", &key_effect_zoom, EFFECT_AT(moving_zoom), "1", "how large the texture appears", 0.1, 10}

#define STRENGTH_KEY \
	{"strength", &key_moving_percentage, EFFECT_AT(strength), "100%", "how far the picture bends", 0, 3}

#define FOG_KEYS \
	{"fog", &key_percentage, EFFECT_AT(fog_amount), "100%", "how far the distance fades", 0, 1}, \
	{"fog-color", &key_color, EFFECT_AT(fog), NULL, "the colour that the distance fades to"}

/* The members of a `struct scene_class` that follow from an effect's name and keys. */
#define EFFECT_CLASS(name, config_type, own_keys) \
	.key = "effect", \
	.choice = (name), \
	.config_size = sizeof(config_type), \
	.keys = (const struct key_group[]){{(own_keys)}, {effect_keys}, {0}}, \
	.validate = effect_validate
// clang-format on

bool effect_validate(const void *config, const char **key, struct error *error);

/*
 * Reports on an effect that covers its canvas. `drawn_ns` remembers the last frame, and starts as
 * INT64_MIN.
 */
void effect_report(const struct effect_config *config, const struct scene_frame *frame,
                   int64_t *drawn_ns, struct scene_report *report);

/* From 0 at `tint` to 1 at `tint-to`. */
float tint_weight_at(const struct effect_config *config, int64_t time_ns);

/* An effect's moment. Formulas see time only as phases, which never lose precision. */
struct motion {
	int64_t time_ns;
	float speed;
	uint32_t seed;
	int64_t duration_ns; /* 0 if there is no end */
	float zoom, strength;
};

struct motion motion_during(const struct effect_config *config, int64_t time_ns,
                            int64_t duration_ns);

static inline struct motion motion_at(const struct effect_config *config, int64_t time_ns)
{
	return motion_during(config, time_ns, 0);
}

/* For a user's formulas, whose `t` goes at the effect's speed. */
struct formula_inputs motion_inputs(const struct motion *motion);

/* From 0 to 1, `hertz` times a second at speed 1. The seed decides where it starts. */
float cycle(const struct motion *motion, double hertz);

/* The same as a sine, from -1 to 1. */
static inline float sway(const struct motion *motion, double hertz)
{
	return sin_turns(cycle(motion, hertz));
}

/* For something that happens again and again, differently each time. */
struct episode {
	float progress; /* from 0 to 1 */
	uint32_t seed;  /* lasts as long as the episode */
};

/* `series` tells such things apart, and staggers them. */
struct episode episode_at(const struct motion *motion, double hertz, uint32_t series);

/* An effect as a formula for the grid mapper. */
struct grid_effect {
	/* Its u and v are distances on the texture, from the centre, in the same unit as x and y. */
	void (*formula)(const void *config, const struct motion *motion, const struct warp_row *row);
	float darkest, brightest; /* the range of its light */
	/* How far a repeating texture slides each second. Apart from the formula, it can wrap. */
	float drift_u, drift_v;
	/* Optional: how far it has slid beyond that, along u (0) or v (1), in periods. */
	double (*shift)(const void *config, const struct motion *motion, int axis);
	enum texture_use use;
	float tint_reserve; /* the share of a tint, at its light end, that only highlights reach */
	bool has_cuts;      /* as in struct grid_update */
	/* Optional: whether it has a horizon or a vanishing point, below which it has no cut. */
	bool (*has_horizon)(const void *config);
	bool wraps_round; /* whole periods of u fit round it, so a zoom that moves changes only v */

	/* For effects that have no `texture` key: one to draw, mirrored and 1 by 1 in u and v. */
	struct size texture_size;
	uint32_t (*texel)(float u, float v);
	/* The picture is so smooth that colours can be interpolated between corners. */
	bool colors_at_corners;
};

/* For the `has_horizon` of an effect whose keys have no say in that. */
static inline bool always_has_horizon(const void *config UNUSED)
{
	return true;
}
