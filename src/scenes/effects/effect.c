#include "scenes/effects/effect.h"

#include "base/random.h"

const struct key effect_keys[] = {
	{"speed", &key_number, EFFECT_AT(speed), "1", "how fast it moves", 0, 20},
	{"seed", &key_integer, EFFECT_AT(seed), "0", "picks another variation", 0, INT32_MAX},
	{"tint", &key_colors, EFFECT_AT(tint), NULL, "colours to paint it in, from dark to light"},
	{"tint-to", &key_colors, EFFECT_AT(tint_to), NULL, "a second tint to blend to and back"},
	{"tint-time", &key_time, EFFECT_AT(tint_ns), "10s", "how long that blend takes each way", 1,
     86400},
	{0},
};

static bool parse_zoom(const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	struct effect_config *config = CONTAINER_OF(value, struct effect_config, moving_zoom);
	bool parsed = key_moving_number.parse(key, text, context, value, error);
	config->zoom = config->moving_zoom.keyframes ? 1 : config->moving_zoom.constant[0];
	return parsed;
}

const struct key_type key_effect_zoom = {"number", parse_zoom};

bool effect_validate(const void *config, const char **key, struct error *error)
{
	const struct effect_config *effect = config;
	*key = "tint-to";
	if (effect->tint_to.count > 0 && effect->tint.count == 0)
		return error_set(error, "there is no 'tint' to blend from");
	return true;
}

void effect_report(const struct effect_config *config, const struct scene_frame *frame,
                   int64_t *drawn_ns, struct scene_report *report)
{
	bool animated = config->speed > 0 || config->tint_to.count > 0 ||
	                moving_moves(&config->moving_zoom) || moving_moves(&config->strength);
	int64_t time_ns = animated ? frame->time_ns : 0;
	if (time_ns == *drawn_ns && !frame->morph.scene)
		report->damage = (struct rect){0};
	*drawn_ns = frame->morph.scene ? INT64_MIN : time_ns;

	report->still_ns = animated ? 0 : TIME_NEVER;
	report->opaque = true;
	report->write_only = true;
}

float tint_weight_at(const struct effect_config *config, int64_t time_ns)
{
	if (config->tint_to.count == 0)
		return 0;
	return 0.5f - 0.5f * cos_turns(turns_at(time_ns, 0.5 * NS_PER_S / (double)config->tint_ns));
}

struct motion motion_during(const struct effect_config *config, int64_t time_ns,
                            int64_t duration_ns)
{
	struct motion motion = {time_ns, config->speed, (uint32_t)config->seed, duration_ns};
	struct instant instant;
	instant_init(&instant, formula_inputs_at(time_ns, duration_ns));
	motion.zoom = moving_number(&config->moving_zoom, &instant);
	motion.strength = moving_number(&config->strength, &instant);
	return motion;
}

struct formula_inputs motion_inputs(const struct motion *motion)
{
	struct formula_inputs inputs = formula_inputs_at(motion->time_ns, motion->duration_ns);
	inputs.t *= motion->speed;
	inputs.seed = motion->seed;
	return inputs;
}

float cycle(const struct motion *motion, double hertz)
{
	uint32_t start = hash32(motion->seed) * (uint32_t)llround(hertz * 1e6);
	return unit_from_bits(phase_at(motion->time_ns, hertz * motion->speed) + start);
}

struct episode episode_at(const struct motion *motion, double hertz, uint32_t series)
{
	uint32_t series_seed = hash_pair(motion->seed, series);
	/* The golden ratio spreads any number of series evenly. */
	uint64_t place_q32 = (uint32_t)(series * 0x9e3779b9u);
	if (motion->speed > 0) {
		int64_t period_ns = llround(fmin(1e9 / (hertz * motion->speed), 1e18));
		place_q32 += (uint64_t)(motion->time_ns / period_ns) << 32;
		place_q32 +=
			(uint64_t)llround((double)(motion->time_ns % period_ns) / (double)period_ns * 0x1p32);
	}
	return (struct episode){unit_from_bits((uint32_t)place_q32),
	                        hash_pair(series_seed, (uint32_t)(place_q32 >> 32))};
}
