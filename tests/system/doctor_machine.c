/* What `vitrine doctor` makes of the files that a Raspberry Pi's kernel has. */

#include <string.h>

#include "assets/fixture.h"
#include "base/cpu.h"
#include "cli/doctor/checks.h"

static void expect(void (*check)(struct report *, const char *), const char *root,
                   const char *result, const char *words)
{
	struct report report = {json_array()};
	check(&report, here(root));
	const json_t *found = json_array_get(report.checks, 0);
	assert_string_equal(member_text(found, "result"), result);
	require_that(strstr(member_text(found, "detail"), words), "%s", member_text(found, "detail"));
	assert_int_equal(report.failed, strcmp(result, "failed") == 0);
	json_decref(report.checks);
}

static void put(const char *path, const char *format)
{
	shell(text_of("mkdir -p $(dirname pi/%s); printf '%s' >pi/%s", path, format, path));
}

static void a_hot_zero_2_on_a_weak_supply(void **state UNUSED)
{
	put("sys/firmware/devicetree/base/model", "Raspberry Pi Zero 2 W Rev 1.0\\0");
	put("etc/os-release", "NAME=Raspbian\\nPRETTY_NAME=\"Raspbian GNU/Linux 13 (trixie)\"\\n");
	put("proc/meminfo", "MemTotal:  426120 kB\\nMemFree: 1 kB\\nMemAvailable:   51200 kB\\n"
	                    "CmaTotal:  262144 kB\\n");
	put("sys/class/thermal/thermal_zone0/temp", "81300\\n");
	put("sys/class/hwmon/hwmon1/name", "rpi_volt\\n");
	put("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1\\n");
	put("sys/class/input/event0/device/name", "vc4-hdmi\\n");
	put("sys/class/input/event1/device/name", "Odd\\033[2J\\377\\n");

	expect(check_board, "pi", cpu_best_tier() == CPU_TIER_C ? "warning" : "ok",
	       "Raspberry Pi Zero 2 W Rev 1.0, with");
	expect(check_system, "pi", "ok", "Raspbian GNU/Linux 13 (trixie), with");
	expect(
		check_memory, "pi", "warning",
		"50 of 416 MiB are available. The pool for display and decoder buffers has 256 MiB. Stop");
	expect(check_temperature, "pi", "warning", "81 °C");
	expect(check_power, "pi", "failed", "official power supply");
	expect(check_input, "pi", "ok", "vc4-hdmi, Odd [2J");

	put("sys/class/thermal/thermal_zone0/temp", "48000\\n");
	put("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\\n");
	expect(check_temperature, "pi", "ok", "48 °C");
	expect(check_power, "pi", "ok", "high enough");
}

static void check_clock_alone(struct report *report, const char *root)
{
	check_clock(report, root, NULL);
}

static void a_pi_needs_the_network_for_its_time(void **state UNUSED)
{
	expect(check_clock_alone, "pi", "warning", "no hardware clock. Schedules wait");
	put("run/systemd/timesync/synchronized", "");
	expect(check_clock_alone, "pi", "ok", "The time comes from the network");
}

static void what_a_machine_lacks_is_no_fault(void **state UNUSED)
{
	expect(check_temperature, "nothing", "absent", "no sensor");
	expect(check_power, "nothing", "absent", "does not watch");
	expect(check_input, "nothing", "absent", "no keyboard");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_hot_zero_2_on_a_weak_supply),
		CASE(a_pi_needs_the_network_for_its_time),
		CASE(what_a_machine_lacks_is_no_fault),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
