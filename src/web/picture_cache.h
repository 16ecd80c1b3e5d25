#pragma once

#include "base/util.h"

/* Small pictures, kept in the state folder under a text that says all that they depend on. */

/* For the caller to free; or NULL. */
void *picture_cache_get(int state, const char *key, size_t *size);
void picture_cache_put(int state, const char *key, const void *bytes, size_t size);
