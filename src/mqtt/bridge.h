#pragma once

#include "mqtt/settings.h"

/* Joins the daemon on that socket, or on the usual ones, to the broker until SIGTERM or SIGINT. */
bool bridge_run(const struct settings *settings, const char *socket, struct error *error);
