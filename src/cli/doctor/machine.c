/* What the kernel says of the machine. */

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/local_time.h"
#include "base/time.h"
#include "cli/doctor/checks.h"
#include "config.h"
#include "daemon/sensors.h"

#define LINE_BYTES 256
#define LITTLE_MEMORY_MIB 64
/* A Raspberry Pi slows down from 80 degrees. */
#define HOT_CELSIUS 75

/* The rest of the file's first line that starts with `key`, without quotes; or an empty text. */
static const char *read_value(char value[LINE_BYTES], const char *root, const char *path,
                              const char *key)
{
	char whole[PATH_MAX], line[LINE_BYTES];
	snprintf(whole, sizeof(whole), "%s%s", root, path);
	*value = '\0';
	FILE *file = fopen(whole, "re");
	if (!file)
		return value;
	while (!*value && fgets(line, sizeof(line), file)) {
		if (strncmp(line, key, strlen(key)) != 0)
			continue;
		const char *start = line + strlen(key);
		start += *start == '"';
		snprintf(value, LINE_BYTES, "%.*s", (int)strcspn(start, "\"\n"), start);
	}
	fclose(file);
	return value;
}

static bool exists(const char *root, const char *path)
{
	char whole[PATH_MAX];
	snprintf(whole, sizeof(whole), "%s%s", root, path);
	return access(whole, F_OK) == 0;
}

void check_board(struct report *report, const char *root)
{
	char model[LINE_BYTES];
	if (!*read_value(model, root, "/sys/firmware/devicetree/base/model", ""))
		read_value(model, root, "/sys/class/dmi/id/product_name", "");
	enum cpu_tier tier = cpu_best_tier();
	bool slow = tier == CPU_TIER_C;
	report_add(
		report, "board", slow ? CHECK_WARNING : CHECK_OK,
		"%s, with %d processor%s and %s kernels.%s", *model ? model : "An unnamed machine",
		cpu_count(), cpu_count() == 1 ? "" : "s", cpu_tier_name(tier),
		slow ? " Without NEON or AVX2 effects are slow: measure the show with 'vitrine bench'."
			 : "");
}

void check_system(struct report *report, const char *root)
{
	char name[LINE_BYTES];
	struct utsname kernel = {0};
	uname(&kernel);
	read_value(name, root, "/etc/os-release", "PRETTY_NAME=");
	report_add(report, "system", CHECK_OK,
	           "%s, with Linux %s on %s and pages of %ld KiB. This is Vitrine " VITRINE_VERSION
	           " for %zu bits.",
	           *name ? name : "An unnamed system", kernel.release, kernel.machine,
	           sysconf(_SC_PAGESIZE) / 1024, sizeof(void *) * CHAR_BIT);
}

static long read_mib(const char *root, const char *key)
{
	char kib[LINE_BYTES];
	return strtol(read_value(kib, root, "/proc/meminfo", key), NULL, 10) / 1024;
}

void check_memory(struct report *report, const char *root)
{
	long available = read_mib(root, "MemAvailable:"), contiguous = read_mib(root, "CmaTotal:");
	char pool[LINE_BYTES] = "";
	if (contiguous > 0)
		snprintf(pool, sizeof(pool), " The pool for display and decoder buffers has %ld MiB.",
		         contiguous);
	bool little = available < LITTLE_MEMORY_MIB;
	report_add(report, "memory", little ? CHECK_WARNING : CHECK_OK,
	           "%ld of %ld MiB are available.%s%s", available, read_mib(root, "MemTotal:"), pool,
	           little ? " Stop other programs, or use smaller pictures and videos." : "");
}

void check_temperature(struct report *report, const char *root)
{
	char sysfs[PATH_MAX];
	snprintf(sysfs, sizeof(sysfs), "%s/sys", root);
	double celsius;
	if (!sensors_temperature(sysfs, &celsius))
		report_add(report, "temperature", CHECK_ABSENT, "This machine has no sensor.");
	else if (celsius < HOT_CELSIUS)
		report_add(report, "temperature", CHECK_OK, "The processor is at %.0f °C.", celsius);
	else
		report_add(report, "temperature", CHECK_WARNING,
		           "The processor is at %.0f °C, and a Raspberry Pi slows down from 80 °C. Fit a "
		           "heat sink, or let air behind the screen.",
		           celsius);
}

void check_power(struct report *report, const char *root)
{
	char sysfs[PATH_MAX];
	snprintf(sysfs, sizeof(sysfs), "%s/sys", root);
	bool alarm;
	if (!sensors_under_voltage(sysfs, &alarm))
		report_add(report, "power", CHECK_ABSENT, "This machine does not watch its supply.");
	else if (!alarm)
		report_add(report, "power", CHECK_OK, "The voltage is high enough.");
	else
		report_add(report, "power", CHECK_FAILED,
		           "The voltage is too low, which slows the board and can corrupt its card. Use "
		           "the official power supply, not the TV's USB port.");
}

void check_input(struct report *report, const char *root)
{
	char pattern[PATH_MAX], name[LINE_BYTES];
	snprintf(pattern, sizeof(pattern), "%s/sys/class/input/event*/device/name", root);
	glob_t found = {0};
	glob(pattern, 0, NULL, &found);
	struct phrase_list names = {0};
	for (size_t i = 0; i < found.gl_pathc; i++)
		phrase_list_add(&names, "%s", read_value(name, "", found.gl_pathv[i], ""));
	globfree(&found);
	if (names.count > 0)
		report_add(report, "input", CHECK_OK, "%s.", names.text);
	else
		report_add(report, "input", CHECK_ABSENT,
		           "There is no keyboard, button or touch screen. A show needs none.");
}

void check_clock(struct report *report, const char *root, const json_t *status)
{
	char now[LINE_BYTES];
	struct tm local = local_time_at(realtime_ns());
	strftime(now, sizeof(now), "%F %R %Z", &local);
	bool has_rtc = exists(root, "/sys/class/rtc/rtc0"),
		 synchronized = sensors_clock_is_synchronized(root);
	const json_t *verdict = json_object_get(json_object_get(status, "clock"), "trusted");
	bool trusted = verdict ? json_is_true(verdict) : synchronized || has_rtc;
	report_add(report, "clock", trusted ? CHECK_OK : CHECK_WARNING,
	           "It is %s. The time %s from the network, and there is %s hardware clock.%s", now,
	           synchronized ? "comes" : "does not come", has_rtc ? "a" : "no",
	           trusted ? ""
	                   : " Schedules wait until the time can be trusted: connect to a network, or "
	                     "set it with 'sudo date --set'.");
}
