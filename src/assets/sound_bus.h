#pragma once

#include "base/error.h"

/*
 * The process's one memfd through which videos' sound reaches the loader that plays music. It is
 * only lent to loaders, and never read here. It lasts while it has users.
 */

/* Returns the descriptor, or -1. */
int sound_bus_acquire(struct error *error);
/* Takes -1 too. */
void sound_bus_release(int fd);
