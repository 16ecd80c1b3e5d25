#pragma once

/*
 * The formula language. All the formulas of a section make one list of operations, in which each
 * follows its operands and none stands twice; a formula is the index of its last operation.
 */

#include "base/arena.h"

#define FORMULA_MAX_OPERATIONS 500
#define FORMULA_MAX_NAMES 100
#define FORMULA_MAX_DEPTH 40

enum formula_code {
	/* The variables come first, so that a code is also a bit in a set of them. */
	FORMULA_T,
	FORMULA_DURATION,
	FORMULA_I,
	FORMULA_N,
	FORMULA_X,
	FORMULA_Y,

	/* The parser writes the language's other functions in terms of these. */
	FORMULA_NUMBER,
	FORMULA_ADD,
	FORMULA_SUBTRACT,
	FORMULA_MULTIPLY,
	FORMULA_DIVIDE,
	FORMULA_POWER,
	FORMULA_LESS,
	FORMULA_EQUAL,
	FORMULA_MIN,
	FORMULA_MAX,
	FORMULA_FLOOR,
	FORMULA_SQRT,
	FORMULA_SIN,
	FORMULA_ATAN2,
	FORMULA_EXP,
	FORMULA_LOG,
	FORMULA_NOISE,
	FORMULA_RANDOM,
};

enum {
	FORMULA_USES_T = 1 << FORMULA_T,
	FORMULA_USES_TIMES = FORMULA_USES_T | 1 << FORMULA_DURATION,
	FORMULA_USES_COPY = 1 << FORMULA_I | 1 << FORMULA_N,
	FORMULA_USES_POINT = 1 << FORMULA_X | 1 << FORMULA_Y,
};

struct formula_operation {
	uint8_t code;         /* enum formula_code */
	uint8_t uses;         /* the variables that its value depends on */
	bool singular;        /* it comes of a point's angle, or of a division by where a point is */
	uint16_t operands[3]; /* those that it does not need repeat the first */
	double number;
};

/* Zero, but for `variables`, is empty. */
struct formula_list {
	unsigned variables; /* those that have a meaning here */
	int count, capacity;
	struct formula_operation *operations;
	const struct formula_name *names;
};

/* What is being parsed. `start` stands in column `column` of its line. */
struct formula_text {
	const char *start;
	int column;
};

/*
 * These add to the list, and name the column of a mistake. `formula_parse` takes all that is left
 * of the text; `formula_scan` takes a formula in parentheses, and steps past it. Both return the
 * formula, or -1.
 */
int formula_parse(struct formula_list *list, struct formula_text text, struct arena *arena,
                  struct error *error);
int formula_scan(struct formula_list *list, struct formula_text text, const char **at,
                 struct arena *arena, struct error *error);
/* The text is `name = formula`. */
bool formula_define(struct formula_list *list, struct formula_text text, struct arena *arena,
                    struct error *error);

struct formula_inputs {
	double t, duration;
	int i, n;
	uint32_t seed; /* of `noise` and `random` */
};

/* One operation, on the values of its operands. A point is taken to lie at the centre. */
double formula_operate(const struct formula_operation *operation, const double operands[3],
                       const struct formula_inputs *inputs);

/* Gives each of the list's operations its value, which may be infinite or no number. */
void formula_evaluate(const struct formula_list *list, const struct formula_inputs *inputs,
                      double *values);
