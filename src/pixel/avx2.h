#pragma once

/* What all files of AVX2 kernels share. */

#include <immintrin.h>

#include "base/util.h"

static ALWAYS_INLINE __m256i load8(const void *from)
{
	return _mm256_loadu_si256(from);
}

static ALWAYS_INLINE void store8(void *to, __m256i value)
{
	_mm256_storeu_si256(to, value);
}

/* Pixels may be bound for memory that no cache holds, so this asks for the lines further on. */
static ALWAYS_INLINE void store_pixels(uint32_t *to, __m256i pixels)
{
	__builtin_prefetch(to + 256);
	store8(to, pixels);
}

/* Eight bytes, each in a 32-bit lane. */
static ALWAYS_INLINE __m256i load8_bytes(const uint8_t *from)
{
	return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
}

static ALWAYS_INLINE __m256i reverse8(__m256i value)
{
	return _mm256_permutevar8x32_epi32(value, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

/* The same shuffle in both halves; each 64-bit pattern lists its bytes from the right. */
static ALWAYS_INLINE __m256i shuffle_bytes(__m256i value, int64_t low, int64_t high)
{
	return _mm256_shuffle_epi8(value, _mm256_setr_epi64x(low, high, low, high));
}

/* Eight pixels with 16 bits for each channel: 0, 1, 4 and 5 in `low`, the others in `high`. */
struct wide {
	__m256i low, high;
};

static ALWAYS_INLINE struct wide widen(__m256i pixels)
{
	__m256i zero = _mm256_setzero_si256();
	return (struct wide){_mm256_unpacklo_epi8(pixels, zero), _mm256_unpackhi_epi8(pixels, zero)};
}

/* The low word of each pixel's lane, for all four of its channels. */
static ALWAYS_INLINE struct wide spread_low_word(__m256i lanes)
{
	return (struct wide){shuffle_bytes(lanes, 0x0100010001000100, 0x0504050405040504),
	                     shuffle_bytes(lanes, 0x0908090809080908, 0x0d0c0d0c0d0c0d0c)};
}

static ALWAYS_INLINE struct wide spread_high_word(__m256i lanes)
{
	return (struct wide){shuffle_bytes(lanes, 0x0302030203020302, 0x0706070607060706),
	                     shuffle_bytes(lanes, 0x0b0a0b0a0b0a0b0a, 0x0f0e0f0e0f0e0f0e)};
}
