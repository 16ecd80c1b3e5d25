#pragma once

#include "assets/loader.h"

/*
 * Loaders that answer one request after another, for any file and any scene. There is one of each
 * kind, and more only while those are held up. One that has been idle for a moment ends.
 */

/* As loader_call. `root` and `cancel` are as in a `struct loader`. */
bool loader_pool_call(const char *root, const struct cancel *cancel, struct load *load,
                      struct reply_message *reply);

void loader_pool_stop_idle(void);
