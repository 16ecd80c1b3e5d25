/* Keys that move, as a file gives them. */

#include <stdio.h>
#include <string.h>

#include "scenes/models/config.h"
#include "show/show.h"
#include "support/test.h"

static struct show *show;
static struct error error;

static int drop_show(void **state UNUSED)
{
	show_unref(show);
	show = NULL;
	return 0;
}

/* The lines start on line 5. */
static const struct object_config *read_object(const char *lines)
{
	char text[4096];
	snprintf(text, sizeof(text), "[slide s]\nobjects = o\n[object o]\nmodel = cube\n%s\n", lines);
	drop_show(NULL);
	show = show_parse(text, strlen(text), "f", "/", NULL, &error);
	if (!show)
		return NULL;
	return ((const struct scene3d_config *)show->slides.items[0]->source.config)->objects.items[0];
}

static const struct moving *position(const char *lines)
{
	const struct object_config *object = read_object(lines);
	require_ok(object, error);
	return &object->position;
}

static struct instant *instant_at(double seconds)
{
	static struct instant instant;
	instant_init(&instant, (struct formula_inputs){.t = seconds, .duration = 10, .i = 2, .n = 5});
	return &instant;
}

static double axis_at(const struct moving *moving, int axis, double seconds)
{
	return moving_at(moving, instant_at(seconds)).numbers[axis];
}

static void values_are_as_worked_out_by_hand(void **state UNUSED)
{
#define STEP "position = 1s: 0 0 0, 3s: 8 0 0\n"
	static const struct {
		const char *lines;
		double seconds, x;
	} cases[] = {
		{STEP, 0, 0},
		{STEP, 1.5, 1.25},
		{STEP, 99, 8},
		{STEP "ease = linear", 1.5, 2},
		{STEP "ease = in", 2, 1},
		{STEP "ease = out", 2, 7},
		{STEP "ease = spring", 3, 8},
		{STEP "ease = linear\nrepeat = loop", 0.5, 0},
		{STEP "ease = linear\nrepeat = loop", 400 * 86400 + 1.5, 2},
		{STEP "ease = linear\nrepeat = bounce", 3.5, 6},
		{"position = 0: 0, 0, 0, 500ms: 4, 0, 0,", 0.25, 2},
		{"position = 0s: 1 0 0, 2s: 1 0 0, 2s: 5 0 0", 2, 5},
		{"position = (2 * t) 0 (1)", 3, 6},
		{"position = (i / n), 1, (mix(1, 2, t))", 3, 0.4},
		{"position = (far) 0 0\nlet = near = t + 1\nlet = far = near^2", 3, 16},
		{"let = a = 2\nlet = r = a * pi\nposition = (cos(r)) 0 0", 0, 1},
		{"position = (i)s: 0 0 0, (duration)s: (t) 0 0\nease = linear", 6, 3},
		{"position = (1 / 0 + exp(999) - exp(999)) 0 0", 0, 0},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		double x = axis_at(position(cases[i].lines), 0, cases[i].seconds);
		require_that(fabs(x - cases[i].x) < 1e-6, "%s gives %g", cases[i].lines, x);
	}
	require(axis_at(position(STEP "ease = spring"), 0, 1.5) > 8.5);

	const struct object_config *object =
		read_object("color = 0s: #ff000000, 2s: blue\nscale = (t)");
	require(moving_color(&object->surface.moving_color, instant_at(1)) == 0x80800080);
	require(axis_at(&object->scale, 2, 3) == 3);
	object = read_object("color = (t) 0.2 (-t)\nopacity = (20 * t)%");
	require(moving_color(&object->surface.moving_color, instant_at(3)) == 0xffff3300);
	require(fabs(axis_at(&object->opacity, 0, 3) - 0.6) < 1e-9 &&
	        axis_at(&object->opacity, 0, 9) == 1);
}

static double speed_between(const struct moving *moving, double from, double to)
{
	return hypot(axis_at(moving, 0, to) - axis_at(moving, 0, from),
	             axis_at(moving, 1, to) - axis_at(moving, 1, from)) /
	       (to - from);
}

static void a_smooth_path_neither_stops_nor_jerks_nor_overshoots(void **state UNUSED)
{
	const struct moving *path = position("position = 0s: -3 0 0, 2s: 0 0 0, 5s: 0 1 0");
	require(axis_at(path, 0, 2) == 0 && axis_at(path, 1, 2) == 0);
	require(speed_between(path, 1.999, 2) > 0.3);
	require(fabs(speed_between(path, 1.999, 2) - speed_between(path, 2, 2.001)) < 0.01);
	require(speed_between(path, 0, 0.001) < 0.01 && speed_between(path, 4.999, 5) < 0.01);

	path = position("position = 0s: 0 0 0, 1s: 1 0 0, 2s: 0 1 0, 3s: 0 0 0\nrepeat = loop");
	require(speed_between(path, 2.999, 3.001) > 0.5);

	path = position("position = 0s: 0 0 0, 0.1s: 9 0 0, 3s: 10 0 0, 4s: 10 0 0, 5s: 2 0 0");
	for (int i = 0; i < 400; i++) {
		double x = axis_at(path, 0, i / 100.0), next = axis_at(path, 0, (i + 1) / 100.0);
		require(x <= next && next <= 10);
	}
}

static void a_value_stays_for_as_long_as_it_says(void **state UNUSED)
{
	static const char *const repeats[] = {"no", "loop", "bounce"};
	for (size_t i = 0; i < LENGTH_OF(repeats); i++) {
		char lines[200];
		snprintf(lines, sizeof(lines),
		         "position = 1s: 0 0 0, 2s: 1 0 0, 5s: 1 0 0, 6s: 3 0 0\nrepeat = %s", repeats[i]);
		const struct moving *path = position(lines);
		require(moving_still_ns(path, instant_at(2.5)) == 2500 * NS_PER_MS);
		for (int step = 0; step < 300; step++) {
			double now = step / 10.0 + 0.01;
			double still = fmin((double)moving_still_ns(path, instant_at(now)) / NS_PER_S, 99);
			require(fabs(axis_at(path, 0, now + still) - axis_at(path, 0, now)) < 1e-9);
		}
	}
	require(moving_still_ns(position(STEP), instant_at(3)) == TIME_NEVER);
	require(moving_still_ns(position("position = (i) 0 0"), instant_at(0)) == TIME_NEVER);
	require(moving_still_ns(position("position = (t) 0 0"), instant_at(0)) == 0);
}

static void mistakes_name_line_and_column(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"  position = 0 (sin(q)) 0", "f:5: position: column 21: unknown name 'q'"},
		{"position = \"(x) 0 0\"", "f:5: position: column 14: 'x' has a meaning only in"},
		{"position = 0 sin(t) 0", "column 14: expected three numbers"},
		{"position = (t) 0", "column 12: expected three numbers"},
		{"scale = 1 + t", "all of a formula goes in parentheses"},
		{"position = (t) 0 0 0", "column 20: expected three numbers"},
		{"scale = 0s: 1 2s: 3", "column 17: expected a comma between keyframes"},
		{"scale = 2s: 1, 1s: 3", "column 16: expected a time that is not before"},
		{"scale = soon: 1", "column 9: 'soon' is not a time"},
		{"scale = 0s:, 1s: 2", "column 12: '' is not a number"},
		{"opacity = 0s: 0%, 1s: 200%", "column 23: 200% is out of range"},
		{"let = t = 1", "f:5: let: column 7: 't' has a meaning already"},
		{"let = k = 1\nlet = k = 2", "f:6: let: column 7: 'k' has a meaning already"},
		{"let = k = k + 1", "column 11: unknown name 'k'"},
		{"let = 2 * t", "write a name and its formula"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++)
		require_that(!read_object(cases[i][0]) && strstr(error.message, cases[i][1]), "%s: %s",
		             cases[i][0], error.message);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(values_are_as_worked_out_by_hand),
		cmocka_unit_test(a_smooth_path_neither_stops_nor_jerks_nor_overshoots),
		cmocka_unit_test(a_value_stays_for_as_long_as_it_says),
		cmocka_unit_test(mistakes_name_line_and_column),
	};
	return cmocka_run_group_tests(tests, NULL, drop_show);
}
