#pragma once

#include <jansson.h>

/* Prints the daemon's status in Prometheus's text format. NULL says that it did not answer. */
void prometheus_print(const json_t *status);
