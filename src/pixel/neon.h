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
	value = vrev64q_u32(value);
	return vextq_u32(value, value, 2);
}

/* The bytes of `table` that `indices` name. */
static ALWAYS_INLINE uint8x16_t look_up(uint8x8_t table, uint8x16_t indices)
{
#ifdef __aarch64__
	return vqtbl1q_u8(vcombine_u8(table, vdup_n_u8(0)), indices);
#else
	return vcombine_u8(vtbl1_u8(table, vget_low_u8(indices)),
	                   vtbl1_u8(table, vget_high_u8(indices)));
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
