#pragma once

#include "base/error.h"

/*
 * A seccomp filter cannot read a path, so it cannot tell a device from a file. The kernel passes
 * each attempt to open for writing, or to connect, to the broker: a child process that checks the
 * path against a list, and makes the call itself. It ends with the thread that started it.
 */

/* Before the filter is loaded. Returns a socket for device_broker_attach, or -1. */
int device_broker_start(struct error *error);

/* Hands over the filter's notification descriptor, and closes it here. */
bool device_broker_attach(int broker, int notify_fd, struct error *error);
