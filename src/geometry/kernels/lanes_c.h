#pragma once

/*
 * The arithmetic of fill_lanes.h, on one value at a time. This is the definition: lanes_avx2.h and
 * lanes_neon.h give the same bits in each of their lanes.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

#define LANES 1
#define CHANGE_BITS 32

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
/* Integers are signed here. Callers keep `a` below 2^31, and use only the low half of the result. */
static ALWAYS_INLINE ints f_truncate(floats a) { return a > -0x1p31f ? (uint32_t)(int32_t)a : 0; }
static ALWAYS_INLINE floats f_from_ints(ints a) { return (float)(int32_t)a; }
static ALWAYS_INLINE ints f_bits(floats a) { ints i; memcpy(&i, &a, sizeof(i)); return i; }
static ALWAYS_INLINE floats f_from_bits(ints a) { floats f; memcpy(&f, &a, sizeof(f)); return f; }

static ALWAYS_INLINE ints i_all(uint32_t value) { return value; }
static ALWAYS_INLINE ints i_lane_numbers(void) { return 0; }
static ALWAYS_INLINE ints i_load(const void *from) { return *(const uint32_t *)from; }
static ALWAYS_INLINE void i_store(void *to, ints a) { *(uint32_t *)to = a; }
static ALWAYS_INLINE ints i_add(ints a, ints b) { return a + b; }
static ALWAYS_INLINE ints i_sub(ints a, ints b) { return a - b; }
static ALWAYS_INLINE ints i_mul(ints a, ints b) { return a * b; }
/* `a` fits 16 bits with its sign, and `b` 15 without. */
static ALWAYS_INLINE ints i_mul_small(ints a, ints b) { return a * b; }
/* The products of their low halves and of their high ones, all signed, added up. */
static ALWAYS_INLINE ints i_dot_halves(ints a, ints b) { return (ints)((int16_t)a * (int16_t)b) + (ints)((int16_t)(a >> 16) * (int16_t)(b >> 16)); }
/* A byte, in each of the three low bytes. */
static ALWAYS_INLINE ints i_grey(ints a) { return a * 0x010101; }
static ALWAYS_INLINE ints i_and(ints a, ints b) { return a & b; }
static ALWAYS_INLINE ints i_or(ints a, ints b) { return a | b; }
static ALWAYS_INLINE ints i_and_not(ints a, ints b) { return a & ~b; }
static ALWAYS_INLINE ints i_min(ints a, ints b) { return min_int((int32_t)a, (int32_t)b); }
static ALWAYS_INLINE ints i_max(ints a, ints b) { return max_int((int32_t)a, (int32_t)b); }
static ALWAYS_INLINE ints i_join_halves(ints low, ints high) { return (low & 0xffff) | high << 16; }
static ALWAYS_INLINE ints i_right(ints a, int bits) { return a >> bits; }
static ALWAYS_INLINE ints i_right_signed(ints a, int bits) { return (int32_t)a >> bits; }
static ALWAYS_INLINE ints i_left(ints a, int bits) { return a << bits; }
static ALWAYS_INLINE ints i_look_up(const uint32_t table[8], ints index) { return table[index]; }
/* All ones where it holds of signed integers, else zero. */
static ALWAYS_INLINE ints i_greater(ints a, ints b) { return -(ints)((int32_t)a > (int32_t)b); }
static ALWAYS_INLINE ints i_choose(ints mask, ints set, ints clear) { return mask ? set : clear; }
static ALWAYS_INLINE ints i_choose_by_sign(ints sign, ints negative, ints other) { return sign >> 31 ? negative : other; }
static ALWAYS_INLINE ints i_equal(ints a, ints b) { return -(ints)(a == b); }
/* A bit for each lane of a mask that is set. */
static ALWAYS_INLINE uint32_t i_lane_bits(ints mask) { return mask & 1; }
/* The upper byte of each half. */
static ALWAYS_INLINE ints i_odd_bytes(ints a) { return a >> 8 & 0x00ff00ff; }
// clang-format on

/* a times b, plus c, rounded once. ARMv6 has no such instruction, and its fmaf is slow. */
static inline floats f_mul_add(floats a, floats b, floats c)
{
	/* The product is exact. Rounding the sum twice errs only if it first lands between floats. */
	double sum = (double)a * b + c;
	uint64_t bits;
	memcpy(&bits, &sum, sizeof(bits));
	return (uint32_t)bits << 3 == 0x80000000 ? fmaf(a, b, c) : (float)sum;
}

/* c less a times b, likewise. */
static ALWAYS_INLINE floats f_mul_sub(floats a, floats b, floats c)
{
	return f_mul_add(-a, b, c);
}

/* The four words at each lane's address. */
static ALWAYS_INLINE void f_gather(floats out[4], const void *const from[LANES])
{
	memcpy(out, *from, 4 * sizeof(*out));
}

static ALWAYS_INLINE void f_scatter(void *const to[LANES], const floats in[4])
{
	memcpy(*to, in, 4 * sizeof(*in));
}

/* Each lane has eight planes: values, steps across and steps down. `x` rises by 1 a lane. */
static ALWAYS_INLINE void f_evaluate(floats out[8], const float *const planes[LANES], floats x,
                                     floats y)
{
	for (int k = 0; k < 8; k++)
		out[k] = f_mul_add((*planes)[8 + k], x, f_mul_add((*planes)[16 + k], y, (*planes)[k]));
}

/* Half by half. Both of `b`'s halves are the same, and neither product passes 16 bits. */
static ALWAYS_INLINE ints i_mul_halves(ints a, ints b)
{
	return a * (b & 0xffff);
}

static ALWAYS_INLINE ints i_byte_distances(ints a, ints b)
{
	ints distances = 0;
	for (int shift = 0; shift < 32; shift += 8)
		distances |= (ints)abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) << shift;
	return distances;
}

/* The word at each lane's offset, and the one after it. */
static ALWAYS_INLINE void i_fetch_pairs(const uint32_t *words, const uint32_t *offsets, ints *first,
                                        ints *second)
{
	*first = words[*offsets];
	*second = words[*offsets + 1];
}

/*
 * Sums, channel by channel, the pairs of texels at two offsets. The four bytes of `weights` come to
 * 128. Gives blue with green, and red with alpha.
 */
static ALWAYS_INLINE void i_fetch_blend(ints out[2], const uint32_t *uppers, const uint32_t *upper,
                                        const uint32_t *lowers, const uint32_t *lower, ints weights)
{
	const uint32_t texels[] = {uppers[*upper], uppers[*upper + 1], lowers[*lower],
	                           lowers[*lower + 1]};
	uint32_t even = 0, odd = 0;
	for (int k = 0; k < 4; k++) {
		even += (texels[k] & 0x00ff00ff) * (weights >> 8 * k & 0xff);
		odd += i_odd_bytes(texels[k]) * (weights >> 8 * k & 0xff);
	}
	out[0] = i_join_halves(even, odd);
	out[1] = i_join_halves(even >> 16, odd >> 16);
}

/* Opaque pixels, from channels that are truncated and kept within a byte. */
static ALWAYS_INLINE ints i_pixels(floats blue, floats green, floats red)
{
	return 0xff000000 | (uint32_t)clamp_float(red, 0, 255) << 16 |
	       (uint32_t)clamp_float(green, 0, 255) << 8 | (uint32_t)clamp_float(blue, 0, 255);
}

/* A bit for each of CHANGE_BITS ids that differs from its predecessor within the mask. */
static ALWAYS_INLINE uint32_t i_changes(const uint32_t *ids, ints mask)
{
	uint32_t bits = 0;
	for (int i = 0; i < CHANGE_BITS; i++)
		bits |= (uint32_t)(((ids[i] ^ ids[i - 1]) & mask) != 0) << i;
	return bits;
}
