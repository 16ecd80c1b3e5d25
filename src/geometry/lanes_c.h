#pragma once

/*
 * The arithmetic of fill_lanes.h, on one value at a time. This is the definition: lanes_avx2.h and
 * lanes_neon.h give the same bits in each of their lanes.
 */

#include <string.h>

#include "base/util.h"

#define LANES 1

typedef float floats;
typedef uint32_t ints;

// clang-format off
static ALWAYS_INLINE floats f_all(float value) { return value; }
static ALWAYS_INLINE floats f_load(const float *from) { return *from; }
static ALWAYS_INLINE void f_store(float *to, floats a) { *to = a; }
static ALWAYS_INLINE floats f_add(floats a, floats b) { return a + b; }
static ALWAYS_INLINE floats f_sub(floats a, floats b) { return a - b; }
static ALWAYS_INLINE floats f_mul(floats a, floats b) { return a * b; }
static ALWAYS_INLINE floats f_div(floats a, floats b) { return a / b; }
/* Only `a` may be NaN, which gives `b`. */
static ALWAYS_INLINE floats f_max(floats a, floats b) { return max_float(a, b); }
/* Neither may be NaN. */
static ALWAYS_INLINE floats f_min(floats a, floats b) { return min_float(a, b); }
/* These two take integers as signed. */
static ALWAYS_INLINE floats f_from_ints(ints a) { return (float)(int32_t)a; }
static ALWAYS_INLINE ints f_truncate(floats a) { return (uint32_t)(int32_t)a; }
static ALWAYS_INLINE ints f_bits(floats a) { ints i; memcpy(&i, &a, sizeof(i)); return i; }
static ALWAYS_INLINE floats f_from_bits(ints a) { floats f; memcpy(&f, &a, sizeof(f)); return f; }

static ALWAYS_INLINE ints i_all(uint32_t value) { return value; }
static ALWAYS_INLINE ints i_lane_numbers(void) { return 0; }
static ALWAYS_INLINE ints i_load(const void *from) { return *(const uint32_t *)from; }
static ALWAYS_INLINE void i_store(void *to, ints a) { *(uint32_t *)to = a; }
static ALWAYS_INLINE ints i_add(ints a, ints b) { return a + b; }
static ALWAYS_INLINE ints i_sub(ints a, ints b) { return a - b; }
static ALWAYS_INLINE ints i_mul(ints a, ints b) { return a * b; }
static ALWAYS_INLINE ints i_and(ints a, ints b) { return a & b; }
static ALWAYS_INLINE ints i_or(ints a, ints b) { return a | b; }
static ALWAYS_INLINE ints i_left(ints a, int bits) { return a << bits; }
static ALWAYS_INLINE ints i_right(ints a, int bits) { return a >> bits; }
/* All ones where it holds of signed integers, else zero. */
static ALWAYS_INLINE ints i_greater(ints a, ints b) { return -(ints)((int32_t)a > (int32_t)b); }
static ALWAYS_INLINE ints i_choose(ints mask, ints set, ints clear) { return mask ? set : clear; }
/* One bit for each lane. */
static ALWAYS_INLINE unsigned i_differences(ints a, ints b) { return a != b; }
// clang-format on
