#pragma once

#include <jansson.h>

#include "mqtt/settings.h"

/*
 * Home Assistant's device discovery messages for a daemon with that status, as an object with
 * their topics for keys; or NULL. There is a device for the machine and, if it has several
 * displays, one for each.
 */
json_t *discovery_describe(const struct settings *settings, const json_t *status);
