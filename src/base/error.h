#pragma once

#include "base/util.h"

/* Why a call failed, as one line for the operator. Whoever gives up on the work logs it, once. */
struct error {
	char message[1024];
};

/* These return false, so that a failing function can end with `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends ": " and the text for `code`, an errno value, which it leaves in errno. */
bool error_set_errno(struct error *error, int code, const char *format, ...) PRINTF_LIKE(3, 4);
/* Puts "context: " before the message already there. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_no_memory(struct error *error);

/* calloc that sets `error` when it fails. */
void *allocate(size_t count, size_t size, struct error *error) __attribute__((malloc));
