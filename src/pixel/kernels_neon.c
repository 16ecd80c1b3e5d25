#include <string.h>

#include "pixel/kernels.h"
#include "pixel/neon.h"

static void fill(uint32_t *out, uint32_t color, int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		vst1q_u32(out + i, vdupq_n_u32(color));
		vst1q_u32(out + i + 4, vdupq_n_u32(color));
	}
	for (; i < count; i++)
		out[i] = color;
}

static void mix(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight, int count)
{
	if (weight == 0 || weight == 256) {
		memmove(out, weight ? b : a, count * sizeof(*out));
		return;
	}
	uint8x8_t of_a = vdup_n_u8((uint8_t)(256 - weight)), of_b = vdup_n_u8((uint8_t)weight);
	int i = 0;
	for (; i + 4 <= count; i += 4) {
		uint8x16_t from = vreinterpretq_u8_u32(vld1q_u32(a + i));
		uint8x16_t to = vreinterpretq_u8_u32(vld1q_u32(b + i));
		uint16x8_t low = vmlal_u8(vmull_u8(vget_low_u8(from), of_a), vget_low_u8(to), of_b);
		uint16x8_t high = vmlal_u8(vmull_u8(vget_high_u8(from), of_a), vget_high_u8(to), of_b);
		vst1q_u8((uint8_t *)(out + i), vcombine_u8(vrshrn_n_u16(low, 8), vrshrn_n_u16(high, 8)));
	}
	if (i < count)
		pixel_kernels_c.mix(out + i, a + i, b + i, weight, count - i);
}

static void mix_each(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *weights,
                     int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		uint8x8_t given = vld1_u8(weights + i);
		uint16x8_t weight = vaddl_u8(given, vshr_n_u8(given, 7));
		uint8x8x4_t from = load_planes(a + i), to = load_planes(b + i);
		for (int c = 0; c < 4; c++) {
			/* The difference may wrap, but the sum comes back into range. */
			uint16x8_t sum =
				vmlaq_u16(vshll_n_u8(from.val[c], 8), vsubl_u8(to.val[c], from.val[c]), weight);
			from.val[c] = vrshrn_n_u16(sum, 8);
		}
		store_planes(out + i, from);
	}
	if (i < count)
		pixel_kernels_c.mix_each(out + i, a + i, b + i, weights + i, count - i);
}

static ALWAYS_INLINE uint8x8_t scale(uint8x8_t channel, uint8x8_t factor)
{
	uint16x8_t product = vmull_u8(channel, factor);
	return vraddhn_u16(product, vrshrq_n_u16(product, 8));
}

static void over(uint32_t *out, const uint32_t *top, const uint32_t *bottom, int opacity, int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		uint8x8x4_t upper = load_planes(top + i), lower = load_planes(bottom + i);
		if (opacity != 255) {
			for (int c = 0; c < 4; c++)
				upper.val[c] = scale(upper.val[c], vdup_n_u8((uint8_t)opacity));
		}
		uint8x8_t left = vmvn_u8(upper.val[3]);
		for (int c = 0; c < 4; c++)
			lower.val[c] = vadd_u8(upper.val[c], scale(lower.val[c], left));
		store_planes(out + i, lower);
	}
	if (i < count)
		pixel_kernels_c.over(out + i, top + i, bottom + i, opacity, count - i);
}

static void shade(uint32_t *out, const uint32_t *colors, const int16_t *light,
                  const struct lighting *lighting, const uint8_t *dither, int count)
{
	uint8x8x4_t shadow = vld4_dup_u8((const uint8_t *)&lighting->shadow);
	uint8x8x4_t highlight = vld4_dup_u8((const uint8_t *)&lighting->highlight);
	int16x8_t thresholds = vreinterpretq_s16_u16(vmovl_u8(vld1_u8(dither)));
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		int16x8_t lights = vld1q_s16(light + i), amount = vabsq_s16(lights);
		uint8x8_t dark = vmovn_u16(vcltq_s16(lights, vdupq_n_s16(0)));
		uint8x8x4_t own = load_planes(colors + i);
		for (int c = 0; c < 4; c++) {
			uint8x8_t goal = vbsl_u8(dark, shadow.val[c], highlight.val[c]);
			int16x8_t gap_q6 = vshlq_n_s16(vreinterpretq_s16_u16(vsubl_u8(goal, own.val[c])), 6);
			int16x8_t change_q6 = vaddq_s16(vqrdmulhq_s16(gap_q6, amount), thresholds);
			own.val[c] = vadd_u8(own.val[c], vreinterpret_u8_s8(vshrn_n_s16(change_q6, 6)));
		}
		store_planes(out + i, own);
	}
	if (i < count)
		pixel_kernels_c.shade(out + i, colors + i, light + i, lighting, dither, count - i);
}

/*
 * NEON has no gather, and a Cortex-A53 stalls on values that go straight from vector to scalar
 * registers. So sampling takes two passes over a batch: addresses and weights, then fetches.
 */
#define BATCH 64

struct batch {
	uint32_t offsets[BATCH];
	uint32_t right_q6[BATCH];  /* in each byte */
	uint32_t lower_q15[BATCH]; /* in each half */
};

struct sampler {
	struct sample_axis across, down;
	uint16_t stride;
	enum texture_wrap wrap;
};

static ALWAYS_INLINE struct sampler sampler_for(const struct surface *level, enum texture_wrap wrap)
{
	return (struct sampler){sample_axis(level->width, wrap), sample_axis(level->height, wrap),
	                        (uint16_t)level->stride, wrap};
}

static ALWAYS_INLINE uint32x4_t texels_q16(uint16x4_t fraction, struct sample_axis axis,
                                           enum texture_wrap wrap, bool from_centre)
{
	uint16x4_t half = vdup_n_u16(from_centre ? axis.half_texel : 0);
	if (wrap == TEXTURE_MIRROR) {
		uint16x4_t reflected = vreinterpret_u16_s16(vshr_n_s16(vreinterpret_s16_u16(fraction), 15));
		fraction = vqsub_u16(veor_u16(fraction, reflected), half);
	} else {
		fraction = vsub_u16(fraction, half);
	}
	return vmull_n_u16(fraction, axis.period_texels);
}

/* Returns how many of `count` positions the batch took: a multiple of four. */
static ALWAYS_INLINE int fill_batch(struct batch *batch, const struct sampler *sampler,
                                    const uint32_t *positions, int count, bool bilinear)
{
	count = min_int(count & ~3, BATCH);
	for (int i = 0; i < count; i += 4) {
		uint16x4x2_t position = vld2_u16((const uint16_t *)(positions + i));
		uint32x4_t x = texels_q16(position.val[0], sampler->across, sampler->wrap, bilinear);
		uint32x4_t y = texels_q16(position.val[1], sampler->down, sampler->wrap, bilinear);
		vst1q_u32(batch->offsets + i,
		          vmlal_n_u16(vshrq_n_u32(x, 16), vshrn_n_u32(y, 16), sampler->stride));
		if (!bilinear)
			continue;
		uint32x4_t right = vrshrq_n_u32(vshlq_n_u32(x, 16), 26);
		uint32x4_t lower = vshrq_n_u32(vshlq_n_u32(y, 16), 17);
		vst1q_u32(batch->right_q6 + i, vmulq_n_u32(right, 0x01010101));
		vst1q_u32(batch->lower_q15 + i, vsliq_n_u32(lower, lower, 16));
	}
	return count;
}

static void sample_nearest(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                           const uint32_t *positions, int count)
{
	struct sampler sampler = sampler_for(level, wrap);
	const uint32_t *texels = level->pixels;
	int done = 0;
	while (done + 4 <= count) {
		struct batch batch;
		int taken = fill_batch(&batch, &sampler, positions + done, count - done, false);
		for (int i = 0; i < taken; i += 4) {
			const uint32_t *at = batch.offsets + i;
			uint32x4_t colors = vld1q_dup_u32(texels + at[0]);
			colors = vld1q_lane_u32(texels + at[1], colors, 1);
			colors = vld1q_lane_u32(texels + at[2], colors, 2);
			colors = vld1q_lane_u32(texels + at[3], colors, 3);
			vst1q_u32(out + done + i, colors);
		}
		done += taken;
	}
	if (done < count)
		pixel_kernels_c.sample_nearest(out + done, level, wrap, positions + done, count - done);
}

/* For two pixels, the weighted sum of a texel and its right neighbour. */
static ALWAYS_INLINE int16x8_t blend_across(const uint32_t *texels, const uint32_t *at,
                                            uint8x8_t left_q6, uint8x8_t right_q6)
{
	uint32x2x2_t sides = vzip_u32(vld1_u32(texels + at[0]), vld1_u32(texels + at[1]));
	return vreinterpretq_s16_u16(vmlal_u8(vmull_u8(vreinterpret_u8_u32(sides.val[0]), left_q6),
	                                      vreinterpret_u8_u32(sides.val[1]), right_q6));
}

static ALWAYS_INLINE uint8x8_t bilinear_pair(const uint32_t *upper, const uint32_t *lower,
                                             const uint32_t *at, uint8x8_t right_q6,
                                             uint32x4_t lower_q15)
{
	uint8x8_t left_q6 = vsub_u8(vdup_n_u8(64), right_q6);
	int16x8_t above = blend_across(upper, at, left_q6, right_q6);
	int16x8_t below = blend_across(lower, at, left_q6, right_q6);
	int16x8_t change = vqrdmulhq_s16(vsubq_s16(below, above), vreinterpretq_s16_u32(lower_q15));
	return vqrshrun_n_s16(vaddq_s16(above, change), 6);
}

static void sample_bilinear(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                            const uint32_t *positions, int count)
{
	struct sampler sampler = sampler_for(level, wrap);
	const uint32_t *upper = level->pixels, *lower = upper + level->stride;
	int done = 0;
	while (done + 4 <= count) {
		struct batch batch;
		int taken = fill_batch(&batch, &sampler, positions + done, count - done, true);
		for (int i = 0; i < taken; i += 4) {
			const uint32_t *at = batch.offsets + i;
			uint8x16_t right = vreinterpretq_u8_u32(vld1q_u32(batch.right_q6 + i));
			uint32x4_t down = vld1q_u32(batch.lower_q15 + i);
			uint32x4x2_t downs = vzipq_u32(down, down);
			uint8x8_t first = bilinear_pair(upper, lower, at, vget_low_u8(right), downs.val[0]);
			uint8x8_t second =
				bilinear_pair(upper, lower, at + 2, vget_high_u8(right), downs.val[1]);
			vst1q_u8((uint8_t *)(out + done + i), vcombine_u8(first, second));
		}
		done += taken;
	}
	if (done < count)
		pixel_kernels_c.sample_bilinear(out + done, level, wrap, positions + done, count - done);
}

static void stretch(uint32_t *out, const uint32_t *in, uint32_t x_q16, uint32_t step_q16, int count)
{
	uint16x8_t fractions =
		vcombine_u16(vdup_n_u16((uint16_t)x_q16), vdup_n_u16((uint16_t)(x_q16 + step_q16)));
	int i = 0;
	for (; i + 2 <= count; i += 2, x_q16 += 2 * step_q16) {
		uint32x2x2_t sides =
			vzip_u32(vld1_u32(in + (x_q16 >> 16)), vld1_u32(in + ((x_q16 + step_q16) >> 16)));
		uint8x8_t left = vreinterpret_u8_u32(sides.val[0]), weight = vshrn_n_u16(fractions, 8);
		uint16x8_t sum = vmlal_u8(vshll_n_u8(left, 8), vreinterpret_u8_u32(sides.val[1]), weight);
		vst1_u8((uint8_t *)(out + i), vrshrn_n_u16(vmlsl_u8(sum, left, weight), 8));
		fractions = vaddq_u16(fractions, vdupq_n_u16((uint16_t)(2 * step_q16)));
	}
	pixel_kernels_c.stretch(out + i, in, x_q16, step_q16, count - i);
}

static void reverse(uint32_t *out, const uint32_t *in, int count)
{
	int i = 0;
	for (; i + 4 <= count; i += 4)
		vst1q_u32(out + i, reverse4(vld1q_u32(in + count - 4 - i)));
	pixel_kernels_c.reverse(out + i, in, count - i);
}

static void swap_red_blue(uint32_t *out, const uint32_t *in, int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		uint8x8x4_t color = load_planes(in + i);
		store_planes(out + i,
		             (uint8x8x4_t){{color.val[2], color.val[1], color.val[0], color.val[3]}});
	}
	pixel_kernels_c.swap_red_blue(out + i, in + i, count - i);
}

static ALWAYS_INLINE uint16x8_t dithered_high_byte(uint8x8_t channel, uint8x8_t room,
                                                   uint8x8_t threshold)
{
	return vshll_n_u8(vadd_u8(vsub_u8(channel, room), threshold), 8);
}

static void pack_565(uint16_t *out, const uint32_t *in, const uint8_t *dither, int count)
{
	uint8x8_t for_5 = vshr_n_u8(vld1_u8(dither), 3), for_6 = vshr_n_u8(for_5, 1);
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		uint8x8x4_t color = load_planes(in + i);
		uint16x8_t blue = dithered_high_byte(color.val[0], vshr_n_u8(color.val[0], 5), for_5);
		uint16x8_t green = dithered_high_byte(color.val[1], vshr_n_u8(color.val[1], 6), for_6);
		uint16x8_t red = dithered_high_byte(color.val[2], vshr_n_u8(color.val[2], 5), for_5);
		vst1q_u16(out + i, vsriq_n_u16(vsriq_n_u16(red, green, 5), blue, 11));
	}
	pixel_kernels_c.pack_565(out + i, in + i, dither, count - i);
}

static ALWAYS_INLINE void transpose_block(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in,
                                          ptrdiff_t in_stride)
{
	uint32x4x2_t even = vzipq_u32(vld1q_u32(in), vld1q_u32(in + 2 * in_stride));
	uint32x4x2_t odd = vzipq_u32(vld1q_u32(in + in_stride), vld1q_u32(in + 3 * in_stride));
	for (int half = 0; half < 2; half++) {
		uint32x4x2_t columns = vzipq_u32(even.val[half], odd.val[half]);
		vst1q_u32(out + 2 * half * out_stride, columns.val[0]);
		vst1q_u32(out + (2 * half + 1) * out_stride, columns.val[1]);
	}
}

static void transpose(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in, ptrdiff_t in_stride,
                      struct size out_size)
{
	struct size blocks = {out_size.width & ~3, out_size.height & ~3};
	for (int x = 0; x < blocks.width; x += 4) {
		for (int y = 0; y < blocks.height; y += 4)
			transpose_block(out + y * out_stride + x, out_stride, in + x * in_stride + y,
			                in_stride);
	}
	transpose_edges(out, out_stride, in, in_stride, out_size, blocks);
}

const struct pixel_kernels pixel_kernels_neon = {
	.fill = fill,
	.mix = mix,
	.mix_each = mix_each,
	.over = over,
	.shade = shade,
	.sample_nearest = sample_nearest,
	.sample_bilinear = sample_bilinear,
	.stretch = stretch,
	.reverse = reverse,
	.swap_red_blue = swap_red_blue,
	.pack_565 = pack_565,
	.transpose = transpose,
};
