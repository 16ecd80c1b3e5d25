#pragma once

#include <jansson.h>

#include "base/error.h"

/* The show's earlier texts, in the state folder. They are numbered, as the clock may be wrong. */

/* Keeps a text that is about to be replaced, and forgets the oldest. One thread at a time. */
bool versions_keep(int state, const char *text, size_t length, struct error *error);

/* Newest first, each with its `id` and the time at which it was `replaced`. */
json_t *versions_list(int state);

/* For the caller to free. A failure leaves its cause in errno too. */
char *versions_read(int state, const char *id, size_t *length, struct error *error);
