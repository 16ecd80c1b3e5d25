#pragma once

/* See lanes_c.h. */

#include <immintrin.h>

#include "base/util.h"
#include "geometry/quad.h"

#define LANES 8
#define CHANGE_BITS 32

typedef __m256 floats;
typedef __m256i ints;

// clang-format off
static ALWAYS_INLINE floats f_all(float value) { return _mm256_set1_ps(value); }
static ALWAYS_INLINE floats f_load(const float *from) { return _mm256_loadu_ps(from); }
static ALWAYS_INLINE void f_store(float *to, floats a) { _mm256_storeu_ps(to, a); }
static ALWAYS_INLINE floats f_add(floats a, floats b) { return _mm256_add_ps(a, b); }
static ALWAYS_INLINE floats f_sub(floats a, floats b) { return _mm256_sub_ps(a, b); }
static ALWAYS_INLINE floats f_mul(floats a, floats b) { return _mm256_mul_ps(a, b); }
static ALWAYS_INLINE floats f_div(floats a, floats b) { return _mm256_div_ps(a, b); }
static ALWAYS_INLINE floats f_from_ints(ints a) { return _mm256_cvtepi32_ps(a); }
static ALWAYS_INLINE ints f_truncate(floats a) { return _mm256_cvttps_epi32(a); }
static ALWAYS_INLINE ints f_bits(floats a) { return _mm256_castps_si256(a); }
static ALWAYS_INLINE floats f_from_bits(ints a) { return _mm256_castsi256_ps(a); }

static ALWAYS_INLINE ints i_all(uint32_t value) { return _mm256_set1_epi32((int)value); }
static ALWAYS_INLINE ints i_lane_numbers(void) { return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7); }
static ALWAYS_INLINE ints i_load(const void *from) { return _mm256_loadu_si256(from); }
static ALWAYS_INLINE void i_store(void *to, ints a) { _mm256_storeu_si256(to, a); }
static ALWAYS_INLINE ints i_add(ints a, ints b) { return _mm256_add_epi32(a, b); }
static ALWAYS_INLINE ints i_sub(ints a, ints b) { return _mm256_sub_epi32(a, b); }
static ALWAYS_INLINE ints i_mul(ints a, ints b) { return _mm256_mullo_epi32(a, b); }
static ALWAYS_INLINE ints i_and(ints a, ints b) { return _mm256_and_si256(a, b); }
static ALWAYS_INLINE ints i_or(ints a, ints b) { return _mm256_or_si256(a, b); }
static ALWAYS_INLINE ints i_min(ints a, ints b) { return _mm256_min_epi32(a, b); }
static ALWAYS_INLINE ints i_max(ints a, ints b) { return _mm256_max_epi32(a, b); }
static ALWAYS_INLINE ints i_right(ints a, int bits) { return _mm256_srli_epi32(a, bits); }
static ALWAYS_INLINE ints i_left(ints a, int bits) { return _mm256_slli_epi32(a, bits); }
static ALWAYS_INLINE ints i_greater(ints a, ints b) { return _mm256_cmpgt_epi32(a, b); }
static ALWAYS_INLINE ints i_equal(ints a, ints b) { return _mm256_cmpeq_epi32(a, b); }
static ALWAYS_INLINE uint32_t i_lane_bits(ints mask) { return _mm256_movemask_ps(f_from_bits(mask)); }
static ALWAYS_INLINE ints i_odd_bytes(ints a) { return _mm256_srli_epi16(a, 8); }
static ALWAYS_INLINE ints i_mul_halves(ints a, ints b) { return _mm256_mullo_epi16(a, b); }
// clang-format on

static ALWAYS_INLINE ints i_byte_distances(ints a, ints b)
{
	return i_or(_mm256_subs_epu8(a, b), _mm256_subs_epu8(b, a));
}

static ALWAYS_INLINE ints i_choose(ints mask, ints set, ints clear)
{
	return f_bits(_mm256_blendv_ps(f_from_bits(clear), f_from_bits(set), f_from_bits(mask)));
}

static ALWAYS_INLINE floats f_spread(quad a, int index)
{
	return _mm256_permutevar_ps(_mm256_set_m128(a, a), i_all(index));
}

static ALWAYS_INLINE ints i_join_halves(ints low, ints high)
{
	return _mm256_blend_epi16(low, _mm256_slli_epi32(high, 16), 0xaa);
}

static ALWAYS_INLINE ints i_look_up(const uint32_t table[8], ints index)
{
	return _mm256_permutevar8x32_epi32(i_load(table), index);
}

static ALWAYS_INLINE ints pair_everywhere(const uint32_t *words)
{
	return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)words));
}

/* Loads and blends are quicker than the gather instruction on most processors. */
static ALWAYS_INLINE floats four_pairs(const uint32_t *words, const uint32_t *at)
{
	ints low =
		_mm256_blend_epi32(pair_everywhere(words + at[0]), pair_everywhere(words + at[1]), 0x0c);
	ints high =
		_mm256_blend_epi32(pair_everywhere(words + at[4]), pair_everywhere(words + at[5]), 0xc0);
	return f_from_bits(_mm256_blend_epi32(low, high, 0xf0));
}

static ALWAYS_INLINE void i_fetch_pairs(const uint32_t *words, const uint32_t *offsets, ints *first,
                                        ints *second)
{
	floats a = four_pairs(words, offsets), b = four_pairs(words, offsets + 2);
	*first = f_bits(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)));
	*second = f_bits(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1)));
}

static ALWAYS_INLINE ints to_channel(floats value)
{
	/* Too large a value would convert to a negative one. A NaN passes, and does. */
	return f_truncate(_mm256_min_ps(f_all(255), value));
}

static ALWAYS_INLINE ints i_pixels(floats blue, floats green, floats red)
{
	ints planes = _mm256_packus_epi16(_mm256_packs_epi32(to_channel(blue), to_channel(green)),
	                                  _mm256_packs_epi32(to_channel(red), i_all(255)));
	const int64_t first = 0x0d0905010c080400, second = 0x0f0b07030e0a0602;
	return _mm256_shuffle_epi8(planes, _mm256_setr_epi64x(first, second, first, second));
}

static ALWAYS_INLINE uint32_t i_changes(const uint32_t *ids)
{
	ints same[4];
	for (int k = 0; k < 4; k++)
		same[k] = _mm256_cmpeq_epi32(i_load(ids + 8 * k), i_load(ids + 8 * k - 1));
	ints bytes = _mm256_packs_epi16(_mm256_packs_epi32(same[0], same[1]),
	                                _mm256_packs_epi32(same[2], same[3]));
	return ~(uint32_t)_mm256_movemask_epi8(
		_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}
