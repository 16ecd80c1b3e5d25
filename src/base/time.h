#pragma once

#include <stdint.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define TIME_NEVER INT64_MAX

int64_t monotonic_ns(void);
int64_t realtime_ns(void);
struct timespec timespec_from_ns(int64_t time_ns);

/*
 * How far through its turn something is that makes `hertz` turns a second, in 2^-32 of a turn.
 * The product wraps in integers, so the step from frame to frame is as exact after years as after
 * a second. All motion derives from this.
 */
uint32_t phase_at(int64_t time_ns, double hertz);

/* The same, from 0 to 1. */
float turns_at(int64_t time_ns, double hertz);
