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
