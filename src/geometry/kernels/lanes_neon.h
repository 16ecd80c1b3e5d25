#pragma once

/*
 * See lanes_c.h. ARMv7's NEON flushes denormals to zero, which changes no pixel: wherever one can
 * arise, a far larger number is added to it or it is truncated.
 */

#include <arm_neon.h>

#include "base/util.h"

#define LANES 4
#define CHANGE_BITS 32

typedef float32x4_t floats;
typedef uint32x4_t ints;

// clang-format off
static ALWAYS_INLINE int32x4_t as_signed(ints a) { return vreinterpretq_s32_u32(a); }

static ALWAYS_INLINE floats f_all(float value) { return vdupq_n_f32(value); }
static ALWAYS_INLINE floats f_load(const float *from) { return vld1q_f32(from); }
static ALWAYS_INLINE void f_store(float *to, floats a) { vst1q_f32(to, a); }
static ALWAYS_INLINE floats f_add(floats a, floats b) { return vaddq_f32(a, b); }
static ALWAYS_INLINE floats f_sub(floats a, floats b) { return vsubq_f32(a, b); }
static ALWAYS_INLINE floats f_mul(floats a, floats b) { return vmulq_f32(a, b); }
static ALWAYS_INLINE floats f_mul_add(floats a, floats b, floats c) { return vfmaq_f32(c, a, b); }
static ALWAYS_INLINE floats f_mul_sub(floats a, floats b, floats c) { return vfmsq_f32(c, a, b); }
static ALWAYS_INLINE floats f_from_ints(ints a) { return vcvtq_f32_s32(as_signed(a)); }
static ALWAYS_INLINE ints f_truncate(floats a) { return vreinterpretq_u32_s32(vcvtq_s32_f32(a)); }
static ALWAYS_INLINE ints f_bits(floats a) { return vreinterpretq_u32_f32(a); }
static ALWAYS_INLINE floats f_from_bits(ints a) { return vreinterpretq_f32_u32(a); }

static ALWAYS_INLINE ints i_all(uint32_t value) { return vdupq_n_u32(value); }
static ALWAYS_INLINE ints i_lane_numbers(void) { return (ints){0, 1, 2, 3}; }
static ALWAYS_INLINE ints i_load(const void *from) { return vld1q_u32(from); }
static ALWAYS_INLINE void i_store(void *to, ints a) { vst1q_u32(to, a); }
static ALWAYS_INLINE ints i_add(ints a, ints b) { return vaddq_u32(a, b); }
static ALWAYS_INLINE ints i_sub(ints a, ints b) { return vsubq_u32(a, b); }
static ALWAYS_INLINE ints i_mul(ints a, ints b) { return vmulq_u32(a, b); }
static ALWAYS_INLINE ints i_mul_small(ints a, ints b) { return vmulq_u32(a, b); }
static ALWAYS_INLINE ints i_grey(ints a) { return vmulq_n_u32(a, 0x010101); }
static ALWAYS_INLINE ints i_and(ints a, ints b) { return vandq_u32(a, b); }
static ALWAYS_INLINE ints i_or(ints a, ints b) { return vorrq_u32(a, b); }
static ALWAYS_INLINE ints i_and_not(ints a, ints b) { return vbicq_u32(a, b); }
static ALWAYS_INLINE ints i_min(ints a, ints b) { return (ints)vminq_s32(as_signed(a), as_signed(b)); }
static ALWAYS_INLINE ints i_max(ints a, ints b) { return (ints)vmaxq_s32(as_signed(a), as_signed(b)); }
static ALWAYS_INLINE ints i_join_halves(ints low, ints high) { return vsliq_n_u32(low, high, 16); }
static ALWAYS_INLINE ints i_right(ints a, int bits) { return a >> bits; }
static ALWAYS_INLINE ints i_right_signed(ints a, int bits) { return (ints)(as_signed(a) >> bits); }
static ALWAYS_INLINE ints i_left(ints a, int bits) { return a << bits; }
static ALWAYS_INLINE ints i_greater(ints a, ints b) { return vcgtq_s32(as_signed(a), as_signed(b)); }
static ALWAYS_INLINE ints i_choose(ints mask, ints set, ints clear) { return vbslq_u32(mask, set, clear); }
static ALWAYS_INLINE ints i_choose_by_sign(ints sign, ints negative, ints other) { return i_choose(i_right_signed(sign, 31), negative, other); }
static ALWAYS_INLINE ints i_equal(ints a, ints b) { return vceqq_u32(a, b); }
static ALWAYS_INLINE ints i_odd_bytes(ints a) { return (ints)vshrq_n_u16((uint16x8_t)a, 8); }
static ALWAYS_INLINE ints i_mul_halves(ints a, ints b) { return (ints)vmulq_u16((uint16x8_t)a, (uint16x8_t)b); }
static ALWAYS_INLINE ints i_byte_distances(ints a, ints b) { return (ints)vabdq_u8((uint8x16_t)a, (uint8x16_t)b); }
// clang-format on

static ALWAYS_INLINE uint32_t i_lane_bits(ints mask)
{
	ints bits = i_and(mask, (ints){1, 2, 4, 8});
#ifdef __aarch64__
	return vaddvq_u32(bits);
#else
	uint32x2_t sums = vadd_u32(vget_low_u32(bits), vget_high_u32(bits));
	return vget_lane_u32(vpadd_u32(sums, sums), 0);
#endif
}

static ALWAYS_INLINE floats f_div(floats a, floats b)
{
#ifdef __aarch64__
	return vdivq_f32(a, b);
#else
	/* ARMv7 divides exactly only one lane at a time. */
	return (floats){a[0] / b[0], a[1] / b[1], a[2] / b[2], a[3] / b[3]};
#endif
}

static ALWAYS_INLINE ints i_dot_halves(ints a, ints b)
{
	int32x4_t lows = vmull_s16(vmovn_s32(as_signed(a)), vmovn_s32(as_signed(b)));
	return (ints)vmlal_s16(lows, vshrn_n_s32(as_signed(a), 16), vshrn_n_s32(as_signed(b), 16));
}

static ALWAYS_INLINE void transpose(floats out[4], const floats in[4])
{
	float32x4x2_t even = vzipq_f32(in[0], in[2]), odd = vzipq_f32(in[1], in[3]);
	for (int k = 0; k < 2; k++) {
		float32x4x2_t both = vzipq_f32(even.val[k], odd.val[k]);
		out[2 * k] = both.val[0];
		out[2 * k + 1] = both.val[1];
	}
}

static ALWAYS_INLINE void f_gather(floats out[4], const void *const from[LANES])
{
	transpose(out, (floats[]){f_load(from[0]), f_load(from[1]), f_load(from[2]), f_load(from[3])});
}

static ALWAYS_INLINE void f_scatter(void *const to[LANES], const floats in[4])
{
	floats each[4];
	transpose(each, in);
	for (int k = 0; k < 4; k++)
		f_store(to[k], each[k]);
}

static ALWAYS_INLINE void f_evaluate(floats out[8], const float *const planes[LANES], floats x,
                                     floats y)
{
	for (int half = 0; half < 8; half += 4) {
		floats each[4];
		for (int k = 0; k < 4; k++)
			each[k] =
				f_mul_add(f_load(planes[k] + 8 + half), f_all(x[k]),
			              f_mul_add(f_load(planes[k] + 16 + half), y, f_load(planes[k] + half)));
		transpose(out + half, each);
	}
}

static ALWAYS_INLINE ints i_look_up(const uint32_t table[8], ints index)
{
	uint8x16_t bytes = vreinterpretq_u8_u32(vmlaq_n_u32(i_all(0x03020100), index, 0x04040404));
	const uint8_t *from = (const uint8_t *)table;
#ifdef __aarch64__
	return vreinterpretq_u32_u8(
		vqtbl2q_u8((uint8x16x2_t){{vld1q_u8(from), vld1q_u8(from + 16)}}, bytes));
#else
	uint8x8x4_t all = {{vld1_u8(from), vld1_u8(from + 8), vld1_u8(from + 16), vld1_u8(from + 24)}};
	return vreinterpretq_u32_u8(
		vcombine_u8(vtbl4_u8(all, vget_low_u8(bytes)), vtbl4_u8(all, vget_high_u8(bytes))));
#endif
}

static ALWAYS_INLINE void i_fetch_pairs(const uint32_t *words, const uint32_t *offsets, ints *first,
                                        ints *second)
{
	uint32x4x2_t both =
		vuzpq_u32(vcombine_u32(vld1_u32(words + offsets[0]), vld1_u32(words + offsets[1])),
	              vcombine_u32(vld1_u32(words + offsets[2]), vld1_u32(words + offsets[3])));
	*first = both.val[0];
	*second = both.val[1];
}

/* Each lane's four texels stay side by side, as two sums of two. */
static ALWAYS_INLINE void i_fetch_blend(ints out[2], const uint32_t *uppers, const uint32_t *upper,
                                        const uint32_t *lowers, const uint32_t *lower, ints weights)
{
	uint8x16x2_t twice = vzipq_u8((uint8x16_t)weights, (uint8x16_t)weights);
	ints sums[2];
	for (int half = 0; half < 2; half++) {
		uint8x16x2_t spread = vzipq_u8(twice.val[half], twice.val[half]);
		uint16x4_t each[2];
		for (int k = 0; k < 2; k++) {
			uint16x8_t sides =
				vmlal_u8(vmull_u8(vld1_u8((const uint8_t *)(uppers + upper[2 * half + k])),
			                      vget_low_u8(spread.val[k])),
			             vld1_u8((const uint8_t *)(lowers + lower[2 * half + k])),
			             vget_high_u8(spread.val[k]));
			each[k] = vadd_u16(vget_low_u16(sides), vget_high_u16(sides));
		}
		sums[half] = (ints)vcombine_u16(each[0], each[1]);
	}
	uint32x4x2_t both = vuzpq_u32(sums[0], sums[1]);
	out[0] = both.val[0];
	out[1] = both.val[1];
}

/* The conversion itself turns NaN and what is negative into 0. */
static ALWAYS_INLINE ints to_channel(floats value)
{
	return vminq_u32(vcvtq_u32_f32(value), i_all(255));
}

static ALWAYS_INLINE ints i_pixels(floats blue, floats green, floats red)
{
	return vsliq_n_u32(vsliq_n_u32(to_channel(blue), to_channel(green), 8),
	                   i_or(to_channel(red), i_all(0xff00)), 16);
}

/* Eight bytes, each holding its own bit if that id has changed. */
static ALWAYS_INLINE uint8x8_t changed_bits(const uint32_t *ids, ints mask)
{
	uint16x8_t changed =
		vcombine_u16(vmovn_u32(vtstq_u32(i_load(ids) ^ i_load(ids - 1), mask)),
	                 vmovn_u32(vtstq_u32(i_load(ids + 4) ^ i_load(ids + 3), mask)));
	return vand_u8(vcreate_u8(0x8040201008040201), vmovn_u16(changed));
}

/* Moving a result out of a vector is slow, so one move serves 32 ids. */
static ALWAYS_INLINE uint32_t i_changes(const uint32_t *ids, ints mask)
{
	uint8x8_t sums = vpadd_u8(vpadd_u8(changed_bits(ids, mask), changed_bits(ids + 8, mask)),
	                          vpadd_u8(changed_bits(ids + 16, mask), changed_bits(ids + 24, mask)));
	return vget_lane_u32(vreinterpret_u32_u8(vpadd_u8(sums, sums)), 0);
}
