#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/error.h"

enum check_result {
	CHECK_OK,
	CHECK_WARNING,
	CHECK_FAILED,
	CHECK_ABSENT, /* the machine has no such thing, which is no fault */
};

/*
 * What `vitrine doctor` has found. People attach it to bug reports, so it holds no host name, no
 * serial number, and nothing out of the configuration but line numbers.
 */
struct report {
	json_t *checks; /* each has `name`, `result` and `detail`; NULL once memory has run out */
	bool failed;
};

/* The detail says in sentences what was found and, unless all is well, what to do. */
void report_add(struct report *report, const char *name, enum check_result result,
                const char *format, ...) PRINTF_LIKE(4, 5);
void report_print(const struct report *report, FILE *stream);

/* A list that is joined with commas, and cut short if it grows too long. */
struct phrase_list {
	int count;
	char text[512];
};

void phrase_list_add(struct phrase_list *list, const char *format, ...) PRINTF_LIKE(2, 3);
