#include "motion/formula_lanes.h"

#include <string.h>

#include "base/cpu.h"
#include "motion/formula_noise.h"

/* Points at a time: enough to hide the choice of each step, and few enough to stay in cache. */
#define LANES 64
#define FIRST_STEP_ROW 2
#define MAX_ROWS (FIRST_STEP_ROW + FORMULA_MAX_OPERATIONS)

static bool varies(struct lane_value value)
{
	return value.row >= 0;
}

static struct lane_operand operand_of(struct lane_value value)
{
	return (struct lane_operand){max_int(value.row, 0), (float)value.scale, (float)value.offset};
}

/* The same, with whole units moved out of its offset. */
static struct lane_operand operand_in_cells(struct lane_value value)
{
	double whole = floor(value.offset);
	struct lane_operand operand = operand_of(lane_scaled(value, 1, -whole));
	operand.cells = lattice_cell(whole);
	return operand;
}

static struct lane_value add_step(struct formula_plan *plan, enum formula_code code,
                                  struct lane_operand a, struct lane_operand b,
                                  struct lane_operand c)
{
	int row = FIRST_STEP_ROW + plan->step_count;
	plan->steps[plan->step_count++] = (struct lane_step){code, row, {a, b, c}};
	return (struct lane_value){row, 1, 0};
}

static struct lane_value plan_plain(struct formula_plan *plan, enum formula_code code,
                                    struct lane_value a, struct lane_value b)
{
	return add_step(plan, code, operand_of(a), operand_of(b), operand_of(a));
}

static struct lane_value plan_sum(struct formula_plan *plan, struct lane_value a,
                                  struct lane_value b)
{
	double offset = a.offset + b.offset;
	if (!varies(a) || !varies(b) || a.row == b.row)
		return (struct lane_value){max_int(a.row, b.row), a.scale + b.scale, offset};
	a.offset = b.offset = 0;
	return lane_scaled(plan_plain(plan, FORMULA_ADD, a, b), 1, offset);
}

/* A true division even by a constant: 41 times a 41st is less than 1, and its floor is 0. */
static struct lane_value plan_quotient(struct formula_plan *plan, struct lane_value a,
                                       struct lane_value b)
{
	double whole = varies(b) || b.offset == 0 ? 0 : trunc(a.offset / b.offset);
	a.offset -= whole * b.offset;
	return lane_scaled(plan_plain(plan, FORMULA_DIVIDE, a, b), 1, whole);
}

/* The winning offset stays out of the floats if it dwarfs what varies, as one that grows does. */
static struct lane_value plan_extreme(struct formula_plan *plan, enum formula_code code,
                                      struct lane_value a, struct lane_value b)
{
	double whole = trunc(code == FORMULA_MIN ? fmin(a.offset, b.offset) : fmax(a.offset, b.offset));
	if (!isfinite(whole) || fabs(whole) < 16 * (fabs(a.scale) + fabs(b.scale)))
		whole = 0;
	return lane_scaled(plan_plain(plan, code, lane_scaled(a, 1, -whole), lane_scaled(b, 1, -whole)),
	                   1, whole);
}

/* At least one of the operands varies. */
static struct lane_value plan_operation(struct formula_plan *plan, enum formula_code code,
                                        struct lane_value a, struct lane_value b,
                                        struct lane_value c)
{
	switch (code) {
	case FORMULA_ADD:
		return plan_sum(plan, a, b);
	case FORMULA_SUBTRACT:
		return plan_sum(plan, a, lane_scaled(b, -1, 0));
	case FORMULA_MULTIPLY:
		if (varies(a) && varies(b))
			return plan_plain(plan, code, a, b);
		return varies(a) ? lane_scaled(a, b.offset, 0) : lane_scaled(b, a.offset, 0);
	case FORMULA_DIVIDE:
		return plan_quotient(plan, a, b);
	case FORMULA_LESS:
	case FORMULA_EQUAL:
		return plan_plain(plan, code, lane_scaled(a, 1, -b.offset), lane_scaled(b, 1, -b.offset));
	case FORMULA_MIN:
	case FORMULA_MAX:
		return plan_extreme(plan, code, a, b);
	case FORMULA_FLOOR:
		return lane_scaled(plan_plain(plan, code, lane_scaled(a, 1, -floor(a.offset)), a), 1,
		                   floor(a.offset));
	case FORMULA_SIN:
		a = lane_scaled(a, 0.5 / M_PI, 0);
		return plan_plain(plan, code, lane_scaled(a, 1, -round(a.offset)), a);
	case FORMULA_NOISE:
	case FORMULA_RANDOM:
		return add_step(plan, code, operand_in_cells(a), operand_in_cells(b), operand_in_cells(c));
	default:
		return plan_plain(plan, code, a, b);
	}
}

void formula_plan(struct formula_plan *plan, const struct formula_list *list,
                  const struct formula_inputs *inputs)
{
	plan->seed = inputs->seed;
	plan->step_count = 0;
	for (int i = 0; list && i < list->count; i++) {
		const struct formula_operation *operation = &list->operations[i];
		struct lane_value of[3] = {lane_constant(0), lane_constant(0), lane_constant(0)};
		for (int k = 0; k < 3 && operation->code > FORMULA_NUMBER; k++)
			of[k] = plan->values[operation->operands[k]];

		if (operation->code == FORMULA_X || operation->code == FORMULA_Y)
			plan->values[i] = operation->code == FORMULA_X ? LANE_X : LANE_Y;
		else if (varies(of[0]) || varies(of[1]) || varies(of[2]))
			plan->values[i] = plan_operation(plan, operation->code, of[0], of[1], of[2]);
		else
			plan->values[i] = lane_constant(formula_operate(
				operation, (double[]){of[0].offset, of[1].offset, of[2].offset}, inputs));
	}
}

/* What follows has no branches, so that it vectorises, and gives the same bits everywhere. */

static ALWAYS_INLINE float float_from_bits(int32_t bits)
{
	float value;
	memcpy(&value, &bits, sizeof(value));
	return value;
}

static ALWAYS_INLINE float floor_lane(float value)
{
	float whole = copysignf((fabsf(value) + 0x1p23f) - 0x1p23f, value);
	whole -= whole > value ? 1.f : 0.f;
	return fabsf(value) < 0x1p23f ? whole : value;
}

static ALWAYS_INLINE float exp_lane(float value)
{
	float doublings = clamp_float(value * 1.44269504f, -126, 127);
	float whole = round_to_whole(doublings), x = (doublings - whole) * 0.693147181f;
	float series =
		1 + x * (1 + x * (1 / 2.f +
	                      x * (1 / 6.f + x * (1 / 24.f + x * (1 / 120.f + x * (1 / 720.f))))));
	return series * float_from_bits(((int32_t)whole + 127) << 23);
}

static ALWAYS_INLINE float log_lane(float value)
{
	float held = clamp_float(value, 0x1p-126f, 0x1p127f);
	int32_t bits;
	memcpy(&bits, &held, sizeof(bits));
	/* What is left lies within a factor of the root of 2 from 1. */
	int32_t doublings = (bits - 0x3f3504f3) >> 23;
	float rest = float_from_bits(bits - doublings * (1 << 23));
	float x = (rest - 1) / (rest + 1), x2 = x * x;
	float series = 2 * x * (1 + x2 * (1 / 3.f + x2 * (1 / 5.f + x2 * (1 / 7.f))));
	return value > 0 ? (float)doublings * 0.693147181f + series : 0;
}

static ALWAYS_INLINE float power_lane(float base, float exponent)
{
	float size = exp_lane(exponent * log_lane(fabsf(base)));
	float odd = exponent - 2 * floor_lane(0.5f * exponent);
	float of_negative = (odd == 0 ? size : 0) - (odd == 1 ? size : 0);
	float of_zero = exponent == 0 ? 1.f : 0.f;
	return base > 0 ? size : base < 0 ? of_negative : of_zero;
}

static ALWAYS_INLINE float atan2_lane(float y, float x)
{
	float angle = TAU * unsigned_angle(x, y);
	angle = y < 0 ? -angle : angle;
	return fabsf(x) + fabsf(y) > 0 ? angle : 0;
}

static ALWAYS_INLINE struct lattice_point lattice_lane(float value, uint32_t cells)
{
	float held = clamp_float(value, -0x1p22f, 0x1p22f), whole = floor_lane(held);
	return (struct lattice_point){(uint32_t)(int32_t)whole + cells, held - whole};
}

static ALWAYS_INLINE void run_step(const struct lane_step *step, uint32_t seed, float *restrict out,
                                   const float *restrict first, const float *restrict second,
                                   const float *restrict third)
{
	const struct lane_operand of_a = step->operands[0], of_b = step->operands[1],
							  of_c = step->operands[2];
#define EACH(result)                                           \
	for (int i = 0; i < LANES; i++) {                          \
		float a = first[i] * of_a.scale + of_a.offset;         \
		UNUSED float b = second[i] * of_b.scale + of_b.offset; \
		UNUSED float c = third[i] * of_c.scale + of_c.offset;  \
		out[i] = (result);                                     \
	}                                                          \
	break

	switch (step->code) {
	case FORMULA_ADD:
		EACH(a + b);
	case FORMULA_MULTIPLY:
		EACH(a * b);
	case FORMULA_DIVIDE:
		EACH(b == 0 ? 0 : a / b);
	case FORMULA_POWER:
		EACH(power_lane(a, b));
	case FORMULA_LESS:
		EACH(a < b ? 1.f : 0.f);
	case FORMULA_EQUAL:
		EACH(a == b ? 1.f : 0.f);
	case FORMULA_MIN:
		EACH(min_float(a, b));
	case FORMULA_MAX:
		EACH(max_float(a, b));
	case FORMULA_FLOOR:
		EACH(floor_lane(a));
	case FORMULA_SQRT:
		EACH(sqrtf(max_float(a, 0)));
	case FORMULA_SIN:
		EACH(sin_turns(clamp_float(a, -0x1p21f, 0x1p21f)));
	case FORMULA_ATAN2:
		EACH(atan2_lane(a, b));
	case FORMULA_EXP:
		EACH(exp_lane(a));
	case FORMULA_LOG:
		EACH(log_lane(a));
	case FORMULA_NOISE:
		EACH(formula_noise(lattice_lane(a, of_a.cells), lattice_lane(b, of_b.cells),
		                   lattice_lane(c, of_c.cells), seed));
	case FORMULA_RANDOM:
		EACH(formula_random(lattice_lane(a, of_a.cells).cell, lattice_lane(b, of_b.cells).cell,
		                    lattice_lane(c, of_c.cells).cell, seed));
	default:
		break;
	}
#undef EACH
}

static ALWAYS_INLINE void store(const struct lane_output *output, float *restrict results,
                                const float *restrict row, int count)
{
	struct lane_operand operand = operand_of(output->value);
	float low = output->low, high = output->high;
	for (int i = 0; i < count; i++) {
		float value = row[i] * operand.scale + operand.offset;
		results[i] = clamp_float(isnan(value) ? 0 : value, low, high);
	}
}

WIDEST_VECTORS
void formula_run(const struct formula_plan *plan, const float *x, float y, int count,
                 const struct lane_output *outputs, int output_count)
{
	_Alignas(CACHE_LINE) float rows[MAX_ROWS][LANES];
	for (int i = 0; i < LANES; i++) {
		rows[LANE_X.row][i] = 0;
		rows[LANE_Y.row][i] = y;
	}
	for (int first = 0; first < count; first += LANES) {
		int width = min_int(LANES, count - first);
		memcpy(rows[LANE_X.row], x + first, width * sizeof(*x));
		for (const struct lane_step *step = plan->steps; step < plan->steps + plan->step_count;
		     step++)
			run_step(step, plan->seed, rows[step->row], rows[step->operands[0].row],
			         rows[step->operands[1].row], rows[step->operands[2].row]);
		for (const struct lane_output *output = outputs; output < outputs + output_count; output++)
			store(output, output->results + first, rows[max_int(output->value.row, 0)], width);
	}
}
