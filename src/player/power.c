#include "player/power.h"

#include "base/maths.h"

#define FADE_NS (3 * NS_PER_S)

static enum off_cause cause_by_rule(const struct power *power, const struct power_input *input)
{
	if (power->overrides.screen != SCREEN_AUTO)
		return power->overrides.screen == SCREEN_OFF ? OFF_BY_COMMAND : OFF_NOT;
	if (!input->display || input->stays_on || !input->clock.wall_trusted ||
	    !rule_is_set(&input->display->on))
		return OFF_NOT;
	struct rule_moment moment = rule_moment_at(input->clock.wall_ns);
	return rule_holds(&input->display->on, &moment) ? OFF_NOT : OFF_BY_SCHEDULE;
}

enum off_cause power_update(struct power *power, const struct power_input *input, int64_t *next_ns)
{
	enum off_cause cause = cause_by_rule(power, input);
	int64_t now_ns = input->clock.now_ns;
	int64_t limit_ns = input->display && !input->offline ? input->display->sleep_after_ns : 0;
	bool may_sleep = cause == OFF_NOT && power->overrides.screen == SCREEN_AUTO && limit_ns > 0;
	/* The wait starts anew when the off hours or an override end. */
	if (!may_sleep || !power->running || power->visited || power->keys_held > 0)
		power->awake_since_ns = now_ns;
	power->visited = false;

	if (may_sleep && now_ns >= power->awake_since_ns + limit_ns)
		cause = OFF_ASLEEP;
	else if (may_sleep)
		*next_ns = min_int64(*next_ns, power->awake_since_ns + limit_ns);
	return power->off_cause = cause;
}

static int percent_at(const struct power *power, const struct power_input *input, int64_t wall_ns)
{
	const struct display_config *display = input->display;
	if (power->overrides.has_brightness)
		return power->overrides.brightness_percent;
	if (!display)
		return 100;
	if (!display->last_dim || !input->clock.wall_trusted)
		return display->brightness_percent;
	struct rule_moment moment = rule_moment_at(wall_ns);
	return display_brightness_percent(display, &moment);
}

int power_fade(struct power *power, const struct power_input *input, enum message_style message,
               int64_t *next_ns)
{
	int64_t now_ns = input->clock.now_ns, wall_ns = input->clock.wall_ns;
	int percent = message == MESSAGE_ALERT ? 100 : percent_at(power, input, wall_ns);
	if (message == MESSAGE_ALERT || (power->off_cause != OFF_NOT && message == MESSAGE_NONE)) {
		power->from_percent = (float)percent;
	} else if (input->offline || !power->running) {
		/* Rules change only on the minute. */
		power->from_percent = (float)percent_at(power, input, wall_ns - NS_PER_MINUTE);
		power->fade_start_ns = now_ns - wall_ns % NS_PER_MINUTE;
	} else if (percent != power->percent) {
		power->from_percent = power->shown_percent;
		power->fade_start_ns = now_ns;
	}
	power->running = input->display;
	power->percent = percent;

	float progress = smoothstep(0, (float)FADE_NS, (float)(now_ns - power->fade_start_ns));
	bool fades = now_ns - power->fade_start_ns < FADE_NS && power->from_percent != (float)percent;
	power->shown_percent =
		fades ? mix_float(power->from_percent, (float)percent, progress) : (float)percent;
	if (fades)
		*next_ns = now_ns;
	return (int)lroundf(DIMMING_BLACK * (1 - power->shown_percent / 100));
}
