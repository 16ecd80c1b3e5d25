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
#define BATCH 256
/* An in-order core needs independent work to fill its waits; ARMv7 has registers for less. */
#define PAIRS_AT_ONCE (UINTPTR_MAX > UINT32_MAX ? 4 : 2)

struct batch {
	uint32_t byte_offsets[BATCH];
	uint32_t weights[BATCH]; /* a byte each for left and right, in Q6; then down, in Q15 */
};

/* Eight places along one side of a level. */
struct places {
	uint16x8_t between_q16, texels;
};

static ALWAYS_INLINE struct places places_of(uint16x8_t fractions, struct sample_axis axis,
                                             bool mirror, bool from_centre)
{
	if (mirror)
		fractions = veorq_u16(
			fractions, vreinterpretq_u16_s16(vshrq_n_s16(vreinterpretq_s16_u16(fractions), 15)));
	uint16x8_t half = vdupq_n_u16(axis.half_texel);
	if (from_centre)
		fractions = mirror ? vqsubq_u16(fractions, half) : vsubq_u16(fractions, half);
	uint16x8_t period = vdupq_n_u16(axis.period_texels);
	uint16x8x2_t words = vuzpq_u16(
		vreinterpretq_u16_u32(vmull_u16(vget_low_u16(fractions), vget_low_u16(period))),
		vreinterpretq_u16_u32(vmull_u16(vget_high_u16(fractions), vget_high_u16(period))));
	return (struct places){words.val[0], words.val[1]};
}

static ALWAYS_INLINE void locate(struct batch *restrict batch, const struct surface *level,
                                 enum texture_wrap wrap, const uint32_t *positions, int count,
                                 bool bilinear)
{
	struct sample_axis across = sample_axis(level->width, wrap),
					   down = sample_axis(level->height, wrap);
	uint16x8_t pitch_bytes = vdupq_n_u16((uint16_t)(level->stride * sizeof(uint32_t)));
	for (int i = 0; i < count; i += 8) {
		uint16x8x2_t position = vld2q_u16((const uint16_t *)(positions + i));
		struct places x = places_of(position.val[0], across, wrap == TEXTURE_MIRROR, bilinear);
		struct places y = places_of(position.val[1], down, wrap == TEXTURE_MIRROR, bilinear);
		vst1q_u32(batch->byte_offsets + i,
		          vmlal_u16(vshll_n_u16(vget_low_u16(x.texels), 2), vget_low_u16(y.texels),
		                    vget_low_u16(pitch_bytes)));
		vst1q_u32(batch->byte_offsets + i + 4,
		          vmlal_u16(vshll_n_u16(vget_high_u16(x.texels), 2), vget_high_u16(y.texels),
		                    vget_high_u16(pitch_bytes)));
		if (!bilinear)
			continue;
		uint16x8_t sides_q6 =
			vmlaq_u16(vdupq_n_u16(64), vrshrq_n_u16(x.between_q16, 10), vdupq_n_u16(255));
		uint16x8x2_t weights = vzipq_u16(sides_q6, vshrq_n_u16(y.between_q16, 1));
		vst1q_u16((uint16_t *)(batch->weights + i), weights.val[0]);
		vst1q_u16((uint16_t *)(batch->weights + i + 4), weights.val[1]);
	}
}

/* Returns how many of `count` positions the batch took: a multiple of eight. */
static ALWAYS_INLINE int fill_batch(struct batch *batch, const struct surface *level,
                                    enum texture_wrap wrap, const uint32_t *positions, int count,
                                    bool bilinear)
{
	count = min_int(count & ~7, BATCH);
	/* Each kind of wrap gets a loop of its own. */
	if (wrap == TEXTURE_MIRROR)
		locate(batch, level, TEXTURE_MIRROR, positions, count, bilinear);
	else
		locate(batch, level, TEXTURE_REPEAT, positions, count, bilinear);
	return count;
}

/* Keeps the compiler from gathering lane by lane, which takes three times as long. */
static ALWAYS_INLINE uint32_t in_scalar_register(uint32_t value)
{
	__asm__("" : "+r"(value));
	return value;
}

static void sample_nearest(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                           const uint32_t *positions, int count)
{
	const uint8_t *texels = (const uint8_t *)level->pixels;
	for (int taken; count >= 8; out += taken, positions += taken, count -= taken) {
		struct batch batch;
		taken = fill_batch(&batch, level, wrap, positions, count, false);
		for (int i = 0; i < taken; i += 8) {
			uint32_t colors[8];
			for (int k = 0; k < 8; k++)
				colors[k] =
					in_scalar_register(*(const uint32_t *)(texels + batch.byte_offsets[i + k]));
			for (int k = 0; k < 8; k++)
				out[i + k] = colors[k];
		}
	}
	if (count > 0)
		pixel_kernels_c.sample_nearest(out, level, wrap, positions, count);
}

/* For two pixels, the weighted sum of a texel and its right neighbour. */
static ALWAYS_INLINE int16x8_t blend_across(const uint8_t *texels, const uint32_t *at,
                                            uint8x16_t weights)
{
	uint8x16_t sides = load_sides(texels + at[0], texels + at[1]);
	return vreinterpretq_s16_u16(vmlal_u8(vmull_u8(vget_low_u8(sides), vget_low_u8(weights)),
	                                      vget_high_u8(sides), vget_high_u8(weights)));
}

static ALWAYS_INLINE uint8x8_t bilinear_pair(const uint8_t *upper, const uint8_t *lower,
                                             const struct batch *batch, int first)
{
	static const uint8_t across_bytes[] = {0, 0, 0, 0, 4, 4, 4, 4, 1, 1, 1, 1, 5, 5, 5, 5};
	static const uint8_t down_bytes[] = {2, 3, 2, 3, 2, 3, 2, 3, 6, 7, 6, 7, 6, 7, 6, 7};
	uint8x8_t weights = vreinterpret_u8_u32(vld1_u32(batch->weights + first));
	uint8x16_t across = look_up(weights, vld1q_u8(across_bytes));
	int16x8_t down_q15 = vreinterpretq_s16_u8(look_up(weights, vld1q_u8(down_bytes)));
	int16x8_t above = blend_across(upper, batch->byte_offsets + first, across);
	int16x8_t below = blend_across(lower, batch->byte_offsets + first, across);
	return vqrshrun_n_s16(vaddq_s16(above, vqrdmulhq_s16(vsubq_s16(below, above), down_q15)), 6);
}

static void sample_bilinear(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                            const uint32_t *positions, int count)
{
	const uint8_t *upper = (const uint8_t *)level->pixels;
	const uint8_t *lower = (const uint8_t *)(level->pixels + level->stride);
	for (int taken; count >= 8; out += taken, positions += taken, count -= taken) {
		struct batch batch;
		taken = fill_batch(&batch, level, wrap, positions, count, true);
		for (int i = 0; i < taken; i += 2 * PAIRS_AT_ONCE) {
			uint8x8_t pairs[PAIRS_AT_ONCE];
			for (int k = 0; k < PAIRS_AT_ONCE; k++)
				pairs[k] = bilinear_pair(upper, lower, &batch, i + 2 * k);
			for (int k = 0; k < PAIRS_AT_ONCE; k += 2)
				vst1q_u8((uint8_t *)(out + i + 2 * k), vcombine_u8(pairs[k], pairs[k + 1]));
		}
	}
	if (count > 0)
		pixel_kernels_c.sample_bilinear(out, level, wrap, positions, count);
}

static void stretch(uint32_t *out, const uint32_t *in, uint32_t x_q16, uint32_t step_q16, int count)
{
	uint16x8_t fractions =
		vcombine_u16(vdup_n_u16((uint16_t)x_q16), vdup_n_u16((uint16_t)(x_q16 + step_q16)));
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		uint8x8_t pairs[4];
		for (int k = 0; k < 4; k++, x_q16 += 2 * step_q16) {
			uint8x16_t sides = load_sides(in + (x_q16 >> 16), in + ((x_q16 + step_q16) >> 16));
			uint16x8_t gap = vsubl_u8(vget_high_u8(sides), vget_low_u8(sides));
			/* The gap may wrap, but the sum comes back into range. */
			pairs[k] = vrshrn_n_u16(
				vmlaq_u16(vshll_n_u8(vget_low_u8(sides), 8), gap, vshrq_n_u16(fractions, 8)), 8);
			fractions = vaddq_u16(fractions, vdupq_n_u16((uint16_t)(2 * step_q16)));
		}
		vst1q_u8((uint8_t *)(out + i), vcombine_u8(pairs[0], pairs[1]));
		vst1q_u8((uint8_t *)(out + i + 4), vcombine_u8(pairs[2], pairs[3]));
	}
	pixel_kernels_c.stretch(out + i, in, x_q16, step_q16, count - i);
}

static void stream(void *out, const uint32_t *in, int count)
{
	memcpy(out, in, count * sizeof(*in));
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
	.stream_nearest = sample_nearest,
	.sample_bilinear = sample_bilinear,
	.stretch = stretch,
	.stream = stream,
	.reverse = reverse,
	.swap_red_blue = swap_red_blue,
	.pack_565 = pack_565,
	.transpose = transpose,
};
