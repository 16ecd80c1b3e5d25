#include "daemon/sensors.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>
#include <unistd.h>

static bool read_line(const char *path, char *line, int size)
{
	FILE *file = fopen(path, "re");
	if (!file)
		return false;
	bool found = fgets(line, size, file);
	fclose(file);
	return found;
}

bool sensors_read_number(const char *path, int64_t *value)
{
	char line[32], *end;
	if (!read_line(path, line, sizeof(line)))
		return false;
	*value = strtoll(line, &end, 10);
	return end != line;
}

bool sensors_temperature(const char *sysfs, double *celsius)
{
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/class/thermal/thermal_zone0/temp", sysfs);
	int64_t millidegrees;
	if (!sensors_read_number(path, &millidegrees))
		return false;
	*celsius = (double)millidegrees / 1000;
	return true;
}

bool sensors_under_voltage(const char *sysfs, bool *alarm)
{
	char path[PATH_MAX], name[32];
	snprintf(path, sizeof(path), "%s/class/hwmon/hwmon*", sysfs);
	glob_t monitors = {0};
	glob(path, 0, NULL, &monitors);
	bool found = false;
	int64_t value = 0;
	for (size_t i = 0; i < monitors.gl_pathc && !found; i++) {
		snprintf(path, sizeof(path), "%s/name", monitors.gl_pathv[i]);
		if (!read_line(path, name, sizeof(name)) || strcmp(name, "rpi_volt\n") != 0)
			continue;
		snprintf(path, sizeof(path), "%s/in0_lcrit_alarm", monitors.gl_pathv[i]);
		found = sensors_read_number(path, &value);
	}
	globfree(&monitors);
	*alarm = value != 0;
	return found;
}

bool sensors_clock_is_synchronized(const char *root)
{
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/run/systemd/timesync/synchronized", root);
	struct timex timex = {0};
	return access(path, F_OK) == 0 ||
	       (!*root && adjtimex(&timex) >= 0 && !(timex.status & STA_UNSYNC));
}
