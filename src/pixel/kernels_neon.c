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

static ALWAYS_INLINE uint8x16_t load4(const uint32_t *pixels)
{
	return vreinterpretq_u8_u32(vld1q_u32(pixels));
}

static ALWAYS_INLINE void store8(uint32_t *pixels, uint8x16_t first, uint8x16_t second)
{
	vst1q_u32(pixels, vreinterpretq_u32_u8(first));
	vst1q_u32(pixels + 4, vreinterpretq_u32_u8(second));
}

/* The two weights add up to 256. */
static ALWAYS_INLINE uint8x16_t mix_four(uint8x16_t a, uint8x16_t b, uint8x16_t of_a,
                                         uint8x16_t of_b)
{
	uint16x8_t low =
		vmlal_u8(vmull_u8(vget_low_u8(a), vget_low_u8(of_a)), vget_low_u8(b), vget_low_u8(of_b));
	uint16x8_t high = vmlal_u8(vmull_u8(vget_high_u8(a), vget_high_u8(of_a)), vget_high_u8(b),
	                           vget_high_u8(of_b));
	return vcombine_u8(vrshrn_n_u16(low, 8), vrshrn_n_u16(high, 8));
}

static ALWAYS_INLINE void mix_eight(uint32_t *out, const uint32_t *a, const uint32_t *b,
                                    uint8x16_t of_b)
{
	uint8x16_t of_a = vsubq_u8(vdupq_n_u8(0), of_b);
	store8(out, mix_four(load4(a), load4(b), of_a, of_b),
	       mix_four(load4(a + 4), load4(b + 4), of_a, of_b));
}

/* A pixel's rounded mean with the truncated mean of both is exactly three quarters of it. */
static void mix_quarters(uint32_t *near_a, uint32_t *near_b, const uint32_t *a, const uint32_t *b,
                         int count)
{
	for (; count >= 8; count -= 8, near_a += 8, near_b += 8, a += 8, b += 8) {
		uint8x16_t from[] = {load4(a), load4(a + 4)}, to[] = {load4(b), load4(b + 4)};
		uint8x16_t middle[] = {vhaddq_u8(from[0], to[0]), vhaddq_u8(from[1], to[1])};
		store8(near_a, vrhaddq_u8(from[0], middle[0]), vrhaddq_u8(from[1], middle[1]));
		store8(near_b, vrhaddq_u8(to[0], middle[0]), vrhaddq_u8(to[1], middle[1]));
	}
	if (count > 0)
		pixel_kernels_c.mix_quarters(near_a, near_b, a, b, count);
}

static void mix(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight, int count)
{
	if (weight == 0 || weight == 256) {
		memmove(out, weight ? b : a, count * sizeof(*out));
		return;
	}
	for (; count >= 8; count -= 8, out += 8, a += 8, b += 8)
		mix_eight(out, a, b, vdupq_n_u8((uint8_t)weight));
	if (count > 0)
		pixel_kernels_c.mix(out, a, b, weight, count);
}

static void mix_groups(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *eighths,
                       int count)
{
	for (; count >= 8; count -= 8, out += 8, a += 8, b += 8)
		mix_eight(out, a, b, vshlq_n_u8(vld1q_dup_u8(eighths++), 5));
	if (count > 0)
		pixel_kernels_c.mix_groups(out, a, b, eighths, count);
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

/* This counts from the shadow, which is the same for all, by the share that the light leaves. */
static void darken(uint32_t *out, const uint32_t *colors, const int16_t *light,
                   const struct lighting *lighting, const uint8_t *dither, int count)
{
	uint8x8x4_t shadow = vld4_dup_u8((const uint8_t *)&lighting->shadow);
	uint16x8_t base_q6[4];
	for (int c = 0; c < 4; c++)
		base_q6[c] = vaddw_u8(vshll_n_u8(shadow.val[c], 6), vld1_u8(dither));
	for (; count >= 8; count -= 8, out += 8, colors += 8, light += 8) {
		int16x8_t minus_share = vsubq_s16(vdupq_n_s16(INT16_MIN), vld1q_s16(light));
		uint8x8x4_t own = load_planes(colors);
		for (int c = 0; c < 4; c++) {
			int16x8_t gap_q6 =
				vshlq_n_s16(vreinterpretq_s16_u16(vsubl_u8(shadow.val[c], own.val[c])), 6);
			uint16x8_t left_q6 = vreinterpretq_u16_s16(vqrdmulhq_s16(gap_q6, minus_share));
			own.val[c] = vshrn_n_u16(vaddq_u16(left_q6, base_q6[c]), 6);
		}
		store_planes(out, own);
	}
	if (count > 0)
		pixel_kernels_c.darken(out, colors, light, lighting, dither, count);
}

/*
 * NEON has no gather, and a Cortex-A53 stalls on values that go straight from vector to scalar
 * registers. So sampling takes two passes over a batch: addresses and weights, then fetches.
 */

struct batch {
	uint32_t byte_offsets[SAMPLE_BATCH];
	/*
	 * For each eight pixels, those of the upper row and then of the lower: left and right, in Q7.
	 */
	uint16_t weights[2 * SAMPLE_BATCH];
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
	uint16x8x2_t words =
		vuzpq_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(fractions), vget_low_u16(period))),
	              vreinterpretq_u16_u32(multiply_upper(fractions, period)));
	return (struct places){words.val[0], words.val[1]};
}

/* A row's weight, split into a byte for its left texel and one for its right. */
static ALWAYS_INLINE uint16x8_t split_weight(uint16x8_t row_q7, uint16x8_t right_q15)
{
	int16x8_t right_q7 =
		vqrdmulhq_s16(vreinterpretq_s16_u16(row_q7), vreinterpretq_s16_u16(right_q15));
	return vmlaq_u16(row_q7, vreinterpretq_u16_s16(right_q7), vdupq_n_u16(255));
}

static ALWAYS_INLINE void locate(struct batch *restrict batch, const struct surface *level,
                                 enum texture_wrap wrap, const uint32_t *positions, int count,
                                 bool bilinear)
{
	struct sample_axis across = sample_axis(level->width, wrap),
					   down = sample_axis(level->height, wrap);
	uint16x8_t pitch_bytes = vdupq_n_u16((uint16_t)(level->stride * sizeof(uint32_t)));
#pragma GCC unroll 2
	for (int i = 0; i < count; i += 8) {
		uint16x8x2_t position = vld2q_u16((const uint16_t *)(positions + i));
		struct places x = places_of(position.val[0], across, wrap == TEXTURE_MIRROR, bilinear);
		struct places y = places_of(position.val[1], down, wrap == TEXTURE_MIRROR, bilinear);
		vst1q_u32(batch->byte_offsets + i,
		          vmlal_u16(vshll_n_u16(vget_low_u16(x.texels), 2), vget_low_u16(y.texels),
		                    vget_low_u16(pitch_bytes)));
		vst1q_u32(
			batch->byte_offsets + i + 4,
			add_product_of_upper(vshll_n_u16(vget_high_u16(x.texels), 2), y.texels, pitch_bytes));
		if (!bilinear)
			continue;
		uint16x8_t below_q7 = vrshrq_n_u16(y.between_q16, 9),
				   right_q15 = vshrq_n_u16(x.between_q16, 1);
		vst1q_u16(batch->weights + 2 * i,
		          split_weight(vsubq_u16(vdupq_n_u16(128), below_q7), right_q15));
		vst1q_u16(batch->weights + 2 * i + 8, split_weight(below_q7, right_q15));
	}
}

/* Returns how many of `count` positions the batch took: a multiple of eight. */
static ALWAYS_INLINE int fill_batch(struct batch *batch, const struct surface *level,
                                    enum texture_wrap wrap, const uint32_t *positions, int count,
                                    bool bilinear)
{
	count = min_int(count & ~7, SAMPLE_BATCH);
	/* Each kind of wrap gets a loop of its own. */
	if (wrap == TEXTURE_MIRROR)
		locate(batch, level, TEXTURE_MIRROR, positions, count, bilinear);
	else
		locate(batch, level, TEXTURE_REPEAT, positions, count, bilinear);
	return count;
}

/* Hides where a value came from, so that the compiler neither vectorises nor recomputes it. */
static ALWAYS_INLINE uintptr_t in_scalar_register(uintptr_t value)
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
			/* Gathering lane by lane would take three times as long. */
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

/* The weights of two of eight pixels, in the order that load_sides gives their texels. */
static ALWAYS_INLINE uint8x16_t spread_weights(const uint16_t *eight, int pair)
{
	static const uint8_t first_pair[] = {0, 0, 0, 0, 2, 2, 2, 2, 1, 1, 1, 1, 3, 3, 3, 3};
	uint8x16_t indices = vld1q_u8(first_pair);
#ifdef __aarch64__
	return vqtbl1q_u8(vreinterpretq_u8_u16(vld1q_u16(eight)),
	                  vaddq_u8(indices, vdupq_n_u8(4 * pair)));
#else
	uint8x8_t four = vreinterpret_u8_u16(vld1_u16(eight + 4 * (pair / 2)));
	indices = vaddq_u8(indices, vdupq_n_u8(4 * (pair % 2)));
	return vcombine_u8(vtbl1_u8(four, vget_low_u8(indices)), vtbl1_u8(four, vget_high_u8(indices)));
#endif
}

static ALWAYS_INLINE uint8x8_t bilinear_pair(const uint8_t *upper, const uint8_t *lower,
                                             const uint32_t *offsets, const uint16_t *weights,
                                             int pair)
{
	uint32_t first = offsets[2 * pair], second = offsets[2 * pair + 1];
	uint8x16_t above = load_sides(upper + first, upper + second),
			   of_above = spread_weights(weights, pair);
	uint8x16_t below = load_sides(lower + first, lower + second),
			   of_below = spread_weights(weights + 8, pair);
	uint16x8_t sum_q7 = vmull_u8(vget_low_u8(above), vget_low_u8(of_above));
	sum_q7 = vmlal_u8(sum_q7, vget_high_u8(above), vget_high_u8(of_above));
	sum_q7 = vmlal_u8(sum_q7, vget_low_u8(below), vget_low_u8(of_below));
	sum_q7 = vmlal_u8(sum_q7, vget_high_u8(below), vget_high_u8(of_below));
	return vrshrn_n_u16(sum_q7, 7);
}

static void sample_bilinear(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                            const uint32_t *positions, struct prefetch prefetch, int count)
{
	const uint8_t *upper = (const uint8_t *)level->pixels;
	const uint8_t *lower = (const uint8_t *)(level->pixels + level->stride);
	uintptr_t later = in_scalar_register(prefetch_origin(level, prefetch));
	for (int taken; count >= 8; positions += taken, count -= taken) {
		struct batch batch;
		taken = fill_batch(&batch, level, wrap, positions, count, true);
		const uint32_t *offsets = batch.byte_offsets, *end = offsets + taken;
		for (const uint16_t *weights = batch.weights; offsets < end;
		     offsets += 8, weights += 16, out += 8) {
			prefetch_address(later + offsets[prefetch.column]);
			uint8x8_t pairs[4];
			for (int pair = 0; pair < 4; pair++)
				pairs[pair] = bilinear_pair(upper, lower, offsets, weights, pair);
			store8(out, vcombine_u8(pairs[0], pairs[1]), vcombine_u8(pairs[2], pairs[3]));
		}
	}
	if (count > 0)
		pixel_kernels_c.sample_bilinear(out, level, wrap, positions, prefetch, count);
}

/* Eight pixels, from a quarter of the way between the first two of `in`. */
static ALWAYS_INLINE void double_four(uint32_t *out, const uint32_t *in)
{
	uint8x16_t left = load4(in), right = load4(in + 1), middle = vhaddq_u8(left, right);
	vst2q_u32(out, ((uint32x4x2_t){{vreinterpretq_u32_u8(vrhaddq_u8(left, middle)),
	                                vreinterpretq_u32_u8(vrhaddq_u8(right, middle))}}));
}

static void stretch(uint32_t *out, const uint32_t *in, uint32_t x_q16, uint32_t step_q16, int count)
{
	if (stretch_doubles(x_q16, step_q16) && count > 8) {
		stretch_double(out, in, x_q16, count, double_four, 4);
		return;
	}
	int i = 0;
	uint16x8_t fractions =
		vcombine_u16(vdup_n_u16((uint16_t)x_q16), vdup_n_u16((uint16_t)(x_q16 + step_q16)));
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
		store8(out + i, vcombine_u8(pairs[0], pairs[1]), vcombine_u8(pairs[2], pairs[3]));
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
	.stream_mix = mix,
	.mix_quarters = mix_quarters,
	.stream_quarters = mix_quarters,
	.mix_each = mix_each,
	.mix_groups = mix_groups,
	.over = over,
	.shade = shade,
	.darken = darken,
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
