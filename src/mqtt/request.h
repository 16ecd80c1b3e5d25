#pragma once

#include <jansson.h>

#include "base/error.h"

/*
 * Reads a command from the network: a JSON object, or just the command's word. `*request` is set
 * to a new object, as far as it could be read, even if the command is then refused.
 */
bool request_parse(json_t **request, const char *payload, size_t length, struct error *error);

/* What to publish about it. `error` is NULL for a success. */
json_t *request_result(const json_t *request, const struct error *error);
