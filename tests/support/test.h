#pragma once

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/time.h"

/* Like assert_true, but the compiler and the analyser know that a failure does not return. */
#define require(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, "%s", #condition))
/* For a call that reports to `error`, a struct error. */
#define require_ok(call, error) \
	((call) ? (void)0 : test_fail(__FILE__, __LINE__, "%s: %s", #call, (error).message))
#define require_that(condition, ...) \
	((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))

/* The deadline only bounds a failure. */
#define eventually(condition)                                                             \
	for (int64_t deadline_ns = monotonic_ns() + 60 * NS_PER_S; !(condition); usleep(500)) \
	require_that(monotonic_ns() < deadline_ns, "never happened: %s", #condition)

_Noreturn void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);

/* The path of a file in the public test corpus, until the next call. Skips the test without it. */
const char *corpus_path(const char *name);

/* For a group's set-up and teardown: work in an empty folder, and remove it. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
/* Turns its single quotes into double ones. */
void write_json(const char *path, char *json);
