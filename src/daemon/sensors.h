#pragma once

#include "base/util.h"

/* The kernel's word on the machine's health. Each returns false if the machine does not say. */

bool sensors_read_number(const char *path, int64_t *value);

/* `sysfs` is where that file system is mounted. */
bool sensors_temperature(const char *sysfs, double *celsius);
/* A Raspberry Pi's alarm for a weak power supply. */
bool sensors_under_voltage(const char *sysfs, bool *alarm);

/* With a time server. `root` is empty but for tests, whose files then stand for the kernel too. */
bool sensors_clock_is_synchronized(const char *root);
