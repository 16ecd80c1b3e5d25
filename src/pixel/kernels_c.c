#include <stdlib.h>
#include <string.h>

#include "pixel/dither.h"
#include "pixel/kernels.h"

/* The rounding multiply that both vector tiers have: pmulhrsw and sqrdmulh. */
static inline int multiply_q15(int value, int factor_q15)
{
	return (value * factor_q15 + (1 << 14)) >> 15;
}

static void fill(uint32_t *out, uint32_t color, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = color;
}

static void mix(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = color_mix(a[i], b[i], weight);
}

static void mix_quarters(uint32_t *near_a, uint32_t *near_b, const uint32_t *a, const uint32_t *b,
                         int count)
{
	mix(near_a, a, b, 64, count);
	mix(near_b, a, b, 192, count);
}

static void mix_each(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *weights,
                     int count)
{
	for (int i = 0; i < count; i++)
		out[i] = color_mix(a[i], b[i], weights[i] + (weights[i] >> 7));
}

static void mix_groups(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *eighths,
                       int count)
{
	for (int i = 0; i < count; i++)
		out[i] = color_mix(a[i], b[i], 32 * eighths[i / LOD_GROUP]);
}

static void over(uint32_t *out, const uint32_t *top, const uint32_t *bottom, int opacity, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = color_over(color_scale(top[i], opacity), bottom[i]);
}

static void shade(uint32_t *out, const uint32_t *colors, const int16_t *light,
                  const struct lighting *lighting, const uint8_t *dither, int count)
{
	for (int i = 0; i < count; i++) {
		uint32_t goal = light[i] < 0 ? lighting->shadow : lighting->highlight;
		uint32_t shaded = 0;
		for (int c = 0; c < 4; c++) {
			int own = color_channel(colors[i], c);
			int change_q6 = multiply_q15((color_channel(goal, c) - own) * 64, abs(light[i]));
			shaded |= (uint32_t)(own + ((change_q6 + dither[i % DITHER_SIDE]) >> 6)) << 8 * c;
		}
		out[i] = shaded;
	}
}

static inline uint32_t fold(uint16_t fraction, enum texture_wrap wrap)
{
	return wrap == TEXTURE_MIRROR && fraction >= 0x8000 ? 0xffffu - fraction : fraction;
}

static void sample_nearest(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                           const uint32_t *positions, int count)
{
	struct sample_axis across = sample_axis(level->width, wrap);
	struct sample_axis down = sample_axis(level->height, wrap);
	for (int i = 0; i < count; i++) {
		uint32_t x = fold((uint16_t)positions[i], wrap) * across.period_texels >> 16;
		uint32_t y = fold((uint16_t)(positions[i] >> 16), wrap) * down.period_texels >> 16;
		out[i] = surface_row(level, (int)y)[x];
	}
}

/* In 16.16 from the first texel's centre. Before that centre a mirror has the same texel. */
static inline uint32_t texels_q16(uint16_t fraction, struct sample_axis axis,
                                  enum texture_wrap wrap)
{
	int from_centre = (int)fold(fraction, wrap) - axis.half_texel;
	if (wrap == TEXTURE_MIRROR)
		from_centre = max_int(from_centre, 0);
	return (uint32_t)(uint16_t)from_centre * axis.period_texels;
}

static void sample_bilinear(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                            const uint32_t *positions, struct prefetch prefetch UNUSED, int count)
{
	struct sample_axis across = sample_axis(level->width, wrap);
	struct sample_axis down = sample_axis(level->height, wrap);
	for (int i = 0; i < count; i++) {
		uint32_t x = texels_q16((uint16_t)positions[i], across, wrap);
		uint32_t y = texels_q16((uint16_t)(positions[i] >> 16), down, wrap);
		const uint32_t *upper = surface_row(level, (int)(y >> 16)) + (x >> 16);
		const uint32_t *lower = upper + level->stride;
		/* Four weights that add up to 128, so that a channel takes one product for each texel. */
		int right_q15 = (int)(x & 0xffff) >> 1, below = (int)((y & 0xffff) + 256) >> 9;
		int upper_right = multiply_q15(128 - below, right_q15),
			upper_left = 128 - below - upper_right;
		int lower_right = multiply_q15(below, right_q15), lower_left = below - lower_right;

		/* Two channels at a time. */
		uint32_t color = 0;
		for (int shift = 0; shift <= 8; shift += 8) {
			const uint32_t mask = 0x00ff00ff;
			uint32_t sum =
				(upper[0] >> shift & mask) * upper_left + (upper[1] >> shift & mask) * upper_right +
				(lower[0] >> shift & mask) * lower_left + (lower[1] >> shift & mask) * lower_right;
			color |= ((sum + 0x00400040) >> 7 & mask) << shift;
		}
		out[i] = color;
	}
}

static void stretch(uint32_t *out, const uint32_t *in, uint32_t x_q16, uint32_t step_q16, int count)
{
	for (int i = 0; i < count; i++, x_q16 += step_q16)
		out[i] = color_mix(in[x_q16 >> 16], in[(x_q16 >> 16) + 1], (int)(x_q16 >> 8 & 0xff));
}

static void stream(void *out, const uint32_t *in, int count)
{
	memcpy(out, in, count * sizeof(*in));
}

static void reverse(uint32_t *out, const uint32_t *in, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = in[count - 1 - i];
}

static void swap_red_blue(uint32_t *out, const uint32_t *in, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = (in[i] & 0xff00ff00) | (in[i] >> 16 & 0xff) | (in[i] & 0xff) << 16;
}

/* Taking off the top bits first leaves room for the dither, so that 255 still comes out full. */
static inline int reduce_to_bits(int channel, int bits, int dither)
{
	return (channel - (channel >> bits) + (dither >> (bits - 2))) >> (8 - bits);
}

static void pack_565(uint16_t *out, const uint32_t *in, const uint8_t *dither, int count)
{
	for (int i = 0; i < count; i++) {
		int threshold = dither[i % DITHER_SIDE];
		out[i] = (uint16_t)(reduce_to_bits(color_red(in[i]), 5, threshold) << 11 |
		                    reduce_to_bits(color_green(in[i]), 6, threshold) << 5 |
		                    reduce_to_bits(color_blue(in[i]), 5, threshold));
	}
}

static void transpose(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in, ptrdiff_t in_stride,
                      struct size out_size)
{
	for (int y = 0; y < out_size.height; y++) {
		for (int x = 0; x < out_size.width; x++)
			out[y * out_stride + x] = in[x * in_stride + y];
	}
}

void transpose_edges(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in, ptrdiff_t in_stride,
                     struct size out_size, struct size done)
{
	if (done.width < out_size.width)
		transpose(out + done.width, out_stride, in + done.width * in_stride, in_stride,
		          (struct size){out_size.width - done.width, done.height});
	if (done.height < out_size.height)
		transpose(out + done.height * out_stride, out_stride, in + done.height, in_stride,
		          (struct size){out_size.width, out_size.height - done.height});
}

const struct pixel_kernels pixel_kernels_c = {
	.fill = fill,
	.mix = mix,
	.stream_mix = mix,
	.mix_quarters = mix_quarters,
	.stream_quarters = mix_quarters,
	.mix_each = mix_each,
	.mix_groups = mix_groups,
	.over = over,
	.shade = shade,
	.darken = shade,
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
