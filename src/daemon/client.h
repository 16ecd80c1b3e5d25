#pragma once

#include <jansson.h>

#include "base/error.h"
#include "pixel/surface.h"

/*
 * Sends a request to the daemon on that socket, or on the usual ones if `path` is NULL, and waits
 * for its reply. If `received_fd` is not NULL, it gets the descriptor that came along, or -1.
 */
json_t *client_call(const char *path, const json_t *request, int *received_fd, struct error *error);

/* The same without the wait: returns the socket on which the daemon will answer, or -1. */
int client_send(const char *path, const json_t *request, struct error *error);

/* The pixels that came with the reply to "screenshot". The descriptor stays open. */
bool client_map_screenshot(struct surface *picture, const json_t *reply, int fd,
                           struct error *error);
void client_unmap_screenshot(const struct surface *picture);
