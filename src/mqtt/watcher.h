#pragma once

#include <jansson.h>
#include <poll.h>

#include "base/error.h"

/* Follows the daemon's status, and waits for a daemon that is not running. Nothing here blocks. */
struct watcher;

/* `status` is NULL when the daemon has gone, or has stopped answering. */
typedef void watcher_listener(void *context, json_t *status);

/* The listener hears of every change, and of the counters each `interval_ns`. */
struct watcher *watcher_create(const char *socket, int64_t interval_ns, watcher_listener *listener,
                               void *context, struct error *error);
void watcher_destroy(struct watcher *watcher);

/* Says what to poll, and returns when to call watcher_dispatch at the latest. */
int64_t watcher_prepare(const struct watcher *watcher, struct pollfd *fd);
void watcher_dispatch(struct watcher *watcher, const struct pollfd *fd);

/* Asks for the status afresh. */
void watcher_refresh(struct watcher *watcher);
