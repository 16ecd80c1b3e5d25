/* Dimming by the card's gamma table, and by a panel's backlight. */

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "display/backlight.h"
#include "display/display.h"
#include "fake.h"
#include "support/test.h"

static struct hotplug *hotplug;
static struct display *display;

/* Shows a still picture. */
static enum dimmer present(int dimming)
{
	for (time_t began = time(NULL); monotonic_ns() < display_frame_start(display, 0);) {
		require(time(NULL) < began + 30);
		fake_skip_time(NS_PER_S / 60);
		display_wait(display, -1, monotonic_ns() + 50000);
	}
	display_begin_frame(display, 0);
	enum dimmer dimmer = display_dim(display, dimming);
	if (display_acquire(display, &(struct region){0}))
		display_present(display);
	return dimmer;
}

static void start(int gamma_size, bool legacy_only)
{
	fake_reset();
	fake.gamma_size = gamma_size;
	fake.legacy_only = legacy_only;
	struct error error;
	require_ok(hotplug = hotplug_create(OUTPUT_AUTO, &error), error);
	require_ok(display = display_create(hotplug, &error), error);
	present(0);
}

static void stop(void)
{
	hotplug_stop(hotplug);
	display_destroy(display);
	hotplug_destroy(hotplug);
	assert_int_equal(fake.blobs, 0);
}

static void gamma_dims_a_still_and_is_put_back(void **state UNUSED)
{
	for (int legacy = 0; legacy <= 1; legacy++) {
		start(256, legacy);
		assert_int_equal(present(192), DIMMER_GAMMA);
		assert_int_equal(FAKE_GET(white_level), UINT16_MAX / 4);
		int commits = FAKE_GET(flips) + FAKE_GET(modesets);
		present(192);
		assert_int_equal(FAKE_GET(flips) + FAKE_GET(modesets), commits);

		display_set_power(display, false);
		display_set_power(display, true);
		present(128);
		assert_int_equal(FAKE_GET(white_level), UINT16_MAX / 2);
		present(0);
		assert_int_equal(FAKE_GET(white_level), UINT16_MAX);
		present(128);
		stop();
		assert_int_equal(fake.white_level, UINT16_MAX);
	}
}

static void without_gamma_the_picture_must_be_dimmed(void **state UNUSED)
{
	start(0, false);
	assert_int_equal(present(128), DIMMER_NONE);
	stop();

	start(256, false);
	present(64);
	FAKE_SET(refusal, EINVAL);
	FAKE_SET(commits_to_refuse, 1);
	present(128);
	assert_int_equal(present(128), DIMMER_NONE);
	assert_int_equal(FAKE_GET(white_level), UINT16_MAX);
	stop();
}

static void write_attribute(const char *device, const char *name, const char *text)
{
	char path[64];
	snprintf(path, sizeof(path), "%s/%s", device, name);
	FILE *file = fopen(path, "we");
	require(file);
	fprintf(file, "%s\n", text);
	fclose(file);
}

static void add_backlight(const char *device, const char *type, const char *steps)
{
	require(mkdir(device, 0700) == 0);
	write_attribute(device, "type", type);
	write_attribute(device, "max_brightness", steps);
	write_attribute(device, "brightness", "20");
}

static long step_of(const char *path)
{
	char text[16];
	FILE *file = fopen(path, "re");
	require(file && fgets(text, sizeof(text), file));
	fclose(file);
	return strtol(text, NULL, 10);
}

static int steps_for(const char *connector)
{
	struct backlight backlight = backlight_open(".", connector);
	int steps = backlight.steps;
	backlight_close(&backlight);
	return steps;
}

static void each_panel_gets_its_own_backlight(void **state UNUSED)
{
	add_backlight("switch", "raw", "1");
	assert_int_equal(steps_for("DSI-1"), 0);
	add_backlight("10-0045", "raw", "255");
	assert_int_equal(steps_for("DSI-1"), 255);
	assert_int_equal(steps_for("HDMI-A-1"), 0);
	add_backlight("11-0045", "raw", "31");
	assert_int_equal(steps_for("DSI-1"), 0);
	write_attribute("10-0045", "display_name", "DSI-1");
	write_attribute("11-0045", "display_name", "DSI-2");
	assert_int_equal(steps_for("DSI-2"), 31);
	add_backlight("intel", "raw", "96000");
	require(symlink("../../card0-eDP-1", "intel/device") == 0);
	assert_int_equal(steps_for("eDP-1"), 96000);
	assert_int_equal(steps_for("LVDS-1"), 0);

	struct backlight backlight = backlight_open(".", "DSI-2");
	static const int steps[][2] = {{0, 31}, {128, 16}, {253, 1}, {DIMMING_BLACK, 0}};
	for (size_t i = 0; i < LENGTH_OF(steps); i++) {
		assert_true(backlight_dim(&backlight, steps[i][0]));
		assert_int_equal(step_of("11-0045/brightness"), steps[i][1]);
	}
	backlight_close(&backlight);
	assert_int_equal(step_of("11-0045/brightness"), 20);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(gamma_dims_a_still_and_is_put_back),
		cmocka_unit_test(without_gamma_the_picture_must_be_dimmed),
		cmocka_unit_test(each_panel_gets_its_own_backlight),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
