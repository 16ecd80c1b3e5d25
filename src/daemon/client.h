#pragma once

#include <jansson.h>

#include "base/error.h"

/*
 * Sends a request to the daemon on that socket, or on the usual ones if `path` is NULL, and waits
 * for its reply. If `received_fd` is not NULL, it gets the descriptor that came along, or -1.
 */
json_t *client_call(const char *path, const json_t *request, int *received_fd, struct error *error);
