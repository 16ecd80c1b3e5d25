#pragma once

/* Keys that can move: their value is a constant, formulas, or keyframes of either. */

#include <math.h>

#include "base/keys/values.h"
#include "motion/formula.h"

#define MOVING_MAX_NUMBERS 4
#define MOVING_MAX_KEYFRAMES 200

enum ease {
	EASE_SMOOTH,
	EASE_LINEAR,
	EASE_IN,
	EASE_OUT,
	EASE_SPRING,
};

enum repeat {
	REPEAT_NO,
	REPEAT_LOOP,
	REPEAT_BOUNCE,
};

/* From 0 at a `progress` of 0 to 1 at 1. A spring passes 1 on its way. */
double ease_at(enum ease ease, double progress);

/* What the keys of one section share. */
struct motion_section {
	struct formula_list formulas;
	int ease;   /* enum ease */
	int repeat; /* enum repeat */
	int column; /* while the file is read: where the value that is being parsed starts */
};

/* Of a struct motion_section. `let` must be parsed before the section's other keys. */
extern const struct key_group motion_keys[];

/* A number, or that many times a formula. */
struct term {
	double number;
	int formula; /* -1 for none */
};

struct keyframe {
	struct term seconds;
	struct term numbers[MOVING_MAX_NUMBERS];
};

struct moving {
	/* If there are no keyframes. The first is NaN if the key is unset. */
	float constant[MOVING_MAX_NUMBERS];
	int keyframe_count; /* formulas alone make one keyframe */
	const struct keyframe *keyframes;
	const struct motion_section *section;
	float min, max; /* what every number is held within */
	unsigned uses;  /* the variables that its formulas depend on */
};

/* Each stores a struct moving, and takes a constant as the type that it is named after does. */
extern const struct key_type key_moving_number;
extern const struct key_type key_moving_percentage;
extern const struct key_type key_moving_vector;
extern const struct key_type key_moving_scale;  /* a vector, or one number for all three */
extern const struct key_type key_moving_color;  /* red, green, blue and alpha, from 0 to 1 */
extern const struct key_type key_moving_offset; /* x and y in pixels, and then as fractions */

/* A formula without parentheses, which may use the point's coordinates. */
struct point_formula {
	const struct formula_list *list; /* NULL if the key is unset */
	int formula;
};

extern const struct key_type key_point_formula;

static inline bool moving_is_set(const struct moving *moving)
{
	return !isnan(moving->constant[0]);
}

static inline bool moving_moves(const struct moving *moving)
{
	return moving->keyframe_count > 1 || moving->uses & FORMULA_USES_T;
}

/* A time, and the values that the formulas of the last section asked about have then. */
struct instant {
	struct formula_inputs inputs;
	const struct motion_section *evaluated;
	double values[FORMULA_MAX_OPERATIONS];
};

/* For the only copy of something. A `duration_ns` of 0 means that it has no end. */
struct formula_inputs formula_inputs_at(int64_t time_ns, int64_t duration_ns);

static inline void instant_init(struct instant *instant, struct formula_inputs inputs)
{
	instant->inputs = inputs;
	instant->evaluated = NULL;
}

struct moving_value {
	double numbers[MOVING_MAX_NUMBERS];
};

/* If the key is set, the numbers are finite and within its limits. */
struct moving_value moving_at(const struct moving *moving, struct instant *instant);

static inline float moving_number(const struct moving *moving, struct instant *instant)
{
	return (float)moving_at(moving, instant).numbers[0];
}

/* ARGB, not premultiplied. */
uint32_t moving_color(const struct moving *moving, struct instant *instant);

/* How long its value stays as it is: 0 to TIME_NEVER. */
int64_t moving_still_ns(const struct moving *moving, struct instant *instant);

/* The time of its last keyframe; 0 if it has none. */
double moving_end_seconds(const struct moving *moving, struct instant *instant);
