#pragma once

#include "base/cpu.h"
#include "pixel/light.h"
#include "pixel/texture.h"

/* For one pixel in eight, a sampler asks the cache for a texel that a later row will need. */
struct prefetch {
	int32_t offset_bytes; /* from the pixel's own texel; it may lead outside the texture */
	int column;           /* which of the eight */
};

/* It is a number, since a pointer may not leave its object. */
static inline uintptr_t prefetch_origin(const struct surface *level, struct prefetch prefetch)
{
	return (uintptr_t)level->pixels + (uintptr_t)prefetch.offset_bytes;
}

/* Into the second level, since the first has only just room for the row in hand. */
static inline void prefetch_address(uintptr_t address)
{
	__builtin_prefetch((const void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

/*
 * The inner loops on rows of pixels. `count` may be anything from 0, nothing need be aligned, and
 * `out` may be one of the inputs unless it says otherwise. kernels_c.c defines the results.
 */
struct pixel_kernels {
	void (*fill)(uint32_t *out, uint32_t color, int count);
	/* From `a` at weight 0 to `b` at weight 256. */
	void (*mix)(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight, int count);
	/* The same, past the caches where it can. */
	void (*stream_mix)(uint32_t *out, const uint32_t *a, const uint32_t *b, int weight, int count);
	/* As `mix`, at weights 64 and 192 at once; neither output is an input. */
	void (*mix_quarters)(uint32_t *near_a, uint32_t *near_b, const uint32_t *a, const uint32_t *b,
	                     int count);
	/* The same, past the caches where it can. */
	void (*stream_quarters)(uint32_t *near_a, uint32_t *near_b, const uint32_t *a,
	                        const uint32_t *b, int count);
	/* As `mix`, with a weight for each pixel, of which 255 stands for 256. */
	void (*mix_each)(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *weights,
	                 int count);
	/* The same with a weight for each LOD_GROUP pixels: from 1 to 7 eighths. */
	void (*mix_groups)(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint8_t *eighths,
	                   int count);
	/* `top`, at `opacity` out of 255, over `bottom`. */
	void (*over)(uint32_t *out, const uint32_t *top, const uint32_t *bottom, int opacity,
	             int count);
	/* `dither` comes from dither_at. */
	void (*shade)(uint32_t *out, const uint32_t *colors, const int16_t *light,
	              const struct lighting *lighting, const uint8_t *dither, int count);
	/* The same, but quicker, where no light is above 0. */
	void (*darken)(uint32_t *out, const uint32_t *colors, const int16_t *light,
	               const struct lighting *lighting, const uint8_t *dither, int count);

	/* From one level of a texture; see texture.h. `out` is not `positions`. */
	void (*sample_nearest)(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
	                       const uint32_t *positions, int count);
	/* The same, past the caches where it can, which leaves them to the texture. */
	void (*stream_nearest)(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
	                       const uint32_t *positions, int count);
	void (*sample_bilinear)(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
	                        const uint32_t *positions, struct prefetch prefetch, int count);

	/* Reads `in` between pixels, from `x_q16` on, and so one past the last; `out` is not `in`. */
	void (*stretch)(uint32_t *out, const uint32_t *in, uint32_t x_q16, uint32_t step_q16,
	                int count);

	/* For the store into a target; `out` is never an input. */
	void (*stream)(void *out, const uint32_t *in, int count); /* a copy, past the caches */
	void (*reverse)(uint32_t *out, const uint32_t *in, int count);
	void (*swap_red_blue)(uint32_t *out, const uint32_t *in, int count);
	void (*pack_565)(uint16_t *out, const uint32_t *in, const uint8_t *dither, int count);
	/* Row y of `out` is column y of `in`. A negative stride flips, which makes it a rotation. */
	void (*transpose)(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in, ptrdiff_t in_stride,
	                  struct size out_size);
};

/* How a position turns into texels along one side of a level. */
struct sample_axis {
	uint16_t period_texels;
	uint16_t half_texel; /* as a position: bilinear weights count from texel centres */
};

static inline struct sample_axis sample_axis(int side, enum texture_wrap wrap)
{
	int period = wrap == TEXTURE_MIRROR ? 2 * side : side;
	/* In floats, which are exact at this size, since ARMv7 cannot divide integers. */
	return (struct sample_axis){(uint16_t)period, (uint16_t)(32768.f / (float)period + 0.5f)};
}

/* Whether `stretch` makes two pixels of each, a quarter of a pixel to either side of it. */
static inline bool stretch_doubles(uint32_t x_q16, uint32_t step_q16)
{
	return step_q16 == 0x8000 && (x_q16 & 0x7fff) == 0x4000;
}

/*
 * Such a stretch, of more than twice `pairs` pixels. `double_some` makes that many pairs, from a
 * quarter of the way between its first two pixels. Its last run overlaps the one before.
 */
static ALWAYS_INLINE void stretch_double(uint32_t *out, const uint32_t *in, uint32_t x_q16,
                                         int count,
                                         void (*double_some)(uint32_t *, const uint32_t *),
                                         int pairs)
{
	in += x_q16 >> 16;
	if (x_q16 & 0x8000) {
		*out++ = color_mix(in[0], in[1], 192);
		in++;
		count--;
	}
	int last = count / 2 - pairs;
	for (int i = 0; i < last; i += pairs)
		double_some(out + 2 * i, in + i);
	double_some(out + 2 * last, in + last);
	if (count % 2)
		out[count - 1] = color_mix(in[count / 2], in[count / 2 + 1], 64);
}

/* Finishes a transposition whose top left, of size `done`, was made in whole blocks. */
void transpose_edges(uint32_t *out, ptrdiff_t out_stride, const uint32_t *in, ptrdiff_t in_stride,
                     struct size out_size, struct size done);

extern const struct pixel_kernels pixel_kernels_c, pixel_kernels_avx2, pixel_kernels_neon;

static inline const struct pixel_kernels *pixel_kernels(void)
{
	return KERNELS_FOR_TIER(pixel_kernels, cpu_tier());
}
