#include "motion/moving.h"

#include "base/time.h"

/* What `duration` stands for where there is no end. */
#define ENDLESS_SECONDS 1e9

double ease_at(enum ease ease, double progress)
{
	double rest = 1 - progress;
	switch (ease) {
	case EASE_SMOOTH:
		return progress * progress * (3 - 2 * progress);
	case EASE_LINEAR:
		break;
	case EASE_IN:
		return progress * progress * progress;
	case EASE_OUT:
		return 1 - rest * rest * rest;
	case EASE_SPRING:
		return 1 - rest * rest * rest * cos(3.5 * M_PI * progress);
	}
	return progress;
}

struct formula_inputs formula_inputs_at(int64_t time_ns, int64_t duration_ns)
{
	return (struct formula_inputs){
		.t = (double)time_ns / NS_PER_S,
		.duration = duration_ns > 0 ? (double)duration_ns / NS_PER_S : ENDLESS_SECONDS,
		.n = 1,
	};
}

static double held(double value, double low, double high)
{
	return fmin(fmax(isnan(value) ? 0 : value, low), high);
}

static double term_at(const struct moving *moving, struct term term, struct instant *instant)
{
	if (term.formula < 0)
		return term.number;
	if (instant->evaluated != moving->section)
		formula_evaluate(&moving->section->formulas, &instant->inputs, instant->values);
	instant->evaluated = moving->section;
	return term.number * instant->values[term.formula];
}

static struct moving_value keyframe_value(const struct moving *moving, int index,
                                          struct instant *instant)
{
	struct moving_value value;
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++)
		value.numbers[k] = held(term_at(moving, moving->keyframes[index].numbers[k], instant),
		                        moving->min, moving->max);
	return value;
}

/* The keyframes' times, which formulas may not put out of order, and where among them it is. */
struct schedule {
	double seconds[MOVING_MAX_KEYFRAMES];
	int last;
	double now; /* with repeats taken out */
	int next;   /* the first keyframe after `now`; past the last if there is none */
	bool repeats;
};

static void find_schedule(struct schedule *schedule, const struct moving *moving,
                          struct instant *instant)
{
	double *seconds = schedule->seconds, latest = -ENDLESS_SECONDS;
	int last = schedule->last = moving->keyframe_count - 1;
	for (int i = 0; i <= last; i++)
		seconds[i] = latest =
			held(term_at(moving, moving->keyframes[i].seconds, instant), latest, ENDLESS_SECONDS);

	double now = instant->inputs.t, first = seconds[0], length = latest - first;
	schedule->repeats = moving->section->repeat != REPEAT_NO && length > 0 && now >= first;
	if (schedule->repeats && moving->section->repeat == REPEAT_LOOP)
		now = first + fmod(now - first, length);
	else if (schedule->repeats)
		now = latest - fabs(fmod(now - first, 2 * length) - length);
	schedule->now = now;
	for (schedule->next = 0; schedule->next <= last && seconds[schedule->next] <= now;)
		schedule->next++;
}

static double length_of(const struct moving_value *value)
{
	double sum = 0;
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++)
		sum += value->numbers[k] * value->numbers[k];
	return sqrt(sum);
}

/* From a keyframe to the next, in `seconds`. */
static struct moving_value slope_after(const struct moving *moving, int index, double seconds,
                                       struct instant *instant)
{
	struct moving_value from = keyframe_value(moving, index, instant),
						slope = keyframe_value(moving, index + 1, instant);
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++)
		slope.numbers[k] = seconds > 1e-9 ? (slope.numbers[k] - from.numbers[k]) / seconds : 0;
	return slope;
}

static bool same_keyframes(const struct moving *moving, int a, int b, struct instant *instant)
{
	struct moving_value first = keyframe_value(moving, a, instant),
						second = keyframe_value(moving, b, instant);
	bool same = true;
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++)
		same = same && first.numbers[k] == second.numbers[k];
	return same;
}

/*
 * The velocity at a keyframe halves the angle between the slopes beside it, at their harmonic mean.
 * So a path rounds its corners, while a value that rests or turns back never overshoots.
 */
static struct moving_value velocity_at(const struct moving *moving, const struct schedule *schedule,
                                       int index, struct instant *instant)
{
	struct moving_value velocity = {0};
	int last = schedule->last;
	bool closed =
		moving->section->repeat == REPEAT_LOOP && same_keyframes(moving, 0, last, instant);
	if ((index == 0 || index == last) && !closed)
		return velocity;

	const double *seconds = schedule->seconds;
	int before = index > 0 ? index - 1 : last - 1, after = index < last ? index : 0;
	struct moving_value in =
		slope_after(moving, before, seconds[before + 1] - seconds[before], instant);
	struct moving_value out =
		slope_after(moving, after, seconds[after + 1] - seconds[after], instant);
	double in_speed = length_of(&in), out_speed = length_of(&out);
	for (int k = 0; k < MOVING_MAX_NUMBERS && in_speed + out_speed > 0; k++)
		velocity.numbers[k] =
			(in.numbers[k] * out_speed + out.numbers[k] * in_speed) / (in_speed + out_speed);
	return velocity;
}

struct moving_value moving_at(const struct moving *moving, struct instant *instant)
{
	const float *constant = moving->constant;
	if (moving->keyframe_count == 0)
		return (struct moving_value){{constant[0], constant[1], constant[2], constant[3]}};

	struct schedule schedule;
	find_schedule(&schedule, moving, instant);
	int next = schedule.next;
	struct moving_value value = keyframe_value(moving, max_int(next - 1, 0), instant);
	if (next == 0 || next > schedule.last)
		return value;

	struct moving_value goal = keyframe_value(moving, next, instant), leaving = {0}, arriving = {0};
	if (moving->section->ease == EASE_SMOOTH) {
		leaving = velocity_at(moving, &schedule, next - 1, instant);
		arriving = velocity_at(moving, &schedule, next, instant);
	}
	double length = schedule.seconds[next] - schedule.seconds[next - 1];
	double gone = (schedule.now - schedule.seconds[next - 1]) / length, rest = 1 - gone;
	double share = ease_at(moving->section->ease, gone);
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++) {
		/* With the smooth ease, this makes a cubic Hermite curve. */
		double bend =
			length * gone * rest * (rest * leaving.numbers[k] - gone * arriving.numbers[k]);
		value.numbers[k] =
			held(value.numbers[k] + (goal.numbers[k] - value.numbers[k]) * share + bend,
		         moving->min, moving->max);
	}
	return value;
}

uint32_t moving_color(const struct moving *moving, struct instant *instant)
{
	struct moving_value value = moving_at(moving, instant);
	uint32_t rgba = 0;
	for (int k = 0; k < 4; k++)
		rgba = rgba << 8 | (uint32_t)lround(255 * held(value.numbers[k], 0, 1));
	return rgba >> 8 | rgba << 24;
}

int64_t moving_still_ns(const struct moving *moving, struct instant *instant)
{
	if (!moving_moves(moving))
		return TIME_NEVER;
	if (moving->uses & FORMULA_USES_T)
		return 0;
	struct schedule schedule;
	find_schedule(&schedule, moving, instant);
	int next = schedule.next;
	if (next > schedule.last)
		return schedule.repeats ? 0 : TIME_NEVER;
	if (next > 0 && !same_keyframes(moving, next - 1, next, instant))
		return 0;
	double seconds = schedule.seconds[next] - schedule.now;
	/* On its way back it moves again at the keyframe before. */
	double first = schedule.seconds[0], length = schedule.seconds[schedule.last] - first;
	if (schedule.repeats && next > 0 && moving->section->repeat == REPEAT_BOUNCE &&
	    fmod(instant->inputs.t - first, 2 * length) > length)
		seconds = schedule.now - schedule.seconds[next - 1];
	return (int64_t)(seconds * NS_PER_S);
}

double moving_end_seconds(const struct moving *moving, struct instant *instant)
{
	if (moving->keyframe_count < 2)
		return 0;
	struct schedule schedule;
	find_schedule(&schedule, moving, instant);
	return schedule.seconds[schedule.last];
}
