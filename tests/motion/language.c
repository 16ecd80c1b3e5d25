/* The formula language, one value at a time and in lanes, against the same sums written in C. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "motion/formula_lanes.h"
#include "support/test.h"

#define POINTS 150
#define DAY_400_SECONDS (400 * 86400 + 0.37)

struct parsed {
	struct arena arena;
	struct formula_list list;
	struct error error;
	int formula;
};

static void parse(struct parsed *parsed, const char *text)
{
	*parsed = (struct parsed){.list.variables = FORMULA_USES_TIMES | FORMULA_USES_POINT};
	parsed->formula = formula_parse(&parsed->list, (struct formula_text){text, 1}, &parsed->arena,
	                                &parsed->error);
}

static double value_of(const char *text, double t)
{
	struct parsed parsed;
	parse(&parsed, text);
	require_that(parsed.formula >= 0, "%s: %s", text, parsed.error.message);
	double values[FORMULA_MAX_OPERATIONS];
	formula_evaluate(&parsed.list, &(struct formula_inputs){t, 8}, values);
	arena_finish(&parsed.arena);
	return values[parsed.formula];
}

static void run_row(const char *text, double t, const float *x, float y, int count, float *results)
{
	struct parsed parsed;
	parse(&parsed, text);
	require_that(parsed.formula >= 0, "%s: %s", text, parsed.error.message);
	static struct formula_plan plan;
	formula_plan(&plan, &parsed.list, &(struct formula_inputs){t, 8});
	struct lane_output output = {plan.values[parsed.formula], -1e6f, 1e6f};
	output.results = results;
	formula_run(&plan, x, y, count, &output, 1);
	arena_finish(&parsed.arena);
}

static void operators_bind_as_in_mathematics(void **state UNUSED)
{
	static const struct {
		const char *text;
		double value;
	} cases[] = {
		{"1 + 2 * 3", 7},
		{"8 - 3 - 2", 3},
		{"8 / 4 / 2", 1},
		{"-2^2", -4},
		{"2^3^2", 512},
		{"2^-1", 0.5},
		{"(-2)^3", -8},
		{"-7 % 3", 2},
		{"2 * -t", -6},
		{"1 + 1 < 3", 1},
		{"(2 <= 2) + (2 >= 3) + (2 > 1) + (2 == 2) + (2 != 2) + (2 < 2)", 3},
		{"1e2+.5-1.", 99.5},
		{"SIN( PI/2 )\t* duration", 8},
		{"1 / 0 + sqrt(-1) + log(0) + (-2)^0.5 + 0^-1", 0},
		{"smoothstep(4, 2, t) + clamp(t, 0, 1) + mix(10, 20, 0.25)", 14},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++)
		require_that(fabs(value_of(cases[i].text, 3) - cases[i].value) < 1e-12, "%s is %g",
		             cases[i].text, value_of(cases[i].text, 3));
}

static double fract(double value)
{
	return value - floor(value);
}

static double smooth(double from, double to, double value)
{
	double share = fmin(fmax((value - from) / (to - from), 0), 1);
	return share * share * (3 - 2 * share);
}

// clang-format off
#define SUMS(ROW) \
	ROW(wave, "0.3 * sin(9 * x + 4 * y + 3 * t) + cos(t / 7 - 5 * r)", \
	    0.3 * sin(9 * x + 4 * y + 3 * t) + cos(t / 7 - 5 * hypot(x, y))) \
	ROW(turn, "x * cos(t) - y * sin(t)", x * cos(t) - y * sin(t)) \
	ROW(slide, "sin(2 * pi * fract((x + t) * 3.3 - y))", sin(2 * M_PI * ((x + t) * 3.3 - y))) \
	ROW(rest, "abs((x * 4 + t) % 3 - 1.5)", fabs(3 * fract((x * 4 + t) / 3) - 1.5)) \
	ROW(third, "sin((x + t) / 3)", sin((x + t) / 3)) \
	ROW(blend, "sin(mix(x + t, 2 * y + t, x * x))", sin(x + t + (2 * y - x) * x * x)) \
	ROW(angle, "a + atan2(x, 0.3)", atan2(y, x) + atan2(x, 0.3)) \
	ROW(tangent, "tan(x) / (2 + y)", tan(x) / (2 + y)) \
	ROW(growth, "exp(2 * x - y) + log(r + 0.01)", exp(2 * x - y) + log(hypot(x, y) + 0.01)) \
	ROW(powers, "r^1.7 + x^5 + 2^y + (x - 2)^-3", \
	    pow(hypot(x, y), 1.7) + pow(x, 5) + pow(2, y) + pow(x - 2, -3)) \
	ROW(limits, "min(x, y) + max(x, 0.2) + clamp(3 * y, -1, x + 2)", \
	    fmin(x, y) + fmax(x, 0.2) + fmin(fmax(3 * y, -1), x + 2)) \
	ROW(fold, "sin(abs(3 * x - t)) + cos(min(x + t, t))", sin(fabs(3 * x - t)) + cos(fmin(x + t, t))) \
	ROW(opening, "smoothstep(0, 1, t - x) + min(y, 1e9) + max(x, -t)", \
	    smooth(0, 1, t - x) + y + fmax(x, -t)) \
	ROW(steep, "min(max(1e6 * (x + 2e-2), 0.3), 0.7)", x < -2e-2 ? 0.3 : 0.7) \
	ROW(edge, "smoothstep(0.6, 0.1, r)", smooth(0.6, 0.1, hypot(x, y))) \
	ROW(sides, "(x + t < y + t) + 2 * (x >= 0.25)", (x < y) + 2 * (x >= 0.25)) \
	ROW(cells, "(floor(x * 64) + floor(t)) % 41", fmod(floor(x * 64) + floor(t) + 82, 41))
// clang-format on

#define DEFINE(name, text, sum)                                           \
	static double name(double x UNUSED, double y UNUSED, double t UNUSED) \
	{                                                                     \
		return sum;                                                       \
	}
#define LIST(name, text, sum) {text, name},

SUMS(DEFINE)

static void lanes_agree_with_double_precision_on_any_day(void **state UNUSED)
{
	static const struct {
		const char *text;
		double (*sum)(double x, double y, double t);
	} cases[] = {SUMS(LIST)};
	struct random random = {17};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		for (int round = 0; round < 20; round++) {
			double t = (round % 2) * DAY_400_SECONDS + random_between(&random, 0, 100);
			float x[POINTS], y = random_between(&random, -0.5f, 0.5f), results[POINTS];
			for (int k = 0; k < POINTS; k++)
				x[k] = random_between(&random, -0.9f, 0.9f);
			run_row(cases[i].text, t, x, y, POINTS, results);
			for (int k = 0; k < POINTS; k++)
				require_that(fabs(results[k] - cases[i].sum(x[k], y, t)) < 5e-5,
				             "%s is %.7g, not %.7g, at %g %g and %.2f s", cases[i].text, results[k],
				             cases[i].sum(x[k], y, t), x[k], y, t);
		}
	}
}

static void singular_points_give_numbers(void **state UNUSED)
{
	static const struct {
		const char *text;
		float value;
	} cases[] = {
		{"1 / r", 0},
		{"x / 0", 0},
		{"a", 0},
		{"log(x)", 0},
		{"sqrt(x - 1)", 0},
		{"x^(y - 1)", 0},
		{"x^y", 1},
		{"(x - 2)^(y + 0.5)", 0},
		{"exp(999 + x) * exp(998 + y)", 1e6f},
		{"exp(999) - exp(999) + x", 0},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		float result;
		run_row(cases[i].text, 0, &(float){0}, 0, 1, &result);
		require_that(result == cases[i].value, "%s is %g", cases[i].text, result);
	}
}

static void noise_is_smooth_and_spread_and_the_same_in_lanes(void **state UNUSED)
{
	float x[POINTS], results[POINTS], least = 0, most = 0;
	for (int k = 0; k < POINTS; k++)
		x[k] = (float)k / 64;
	for (int row = 0; row < 40; row++) {
		double t = DAY_400_SECONDS + row;
		run_row("noise(x + t, y, t / 3)", t, x, (float)row, POINTS, results);
		for (int k = 1; k < POINTS; k++) {
			require(fabsf(results[k] - results[k - 1]) < 0.06f);
			least = fminf(least, results[k]);
			most = fmaxf(most, results[k]);
		}
		char alone[64];
		snprintf(alone, sizeof(alone), "noise(2 + t, %d, t / 3)", row);
		require(fabs(results[128] - value_of(alone, t)) < 1e-4);
	}
	require(least >= -1 && least < -0.6f && most > 0.6f && most <= 1);

	double sum = 0;
	for (int i = 0; i < 400; i++)
		sum += value_of("random(t)", i);
	require(fabs(sum / 400 - 0.5) < 0.05);
	run_row("random(x + t, 2)", 7, x, 0, POINTS, results);
	require(results[0] == results[63] && results[64] == (float)value_of("random(8, 2)", 0));
}

static void mistakes_name_their_column_and_cause(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"x + sinn(t)", "column 5: unknown function 'sinn'; did you mean 'sin'?"},
		{"2 * durtion", "column 5: unknown name 'durtion'; did you mean 'duration'?"},
		{"q", "column 1: unknown name 'q'"},
		{"1 + i", "column 5: 'i' has a meaning only in an [object]"},
		{"2x", "column 2: expected an operator such as '*', not 'x'"},
		{"sin(x", "column 6: ')' is missing at the end"},
		{"x)", "column 2: this ')' closes nothing"},
		{"x *", "column 4: a number, a name or '(' is missing at the end"},
		{"x ** 2", "column 3: a power is written with '^', not '**'"},
		{"0,5 * x", "column 2: write decimals with a point, not a comma"},
		{"2 × x", "column 3: expected an operator such as '*', not '×'"},
		{"1 + mix(x, y)", "column 5: 'mix' takes 3 values, not 2"},
		{"sin x", "column 1: 'sin' is a function: write sin(...)"},
		{"0 < x < 1", "column 7: comparisons do not chain: write (a < b) * (b < c)"},
		{"1e999", "column 1: the number is too large"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct parsed parsed;
		parse(&parsed, cases[i][0]);
		require(parsed.formula < 0);
		assert_string_equal(parsed.error.message, cases[i][1]);
		arena_finish(&parsed.arena);
	}
}

static void size_and_depth_have_limits(void **state UNUSED)
{
	static char text[65536];
	static const char *const pieces[][2] = {
		{"(", "nested more than"}, {"-", "nested more than"}, {"x+", "more than 500 operations"}};
	for (size_t i = 0; i < LENGTH_OF(pieces); i++) {
		for (size_t k = 0; k + 1 < sizeof(text); k++)
			text[k] = pieces[i][0][k % strlen(pieces[i][0])];
		struct parsed parsed;
		parse(&parsed, text);
		require(parsed.formula < 0 && strstr(parsed.error.message, pieces[i][1]));
		arena_finish(&parsed.arena);
	}

	/* The longest that fits has a step for nearly every operation. */
	char *end = text;
	for (int i = 0; i < FORMULA_MAX_OPERATIONS - 1; i++)
		end = stpcpy(end, i ? "*x" : "x");
	float result;
	run_row(text, 0, &(float){-1}, 0, 1, &result);
	require(result == -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operators_bind_as_in_mathematics),
		cmocka_unit_test(lanes_agree_with_double_precision_on_any_day),
		cmocka_unit_test(singular_points_give_numbers),
		cmocka_unit_test(noise_is_smooth_and_spread_and_the_same_in_lanes),
		cmocka_unit_test(mistakes_name_their_column_and_cause),
		cmocka_unit_test(size_and_depth_have_limits),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
