#pragma once

/*
 * Formulas for rows of points, in vector lanes of single precision.
 *
 * Every value is kept as `scale` times a row of floats, plus `offset`. The scale and the offset
 * depend on the moment alone, and are worked out in double precision when the plan is made. So time
 * never meets a float before a sine or a floor has dropped its whole turns, which keeps day 400
 * exact; and most additions and multiplications cost the lanes nothing.
 */

#include "motion/moving.h"

struct lane_value {
	int row; /* -1 if all points have the same value */
	double scale, offset;
};

struct formula_plan {
	uint32_t seed;
	int step_count;
	struct lane_step {
		enum formula_code code;
		int row;
		struct lane_operand {
			int row;
			float scale, offset;
			uint32_t cells; /* whole units taken out of the offset, for `noise` and `random` */
		} operands[3];
	} steps[FORMULA_MAX_OPERATIONS];
	struct lane_value values[FORMULA_MAX_OPERATIONS]; /* of each formula */
};

/* The coordinates themselves. */
#define LANE_X ((struct lane_value){0, 1, 0})
#define LANE_Y ((struct lane_value){1, 1, 0})

static inline struct lane_value lane_constant(double value)
{
	return (struct lane_value){-1, 0, value};
}

/* `value` * `scale` + `offset`. */
static inline struct lane_value lane_scaled(struct lane_value value, double scale, double offset)
{
	return (struct lane_value){value.row, value.scale * scale, value.offset * scale + offset};
}

/* `list` may be NULL for none. */
void formula_plan(struct formula_plan *plan, const struct formula_list *list,
                  const struct formula_inputs *inputs);

static inline struct lane_value formula_planned(const struct formula_plan *plan,
                                                struct point_formula key,
                                                struct lane_value if_unset)
{
	return key.list ? plan->values[key.formula] : if_unset;
}

struct lane_output {
	struct lane_value value;
	float low, high; /* it is held within these; what is no number counts as 0 */
	float *results;
};

/* Fills in `count` results of each output. A result does not depend on the other points. */
void formula_run(const struct formula_plan *plan, const float *x, float y, int count,
                 const struct lane_output *outputs, int output_count);
