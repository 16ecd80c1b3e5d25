#pragma once

/* What all files of NEON kernels share. They use only what both arm64 and ARMv7 have. */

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
