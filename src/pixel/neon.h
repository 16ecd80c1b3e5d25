#pragma once

/* What all files of NEON kernels share. They build for both arm64 and ARMv7. */

#include <arm_neon.h>

#include "base/util.h"

/* Eight pixels as four planes: blue, green, red and alpha. */
static ALWAYS_INLINE uint8x8x4_t load_planes(const uint32_t *pixels)
{
	return vld4_u8((const uint8_t *)pixels);
}

static ALWAYS_INLINE void store_planes(uint32_t *pixels, uint8x8x4_t planes)
{
	vst4_u8((uint8_t *)pixels, planes);
}

static ALWAYS_INLINE uint32x4_t reverse4(uint32x4_t value)
{
#ifdef __aarch64__
	static const uint8_t backward[] = {12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3};
	return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(value), vld1q_u8(backward)));
#else
	value = vrev64q_u32(value);
	return vextq_u32(value, value, 2);
#endif
}

/* These take the upper halves. From vget_high, GCC would first move each to another register. */
static ALWAYS_INLINE uint32x4_t multiply_upper(uint16x8_t a, uint16x8_t b)
{
#ifdef __aarch64__
	return vmull_high_u16(a, b);
#else
	return vmull_u16(vget_high_u16(a), vget_high_u16(b));
#endif
}

static ALWAYS_INLINE uint32x4_t add_product_of_upper(uint32x4_t sum, uint16x8_t a, uint16x8_t b)
{
#ifdef __aarch64__
	return vmlal_high_u16(sum, a, b);
#else
	return vmlal_u16(sum, vget_high_u16(a), vget_high_u16(b));
#endif
}

/* In each lane, the high word of `low` below that of `high`. */
static ALWAYS_INLINE uint32x4_t join_high_words(uint32x4_t low, uint32x4_t high)
{
#ifdef __aarch64__
	return vreinterpretq_u32_u16(
		vtrn2q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high)));
#else
	return vsriq_n_u32(high, low, 16);
#endif
}

/* Two pairs of neighbouring pixels, as both left ones and then both right ones. */
static ALWAYS_INLINE uint8x16_t load_sides(const void *first, const void *second)
{
#ifdef __aarch64__
	return vreinterpretq_u8_u32(vzip1q_u32(vcombine_u32(vld1_u32(first), vdup_n_u32(0)),
	                                       vcombine_u32(vld1_u32(second), vdup_n_u32(0))));
#else
	uint32x2x2_t sides = vzip_u32(vld1_u32(first), vld1_u32(second));
	return vreinterpretq_u8_u32(vcombine_u32(sides.val[0], sides.val[1]));
#endif
}
