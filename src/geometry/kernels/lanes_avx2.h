#pragma once

/* See lanes_c.h. */

#include <immintrin.h>

#include "base/util.h"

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
static ALWAYS_INLINE floats f_mul_add(floats a, floats b, floats c) { return _mm256_fmadd_ps(a, b, c); }
static ALWAYS_INLINE floats f_mul_sub(floats a, floats b, floats c) { return _mm256_fnmadd_ps(a, b, c); }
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
static ALWAYS_INLINE ints i_mul_small(ints a, ints b) { return _mm256_madd_epi16(a, b); }
static ALWAYS_INLINE ints i_dot_halves(ints a, ints b) { return _mm256_madd_epi16(a, b); }
static ALWAYS_INLINE ints i_and(ints a, ints b) { return _mm256_and_si256(a, b); }
static ALWAYS_INLINE ints i_or(ints a, ints b) { return _mm256_or_si256(a, b); }
static ALWAYS_INLINE ints i_and_not(ints a, ints b) { return _mm256_andnot_si256(b, a); }
static ALWAYS_INLINE ints i_min(ints a, ints b) { return _mm256_min_epi32(a, b); }
static ALWAYS_INLINE ints i_max(ints a, ints b) { return _mm256_max_epi32(a, b); }
static ALWAYS_INLINE ints i_right(ints a, int bits) { return _mm256_srli_epi32(a, bits); }
static ALWAYS_INLINE ints i_right_signed(ints a, int bits) { return _mm256_srai_epi32(a, bits); }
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

static ALWAYS_INLINE ints i_choose_by_sign(ints sign, ints negative, ints other)
{
	return f_bits(_mm256_blendv_ps(f_from_bits(other), f_from_bits(negative), f_from_bits(sign)));
}

static ALWAYS_INLINE ints i_choose(ints mask, ints set, ints clear)
{
	return i_choose_by_sign(mask, set, clear);
}

/* Each half of the vectors by itself. */
static ALWAYS_INLINE void transpose(floats out[4], const floats in[4])
{
	floats a = _mm256_unpacklo_ps(in[0], in[1]), b = _mm256_unpacklo_ps(in[2], in[3]);
	floats c = _mm256_unpackhi_ps(in[0], in[1]), d = _mm256_unpackhi_ps(in[2], in[3]);
	out[0] = _mm256_shuffle_ps(a, b, _MM_SHUFFLE(1, 0, 1, 0));
	out[1] = _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 2, 3, 2));
	out[2] = _mm256_shuffle_ps(c, d, _MM_SHUFFLE(1, 0, 1, 0));
	out[3] = _mm256_shuffle_ps(c, d, _MM_SHUFFLE(3, 2, 3, 2));
}

static ALWAYS_INLINE void f_gather(floats out[4], const void *const from[LANES])
{
	floats pairs[4];
	for (int k = 0; k < 4; k++)
		pairs[k] = _mm256_loadu2_m128(from[k + 4], from[k]);
	transpose(out, pairs);
}

static ALWAYS_INLINE void f_scatter(void *const to[LANES], const floats in[4])
{
	floats pairs[4];
	transpose(pairs, in);
	for (int k = 0; k < 4; k++)
		_mm256_storeu2_m128(to[k + 4], to[k], pairs[k]);
}

static ALWAYS_INLINE floats evaluate_one(const float *planes, floats x, floats y)
{
	return f_mul_add(f_load(planes + 8), x, f_mul_add(f_load(planes + 16), y, f_load(planes)));
}

static ALWAYS_INLINE void f_evaluate(floats out[8], const float *const planes[LANES],
                                     floats columns, floats y)
{
	floats low[4], high[4], x = _mm256_broadcastss_ps(_mm256_castps256_ps128(columns));
	for (int k = 0; k < 4; k++) {
		floats a = evaluate_one(planes[k], k ? f_add(x, f_all((float)k)) : x, y);
		floats b = evaluate_one(planes[k + 4], f_add(x, f_all((float)k + 4)), y);
		floats middle = _mm256_permute2f128_ps(a, b, 0x21);
		low[k] = _mm256_blend_ps(a, middle, 0xf0);
		high[k] = _mm256_blend_ps(middle, b, 0xf0);
	}
	transpose(out, low);
	transpose(out + 4, high);
}

static ALWAYS_INLINE ints i_join_halves(ints low, ints high)
{
	return _mm256_blend_epi16(low, _mm256_slli_epi32(high, 16), 0xaa);
}

static ALWAYS_INLINE ints i_look_up(const uint32_t table[8], ints index)
{
	return _mm256_permutevar8x32_epi32(i_load(table), index);
}

static ALWAYS_INLINE __m128 two_pairs(const uint32_t *words, const uint32_t *at)
{
	return _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64((const void *)(words + at[0]))),
	                    (const void *)(words + at[1]));
}

/* Single loads are quicker than the gather instruction on most processors. */
static ALWAYS_INLINE floats four_pairs(const uint32_t *words, const uint32_t *at)
{
	return _mm256_set_m128(two_pairs(words, at + 4), two_pairs(words, at));
}

static ALWAYS_INLINE ints shuffle_halves(ints bytes, int64_t low, int64_t high)
{
	return _mm256_shuffle_epi8(bytes, _mm256_setr_epi64x(low, high, low, high));
}

static ALWAYS_INLINE ints i_grey(ints a)
{
	return shuffle_halves(a, 0x0504040401000000, 0x0d0c0c0c09080808);
}

static ALWAYS_INLINE void i_fetch_pairs(const uint32_t *words, const uint32_t *offsets, ints *first,
                                        ints *second)
{
	floats a = four_pairs(words, offsets), b = four_pairs(words, offsets + 2);
	*first = f_bits(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)));
	*second = f_bits(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1)));
}

static ALWAYS_INLINE ints weigh_pairs(floats pairs, ints weights)
{
	return _mm256_maddubs_epi16(
		shuffle_halves(f_bits(pairs), 0x0703060205010400, 0x0f0b0e0a0d090c08), weights);
}

/* The weights are signed bytes, which reach -128 but not 128. */
static ALWAYS_INLINE void i_fetch_blend(ints out[2], const uint32_t *uppers, const uint32_t *upper,
                                        const uint32_t *lowers, const uint32_t *lower, ints weights)
{
	const ints negative = _mm256_sub_epi8(i_all(0), weights);
	const int64_t each = 0x0101010101010101, first = 0x0100010001000100;
	floats sums[2];
	for (int k = 0; k < 2; k++) {
		int64_t at = first + 8 * k * each;
		ints above = weigh_pairs(four_pairs(uppers, upper + 2 * k),
		                         shuffle_halves(negative, at, at + 4 * each));
		ints below = weigh_pairs(four_pairs(lowers, lower + 2 * k),
		                         shuffle_halves(negative, at + 2 * each, at + 6 * each));
		sums[k] = f_from_bits(_mm256_abs_epi16(_mm256_add_epi16(above, below)));
	}
	out[0] = f_bits(_mm256_shuffle_ps(sums[0], sums[1], _MM_SHUFFLE(2, 0, 2, 0)));
	out[1] = f_bits(_mm256_shuffle_ps(sums[0], sums[1], _MM_SHUFFLE(3, 1, 3, 1)));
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
	return shuffle_halves(planes, 0x0d0905010c080400, 0x0f0b07030e0a0602);
}

static ALWAYS_INLINE uint32_t i_changes(const uint32_t *ids, ints mask)
{
	ints same[4];
	for (int k = 0; k < 4; k++)
		same[k] = i_equal(i_and(i_load(ids + 8 * k), mask), i_and(i_load(ids + 8 * k - 1), mask));
	ints bytes = _mm256_packs_epi16(_mm256_packs_epi32(same[0], same[1]),
	                                _mm256_packs_epi32(same[2], same[3]));
	return ~(uint32_t)_mm256_movemask_epi8(
		_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}
