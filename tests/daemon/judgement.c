/* What the daemon makes of touches, clocks and sensors. */

#include <limits.h>
#include <stdio.h>

#include "base/time.h"
#include "daemon/actions.h"
#include "daemon/clock.h"
#include "daemon/sensors.h"
#include "daemon/state.h"
#include "support/test.h"

#define SIDE 1000

/* Where the compositor puts a point of the picture. */
static struct touch_point on_panel(int x, int y, enum rotation rotation)
{
	struct rect pixel =
		rect_rotated((struct rect){x, y, 1, 1}, (struct size){SIDE, SIDE}, rotation);
	return (struct touch_point){(double)pixel.x / SIDE, (double)pixel.y / SIDE};
}

static void touch_turns_with_the_picture(void **state UNUSED)
{
	static const struct {
		int from_x, from_y, to_x, to_y, duration_ms;
		enum action action;
	} cases[] = {
		{500, 500, 500, 500, 80, ACTION_NEXT},           {900, 100, 910, 110, 80, ACTION_NEXT},
		{900, 900, 900, 900, 80, ACTION_NEXT},           {100, 100, 100, 100, 80, ACTION_PREVIOUS},
		{100, 900, 100, 900, 80, ACTION_PREVIOUS},       {300, 500, 50, 550, 200, ACTION_NEXT},
		{600, 500, 900, 400, 1500, ACTION_PREVIOUS},     {500, 200, 550, 800, 200, ACTION_NONE},
		{500, 500, 520, 490, 1000, ACTION_TOGGLE_PAUSE},
	};
	for (enum rotation rotation = ROTATION_0; rotation <= ROTATION_270; rotation++) {
		for (size_t i = 0; i < LENGTH_OF(cases); i++) {
			struct stroke stroke = {on_panel(cases[i].from_x, cases[i].from_y, rotation),
			                        on_panel(cases[i].to_x, cases[i].to_y, rotation),
			                        cases[i].duration_ms * NS_PER_MS};
			require_that(action_for_stroke(stroke, rotation) == cases[i].action,
			             "case %zu at %d degrees", i, 90 * (int)rotation);
		}
	}
}

static void a_plausible_date_alone_is_not_trusted(void **state UNUSED)
{
	const int64_t now_s = 1800000000;
	const struct {
		struct clock_evidence evidence;
		enum clock_source source;
	} cases[] = {
		{{.wall_s = now_s}, CLOCK_SOURCE_NONE},
		{{.wall_s = now_s, .synchronized = true}, CLOCK_SOURCE_NTP},
		{{.wall_s = now_s, .rtc_s = now_s - 1}, CLOCK_SOURCE_RTC},
		{{.wall_s = now_s, .rtc_s = now_s + 9 * 3600}, CLOCK_SOURCE_RTC},
		/* An RTC without its battery, with and without a saved time. */
		{{.wall_s = now_s, .rtc_s = 25}, CLOCK_SOURCE_NONE},
		{{.wall_s = 946684825, .rtc_s = 946684825}, CLOCK_SOURCE_NONE},
		/* A good RTC that the system has not read. */
		{{.wall_s = now_s - 7 * 86400, .rtc_s = now_s}, CLOCK_SOURCE_NONE},
		{{.wall_s = now_s, .moved_s = 1}, CLOCK_SOURCE_NONE},
		{{.wall_s = now_s, .moved_s = -3600}, CLOCK_SOURCE_SET},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++)
		require_that(clock_judge(&cases[i].evidence) == cases[i].source, "case %zu", i);
}

static void put(const char *root, const char *device, const char *name, const char *text)
{
	char path[PATH_MAX];
	struct error error;
	snprintf(path, sizeof(path), "%s/class/%s", root, device);
	require_ok(state_make_folder(path, &error), error);
	snprintf(path, sizeof(path), "%s/class/%s/%s", root, device, name);
	FILE *file = fopen(path, "w");
	require(file);
	fprintf(file, "%s\n", text);
	fclose(file);
}

static void sensors_are_read_where_a_pi_has_them(void **state UNUSED)
{
	const char *root = "sys";
	double celsius;
	bool alarm;
	put(root, "hwmon/hwmon0", "name", "cpu_thermal");
	put(root, "hwmon/hwmon0", "in0_lcrit_alarm", "1");
	assert_false(sensors_temperature(root, &celsius));
	assert_false(sensors_under_voltage(root, &alarm));

	put(root, "thermal/thermal_zone0", "temp", "81250");
	assert_true(sensors_temperature(root, &celsius) && celsius == 81.25);
	put(root, "hwmon/hwmon1", "name", "rpi_volt");
	put(root, "hwmon/hwmon1", "in0_lcrit_alarm", "0");
	assert_true(sensors_under_voltage(root, &alarm) && !alarm);
	put(root, "hwmon/hwmon1", "in0_lcrit_alarm", "1");
	assert_true(sensors_under_voltage(root, &alarm) && alarm);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(touch_turns_with_the_picture),
		cmocka_unit_test(a_plausible_date_alone_is_not_trusted),
		cmocka_unit_test(sensors_are_read_where_a_pi_has_them),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
