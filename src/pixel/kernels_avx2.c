#include <string.h>

#include "pixel/avx2.h"
#include "pixel/kernels.h"

static void fill(uint32_t *out, uint32_t color, int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8)
		store8(out + i, _mm256_set1_epi32((int)color));
	for (; i < count; i++)
		out[i] = color;
}

static bool can_stream(const uint32_t *out)
{
	return (uintptr_t)out % sizeof(__m256i) == 0;
}

/* No fence is needed: the locked add with which a worker asks for its next job is one. */
static ALWAYS_INLINE void store_or_stream(uint32_t *to, __m256i pixels, bool streaming)
{
	if (streaming)
		_mm256_stream_si256((void *)to, pixels);
	else
		store_pixels(to, pixels);
}

/* Rounded down. With one of the two again, pavgb then gives exactly three quarters of that one. */
static ALWAYS_INLINE __m256i halfway(__m256i a, __m256i b)
{
	return _mm256_sub_epi8(_mm256_avg_epu8(a, b),
	                       _mm256_and_si256(_mm256_xor_si256(a, b), _mm256_set1_epi8(1)));
}

static ALWAYS_INLINE void store_quarters(uint32_t *near_a, uint32_t *near_b, const uint32_t *a,
                                         const uint32_t *b, int count, bool streaming)
{
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		__m256i from = load8(a + i), to = load8(b + i), middle = halfway(from, to);
		store_or_stream(near_a + i, _mm256_avg_epu8(from, middle), streaming);
		store_or_stream(near_b + i, _mm256_avg_epu8(to, middle), streaming);
	}
	if (i < count)
		pixel_kernels_c.mix_quarters(near_a + i, near_b + i, a + i, b + i, count - i);
}

static void mix_quarters(uint32_t *near_a, uint32_t *near_b, const uint32_t *a, const uint32_t *b,
                         int count)
{
	store_quarters(near_a, near_b, a, b, count, false);
}

static void stream_quarters(uint32_t *near_a, uint32_t *near_b, const uint32_t *a,
                            const uint32_t *b, int count)
{
	if (can_stream(near_a) && can_stream(near_b))
		store_quarters(near_a, near_b, a, b, count, true);
	else
		mix_quarters(near_a, near_b, a, b, count);
}

static ALWAYS_INLINE void store_mix(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight,
                                    int count, bool streaming)
{
	if (weight == 0 || weight == 256) {
		memmove(out, weight ? b : a, count * sizeof(*out));
		return;
	}
	/* pmaddubsw wants one side signed. The weights need all 8 bits, so the pixels are biased. */
	__m256i weights = _mm256_set1_epi16((int16_t)(weight << 8 | (256 - weight)));
	__m256i bias = _mm256_set1_epi8(-128), round = _mm256_set1_epi16(128);
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		__m256i from = _mm256_xor_si256(load8(a + i), bias);
		__m256i to = _mm256_xor_si256(load8(b + i), bias);
		__m256i low = _mm256_maddubs_epi16(weights, _mm256_unpacklo_epi8(from, to));
		__m256i high = _mm256_maddubs_epi16(weights, _mm256_unpackhi_epi8(from, to));
		__m256i mixed =
			_mm256_packs_epi16(_mm256_mulhrs_epi16(low, round), _mm256_mulhrs_epi16(high, round));
		store_or_stream(out + i, _mm256_xor_si256(mixed, bias), streaming);
	}
	if (i < count)
		pixel_kernels_c.mix(out + i, a + i, b + i, weight, count - i);
}

static void mix(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight, int count)
{
	store_mix(out, a, b, weight, count, false);
}

static void stream_mix(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight, int count)
{
	if (can_stream(out))
		store_mix(out, a, b, weight, count, true);
	else
		mix(out, a, b, weight, count);
}

static ALWAYS_INLINE __m256i mix_half(__m256i from, __m256i to, __m256i weight_q14)
{
	__m256i change = _mm256_sub_epi16(to, from);
	return _mm256_add_epi16(from,
	                        _mm256_mulhrs_epi16(_mm256_add_epi16(change, change), weight_q14));
}

static void mix_each(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *weights,
                     int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		__m256i weight = load8_bytes(weights + i);
		weight = _mm256_slli_epi32(_mm256_add_epi32(weight, _mm256_srli_epi32(weight, 7)), 6);
		struct wide weight_q14 = spread_low_word(weight);
		struct wide from = widen(load8(a + i)), to = widen(load8(b + i));
		store8(out + i, _mm256_packus_epi16(mix_half(from.low, to.low, weight_q14.low),
		                                    mix_half(from.high, to.high, weight_q14.high)));
	}
	if (i < count)
		pixel_kernels_c.mix_each(out + i, a + i, b + i, weights + i, count - i);
}

static void mix_groups(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *eighths,
                       int count)
{
	__m256i round = _mm256_set1_epi16(1 << 12);
	int i = 0;
	for (; i + LOD_GROUP <= count; i += LOD_GROUP, eighths++) {
		__m256i weights = _mm256_set1_epi16((int16_t)(8 + 255 * *eighths));
		__m256i from = load8(a + i), to = load8(b + i);
		__m256i low = _mm256_maddubs_epi16(_mm256_unpacklo_epi8(from, to), weights);
		__m256i high = _mm256_maddubs_epi16(_mm256_unpackhi_epi8(from, to), weights);
		store_pixels(out + i, _mm256_packus_epi16(_mm256_mulhrs_epi16(low, round),
		                                          _mm256_mulhrs_epi16(high, round)));
	}
	if (i < count)
		pixel_kernels_c.mix_groups(out + i, a + i, b + i, eighths, count - i);
}

static ALWAYS_INLINE __m256i scale_half(__m256i channels, __m256i factor)
{
	__m256i product =
		_mm256_add_epi16(_mm256_mullo_epi16(channels, factor), _mm256_set1_epi16(128));
	return _mm256_mulhi_epu16(product, _mm256_set1_epi16(257));
}

static ALWAYS_INLINE __m256i scale(__m256i pixels, struct wide factors)
{
	struct wide channels = widen(pixels);
	return _mm256_packus_epi16(scale_half(channels.low, factors.low),
	                           scale_half(channels.high, factors.high));
}

static void over(uint32_t *out, const uint32_t *top, const uint32_t *bottom, int opacity, int count)
{
	__m256i factor = _mm256_set1_epi16((int16_t)opacity);
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		__m256i upper = load8(top + i), lower = load8(bottom + i);
		/* Most of a logo or a line of text is clear. */
		if (!_mm256_testz_si256(upper, upper)) {
			if (opacity != 255)
				upper = scale(upper, (struct wide){factor, factor});
			__m256i left = _mm256_sub_epi32(_mm256_set1_epi32(255), _mm256_srli_epi32(upper, 24));
			lower = _mm256_add_epi32(upper, scale(lower, spread_low_word(left)));
		}
		store8(out + i, lower);
	}
	if (i < count)
		pixel_kernels_c.over(out + i, top + i, bottom + i, opacity, count - i);
}

/* `pairs` interleaves the bytes of the pixels' own colours and those they turn into. */
static ALWAYS_INLINE __m256i shade_half(__m256i pairs, __m256i amount, __m256i dither)
{
	__m256i gap_q6 = _mm256_maddubs_epi16(pairs, _mm256_set1_epi16(0x40c0)); /* -64, 64 */
	__m256i change_q6 = _mm256_add_epi16(_mm256_mulhrs_epi16(gap_q6, amount), dither);
	return _mm256_add_epi16(_mm256_and_si256(pairs, _mm256_set1_epi16(0xff)),
	                        _mm256_srai_epi16(change_q6, 6));
}

static void shade(uint32_t *out, const uint32_t *colors, const int16_t *light,
                  const struct lighting *lighting, const uint8_t *dither, int count)
{
	__m256 shadow = _mm256_castsi256_ps(_mm256_set1_epi32((int)lighting->shadow));
	__m256 highlight = _mm256_castsi256_ps(_mm256_set1_epi32((int)lighting->highlight));
	struct wide thresholds = spread_low_word(load8_bytes(dither));
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		__m256i lights = _mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)(light + i)));
		__m256i goal =
			_mm256_castps_si256(_mm256_blendv_ps(highlight, shadow, _mm256_castsi256_ps(lights)));
		struct wide amount = spread_low_word(_mm256_abs_epi32(lights));
		__m256i own = load8(colors + i);
		__m256i low = shade_half(_mm256_unpacklo_epi8(own, goal), amount.low, thresholds.low);
		__m256i high = shade_half(_mm256_unpackhi_epi8(own, goal), amount.high, thresholds.high);
		store_pixels(out + i, _mm256_packus_epi16(low, high));
	}
	if (i < count)
		pixel_kernels_c.shade(out + i, colors + i, light + i, lighting, dither, count - i);
}

/* This counts from the shadow, which is the same for all, by the share that the light leaves. */
static ALWAYS_INLINE __m256i darken_half(__m256i pairs, __m256i minus_share, __m256i base_q6)
{
	__m256i gap_q6 = _mm256_maddubs_epi16(pairs, _mm256_set1_epi16(0x40c0));
	return _mm256_srli_epi16(_mm256_add_epi16(_mm256_mulhrs_epi16(gap_q6, minus_share), base_q6),
	                         6);
}

static void darken(uint32_t *out, const uint32_t *colors, const int16_t *light,
                   const struct lighting *lighting, const uint8_t *dither, int count)
{
	__m256i shadow = _mm256_set1_epi32((int)lighting->shadow);
	__m256i shadow_q6 = _mm256_slli_epi16(widen(shadow).low, 6);
	struct wide base_q6 = spread_low_word(load8_bytes(dither));
	base_q6.low = _mm256_add_epi16(base_q6.low, shadow_q6);
	base_q6.high = _mm256_add_epi16(base_q6.high, shadow_q6);
	const int64_t each = 0x0100010001000100, next = 0x0202020202020202;
	__m256i to_low = _mm256_setr_epi64x(each, each + next, each + 4 * next, each + 5 * next);
	__m256i to_high = _mm256_add_epi8(to_low, _mm256_set1_epi8(4));
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		__m256i lights = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(light + i)));
		__m256i minus_share = _mm256_sub_epi16(_mm256_set1_epi16(INT16_MIN), lights);
		__m256i own = load8(colors + i);
		__m256i low = darken_half(_mm256_unpacklo_epi8(own, shadow),
		                          _mm256_shuffle_epi8(minus_share, to_low), base_q6.low);
		__m256i high = darken_half(_mm256_unpackhi_epi8(own, shadow),
		                           _mm256_shuffle_epi8(minus_share, to_high), base_q6.high);
		store_pixels(out + i, _mm256_packus_epi16(low, high));
	}
	if (i < count)
		pixel_kernels_c.darken(out + i, colors + i, light + i, lighting, dither, count - i);
}

/* A level's constants, in pairs of words to match positions: u and v go through together. */
struct sampler {
	__m256i period_texels, half_texel, steps;
};

static ALWAYS_INLINE struct sampler sampler_for(const struct surface *level, enum texture_wrap wrap)
{
	struct sample_axis across = sample_axis(level->width, wrap);
	struct sample_axis down = sample_axis(level->height, wrap);
	return (struct sampler){
		_mm256_set1_epi32((int)texture_position(across.period_texels, down.period_texels)),
		_mm256_set1_epi32((int)texture_position(across.half_texel, down.half_texel)),
		_mm256_set1_epi32((int)texture_position(1, (uint32_t)level->stride)),
	};
}

static ALWAYS_INLINE __m256i fold(__m256i positions)
{
	return _mm256_xor_si256(positions, _mm256_srai_epi16(positions, 15));
}

/*
 * Texels are fetched with plain loads, since gathers are slow on AMD and on Intel with current
 * microcode. Their offsets are found for a whole batch first, so that no load waits for its own.
 */

static ALWAYS_INLINE __m256i offsets_of(const struct sampler *sampler, __m256i positions)
{
	return _mm256_madd_epi16(_mm256_mulhi_epu16(positions, sampler->period_texels), sampler->steps);
}

/* Two texels, alternating over all lanes. */
static ALWAYS_INLINE __m256i fetch_two(const uint32_t *texels, const uint32_t *at)
{
	return _mm256_blend_epi32(_mm256_set1_epi32((int)texels[at[0]]),
	                          _mm256_set1_epi32((int)texels[at[1]]), 0xaa);
}

static ALWAYS_INLINE __m256i fetch_four(const uint32_t *texels, const uint32_t *at)
{
	return _mm256_blend_epi32(fetch_two(texels, at), fetch_two(texels, at + 2), 0xcc);
}

static ALWAYS_INLINE void fetch_nearest(uint32_t *out, const struct surface *level,
                                        enum texture_wrap wrap, const uint32_t *positions,
                                        int count, bool streaming)
{
	struct sampler sampler = sampler_for(level, wrap);
	const uint32_t *texels = level->pixels;
	for (int taken; (taken = min_int(count & ~7, SAMPLE_BATCH)) > 0;
	     out += taken, positions += taken, count -= taken) {
		_Alignas(32) uint32_t offsets[SAMPLE_BATCH];
#pragma GCC unroll 4
		for (int i = 0; i < taken; i += 8) {
			__m256i position = load8(positions + i);
			store8(offsets + i,
			       offsets_of(&sampler, wrap == TEXTURE_MIRROR ? fold(position) : position));
		}
#pragma GCC unroll 2
		for (int i = 0; i < taken; i += 8) {
			__m256i left = fetch_four(texels, offsets + i),
					right = fetch_four(texels, offsets + i + 4);
			if (streaming) {
				_mm_stream_si128((void *)(out + i), _mm256_castsi256_si128(left));
				_mm_stream_si128((void *)(out + i + 4), _mm256_castsi256_si128(right));
			} else {
				store_pixels(out + i, _mm256_blend_epi32(left, right, 0xf0));
			}
		}
	}
	if (count > 0)
		pixel_kernels_c.sample_nearest(out, level, wrap, positions, count);
}

static void sample_nearest(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                           const uint32_t *positions, int count)
{
	fetch_nearest(out, level, wrap, positions, count, false);
}

static void stream_nearest(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                           const uint32_t *positions, int count)
{
	if ((uintptr_t)out % sizeof(__m128i) == 0)
		fetch_nearest(out, level, wrap, positions, count, true);
	else
		sample_nearest(out, level, wrap, positions, count);
}

static ALWAYS_INLINE __m128i load_two_pairs(const uint32_t *first, const uint32_t *second)
{
	__m128 low = _mm_castsi128_ps(_mm_loadl_epi64((const void *)first));
	return _mm_castps_si128(_mm_loadh_pi(low, (const void *)second));
}

/* For four pixels, the weighted sum of a texel and its right neighbour. */
static ALWAYS_INLINE __m256i blend_across(const uint32_t *texels, const uint32_t *at,
                                          __m256i weights)
{
	__m256i pairs = _mm256_set_m128i(load_two_pairs(texels + at[4], texels + at[5]),
	                                 load_two_pairs(texels + at[0], texels + at[1]));
	pairs = shuffle_bytes(pairs, 0x0703060205010400, 0x0f0b0e0a0d090c08);
	return _mm256_maddubs_epi16(pairs, weights);
}

static ALWAYS_INLINE __m256i bilinear_half(const uint32_t *upper, const uint32_t *lower,
                                           const uint32_t *at, __m256i of_upper, __m256i of_lower)
{
	__m256i minus_sum_q7 =
		_mm256_add_epi16(blend_across(upper, at, of_upper), blend_across(lower, at, of_lower));
	return _mm256_mulhrs_epi16(minus_sum_q7, _mm256_set1_epi16(-256));
}

/*
 * In each lane, a byte each for upper left, upper right, lower left and lower right. They are
 * negated, since pmaddubsw takes them as signed, and so has -128 but no 128.
 */
static ALWAYS_INLINE __m256i weights_of(const struct sampler *sampler, __m256i positions)
{
	__m256i between = _mm256_mullo_epi16(positions, sampler->period_texels);
	__m256i down_q8 =
		shuffle_bytes(between, (int64_t)0x8007800780038003, (int64_t)0x800f800f800b800b);
	__m256i rows =
		_mm256_avg_epu8(_mm256_xor_si256(down_q8, _mm256_set1_epi32(0xff)), _mm256_setzero_si256());
	__m256i right_q15 =
		_mm256_srli_epi16(shuffle_bytes(between, 0x0504050401000100, 0x0d0c0d0c09080908), 1);
	__m256i rights = _mm256_mulhrs_epi16(rows, right_q15);
	/* Byte by byte this is (right, 0) - (row, right), which is (-left, -right). */
	return _mm256_sub_epi8(_mm256_sub_epi8(rights, rows), _mm256_slli_epi16(rights, 8));
}

static void sample_bilinear(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                            const uint32_t *positions, struct prefetch prefetch, int count)
{
	struct sampler sampler = sampler_for(level, wrap);
	const uint32_t *upper = level->pixels, *lower = upper + level->stride;
	uintptr_t later = prefetch_origin(level, prefetch);
	for (int taken; (taken = min_int(count & ~7, SAMPLE_BATCH)) > 0;
	     out += taken, positions += taken, count -= taken) {
		_Alignas(32) uint32_t offsets[SAMPLE_BATCH], weights[SAMPLE_BATCH];
		for (int i = 0; i < taken; i += 8) {
			__m256i position = load8(positions + i);
			position = wrap == TEXTURE_MIRROR
			               ? _mm256_subs_epu16(fold(position), sampler.half_texel)
			               : _mm256_sub_epi16(position, sampler.half_texel);
			store8(offsets + i, offsets_of(&sampler, position));
			store8(weights + i, weights_of(&sampler, position));
		}
		for (ptrdiff_t i = 0; i < taken; i += 8) {
			prefetch_address(later + sizeof(*upper) * offsets[i + prefetch.column]);
			struct wide of_upper = spread_low_word(load8(weights + i)),
						of_lower = spread_high_word(load8(weights + i));
			__m256i low = bilinear_half(upper, lower, offsets + i, of_upper.low, of_lower.low);
			__m256i high =
				bilinear_half(upper, lower, offsets + i + 2, of_upper.high, of_lower.high);
			store_pixels(out + i, _mm256_packus_epi16(low, high));
		}
	}
	if (count > 0)
		pixel_kernels_c.sample_bilinear(out, level, wrap, positions, prefetch, count);
}

static ALWAYS_INLINE __m256i stretch_half(const uint32_t *in, uint32_t x_q16, uint32_t step_q16,
                                          __m256i weight_q14)
{
	__m256i pairs = _mm256_set_m128i(
		load_two_pairs(in + ((x_q16 + 4 * step_q16) >> 16), in + ((x_q16 + 5 * step_q16) >> 16)),
		load_two_pairs(in + (x_q16 >> 16), in + ((x_q16 + step_q16) >> 16)));
	struct wide sides = widen(_mm256_shuffle_epi32(pairs, _MM_SHUFFLE(3, 1, 2, 0)));
	return mix_half(sides.low, sides.high, weight_q14);
}

/* Sixteen pixels, from a quarter of the way between the first two of `in`. */
static ALWAYS_INLINE void double_eight(uint32_t *out, const uint32_t *in)
{
	__m256i left = load8(in), right = load8(in + 1), middle = halfway(left, right);
	left = _mm256_avg_epu8(left, middle);
	right = _mm256_avg_epu8(right, middle);
	_mm256_storeu2_m128i((void *)(out + 8), (void *)out, _mm256_unpacklo_epi32(left, right));
	_mm256_storeu2_m128i((void *)(out + 12), (void *)(out + 4), _mm256_unpackhi_epi32(left, right));
}

static void stretch(uint32_t *out, const uint32_t *in, uint32_t x_q16, uint32_t step_q16, int count)
{
	if (stretch_doubles(x_q16, step_q16) && count > 16) {
		stretch_double(out, in, x_q16, count, double_eight, 8);
		return;
	}
	int i = 0;
	__m256i steps = _mm256_mullo_epi32(_mm256_set1_epi32((int)step_q16),
	                                   _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
	for (; i + 8 <= count; i += 8, x_q16 += 8 * step_q16) {
		__m256i xs = _mm256_add_epi32(_mm256_set1_epi32((int)x_q16), steps);
		struct wide weight_q14 = spread_low_word(_mm256_slli_epi16(_mm256_srli_epi16(xs, 8), 6));
		store8(out + i, _mm256_packus_epi16(
							stretch_half(in, x_q16, step_q16, weight_q14.low),
							stretch_half(in, x_q16 + 2 * step_q16, step_q16, weight_q14.high)));
	}
	pixel_kernels_c.stretch(out + i, in, x_q16, step_q16, count - i);
}

static void stream(void *out, const uint32_t *in, int count)
{
	/* A line that is streamed only in part costs more than one that is cached. */
	size_t size = count * sizeof(*in), head = -(uintptr_t)out % CACHE_LINE, done = head;
	if (size < head + CACHE_LINE) {
		memcpy(out, in, size);
		return;
	}
	uint8_t *to = memcpy(out, in, head);
	const uint8_t *from = (const uint8_t *)in;
	for (; done + CACHE_LINE <= size; done += CACHE_LINE) {
		_mm256_stream_si256((void *)(to + done), load8(from + done));
		_mm256_stream_si256((void *)(to + done + 32), load8(from + done + 32));
	}
	memcpy(to + done, from + done, size - done);
}

static void reverse(uint32_t *out, const uint32_t *in, int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8)
		store8(out + i, reverse8(load8(in + count - 8 - i)));
	pixel_kernels_c.reverse(out + i, in, count - i);
}

static void swap_red_blue(uint32_t *out, const uint32_t *in, int count)
{
	int i = 0;
	for (; i + 8 <= count; i += 8)
		store8(out + i, shuffle_bytes(load8(in + i), 0x0704050603000102, 0x0f0c0d0e0b08090a));
	pixel_kernels_c.swap_red_blue(out + i, in + i, count - i);
}

/* The bits of `mask` in the value shifted right. */
static ALWAYS_INLINE __m256i bits_at(__m256i value, int shift, int mask)
{
	return _mm256_and_si256(_mm256_srli_epi32(value, shift), _mm256_set1_epi32(mask));
}

static void pack_565(uint16_t *out, const uint32_t *in, const uint8_t *dither, int count)
{
	__m256i thresholds = _mm256_mullo_epi32(load8_bytes(dither), _mm256_set1_epi32(0x010101));
	thresholds = _mm256_or_si256(bits_at(thresholds, 3, 0x070007), bits_at(thresholds, 4, 0x0300));
	int i = 0;
	for (; i + 8 <= count; i += 8) {
		__m256i color = load8(in + i);
		__m256i room = _mm256_or_si256(bits_at(color, 5, 0x070007), bits_at(color, 6, 0x0300));
		color = _mm256_add_epi8(_mm256_sub_epi8(color, room), thresholds);
		color =
			_mm256_or_si256(_mm256_or_si256(bits_at(color, 8, 0xf800), bits_at(color, 5, 0x07e0)),
		                    bits_at(color, 3, 0x001f));
		_mm_storeu_si128((void *)(out + i), _mm_packus_epi32(_mm256_castsi256_si128(color),
		                                                     _mm256_extracti128_si256(color, 1)));
	}
	pixel_kernels_c.pack_565(out + i, in + i, dither, count - i);
}

/* Four columns of eight rows. Rows 4 to 7 load into the upper halves, which saves a shuffle. */
static ALWAYS_INLINE void transpose_block(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in,
                                          ptrdiff_t in_stride)
{
	__m256i rows[4];
	for (int i = 0; i < 4; i++)
		rows[i] = _mm256_loadu2_m128i((const void *)(in + (i + 4) * in_stride),
		                              (const void *)(in + i * in_stride));
	__m256i left_01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
	__m256i left_23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
	__m256i right_01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
	__m256i right_23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
	store8(out, _mm256_unpacklo_epi64(left_01, left_23));
	store8(out + out_stride, _mm256_unpackhi_epi64(left_01, left_23));
	store8(out + 2 * out_stride, _mm256_unpacklo_epi64(right_01, right_23));
	store8(out + 3 * out_stride, _mm256_unpackhi_epi64(right_01, right_23));
}

static void transpose(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in, ptrdiff_t in_stride,
                      struct size out_size)
{
	struct size blocks = {out_size.width & ~7, out_size.height & ~3};
	for (int x = 0; x < blocks.width; x += 8) {
		for (int y = 0; y < blocks.height; y += 4)
			transpose_block(out + y * out_stride + x, out_stride, in + x * in_stride + y,
			                in_stride);
	}
	transpose_edges(out, out_stride, in, in_stride, out_size, blocks);
}

const struct pixel_kernels pixel_kernels_avx2 = {
	.fill = fill,
	.mix = mix,
	.stream_mix = stream_mix,
	.mix_quarters = mix_quarters,
	.stream_quarters = stream_quarters,
	.mix_each = mix_each,
	.mix_groups = mix_groups,
	.over = over,
	.shade = shade,
	.darken = darken,
	.sample_nearest = sample_nearest,
	.stream_nearest = stream_nearest,
	.sample_bilinear = sample_bilinear,
	.stretch = stretch,
	.stream = stream,
	.reverse = reverse,
	.swap_red_blue = swap_red_blue,
	.pack_565 = pack_565,
	.transpose = transpose,
};
