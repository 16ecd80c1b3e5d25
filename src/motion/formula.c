/* Formulas one value at a time, in double precision. */

#include "motion/formula.h"

#include "motion/formula_noise.h"

static struct lattice_point lattice_point_of(double value)
{
	double whole = floor(value);
	return (struct lattice_point){lattice_cell(whole), clamp_float((float)(value - whole), 0, 1)};
}

static double power(double base, double exponent)
{
	if (base == 0)
		return exponent == 0;
	return base < 0 && exponent != floor(exponent) ? 0 : pow(base, exponent);
}

double formula_operate(const struct formula_operation *operation, const double operands[3],
                       const struct formula_inputs *inputs)
{
	double a = operands[0], b = operands[1], c = operands[2];
	switch ((enum formula_code)operation->code) {
	case FORMULA_T:
		return inputs->t;
	case FORMULA_DURATION:
		return inputs->duration;
	case FORMULA_I:
		return inputs->i;
	case FORMULA_N:
		return inputs->n;
	case FORMULA_X:
	case FORMULA_Y:
		return 0;
	case FORMULA_NUMBER:
		return operation->number;
	case FORMULA_ADD:
		return a + b;
	case FORMULA_SUBTRACT:
		return a - b;
	case FORMULA_MULTIPLY:
		return a * b;
	case FORMULA_DIVIDE:
		return b == 0 ? 0 : a / b;
	case FORMULA_POWER:
		return power(a, b);
	case FORMULA_LESS:
		return a < b;
	case FORMULA_EQUAL:
		return a == b;
	case FORMULA_MIN:
		return a < b ? a : b;
	case FORMULA_MAX:
		return a > b ? a : b;
	case FORMULA_FLOOR:
		return floor(a);
	case FORMULA_SQRT:
		return a > 0 ? sqrt(a) : 0;
	case FORMULA_SIN:
		return sin(a);
	case FORMULA_ATAN2:
		/* Adding zero takes the sign from a negative zero. */
		return atan2(a + 0.0, b + 0.0);
	case FORMULA_EXP:
		return exp(a);
	case FORMULA_LOG:
		return a > 0 ? log(a) : 0;
	case FORMULA_NOISE:
		return formula_noise(lattice_point_of(a), lattice_point_of(b), lattice_point_of(c),
		                     inputs->seed);
	case FORMULA_RANDOM:
		return formula_random(lattice_cell(floor(a)), lattice_cell(floor(b)),
		                      lattice_cell(floor(c)), inputs->seed);
	}
	return 0;
}

void formula_evaluate(const struct formula_list *list, const struct formula_inputs *inputs,
                      double *values)
{
	for (int i = 0; i < list->count; i++) {
		const struct formula_operation *operation = &list->operations[i];
		double operands[3] = {0};
		for (int k = 0; k < 3 && operation->code > FORMULA_NUMBER; k++)
			operands[k] = values[operation->operands[k]];
		values[i] = formula_operate(operation, operands, inputs);
	}
}
