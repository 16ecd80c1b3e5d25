/* Any text is refused with a cause, or gives values within their limits at any time and point. */

#include <string.h>

#include "fuzz.h"
#include "motion/formula_lanes.h"
#include "motion/moving.h"

struct reading {
	struct key_context context;
	struct motion_section section;
};

static bool give_section(struct key_context *context, const char *word UNUSED,
                         const char *name UNUSED, const void **target, struct error *error UNUSED)
{
	*target = &CONTAINER_OF(context, struct reading, context)->section;
	return true;
}

static void check_moving(const struct moving *moving, double t)
{
	struct instant instant;
	instant_init(&instant, (struct formula_inputs){t, 10, 1, 3});
	struct moving_value value = moving_at(moving, &instant);
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++)
		insist(fabs(value.numbers[k]) <= 1e12);
	insist(moving_still_ns(moving, &instant) >= 0);
}

static void check_lanes(struct point_formula point, double t)
{
	static struct formula_plan plan;
	static const float x[] = {0, -0.9f, 1e-30f, 0.5f};
	float results[LENGTH_OF(x)], alone;
	formula_plan(&plan, point.list, &(struct formula_inputs){t, 10});
	struct lane_output output = {plan.values[point.formula], -2, 2, results};
	formula_run(&plan, x, 0, LENGTH_OF(x), &output, 1);
	for (size_t i = 0; i < LENGTH_OF(x); i++)
		insist(fabsf(results[i]) <= 2);
	output.results = &alone;
	formula_run(&plan, x + 1, 0, 1, &output, 1);
	insist(alone == results[1]);
}

/* The first byte of each line says what kind of value the rest is. */
static void read_line(struct reading *reading, const char *line)
{
	const struct key_type *types[] = {
		&key_point_formula, motion_keys->keys->type, &key_moving_number, &key_moving_percentage,
		&key_moving_vector, &key_moving_scale,       &key_moving_color,  &key_moving_offset,
	};
	const struct key_type *type = types[(uint8_t)line[0] % LENGTH_OF(types)];
	union {
		struct point_formula point;
		struct moving moving;
	} value;
	struct error error = {""};
	if (!type->parse(&(struct key){"key"}, line + 1, &reading->context, &value, &error)) {
		insist(*error.message);
		return;
	}
	static const double times[] = {0, 1.5, 3.5e7};
	for (size_t i = 0; i < LENGTH_OF(times) && !type->repeats; i++) {
		if (type == &key_point_formula)
			check_lanes(value.point, times[i]);
		else
			check_moving(&value.moving, times[i]);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = {0};
	struct error error;
	struct reading reading = {
		{&arena, .link = give_section},
		{.formulas.variables = ~0u, .ease = (int)(size % 5), .repeat = (int)(size % 3)},
	};
	char *text = arena_copy_text(&arena, (const char *)data, size, &error);
	for (char *line; (line = strsep(&text, "\n"));) {
		if (*line)
			read_line(&reading, line);
	}
	arena_finish(&arena);
	return 0;
}
