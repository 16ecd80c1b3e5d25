#pragma once

#include "base/cpu.h"
#include "pixel/color.h"

/* The inner loops that scale video and convert it to RGB. yuv_kernels_c.c defines the results. */

#define YUV_GROUP 16 /* pixels that are made at once */
#define YUV_REACH 16 /* bytes that may be read from each of a group's starts */
#define YUV_WEIGHT_ONE 64

/* How a group of pixels reads a row of one plane. Each half of the group has its own start. */
struct yuv_taps {
	uint8_t offsets[YUV_GROUP][2]; /* from the start, below YUV_REACH */
	uint8_t weights[YUV_GROUP][2]; /* which add up to YUV_WEIGHT_ONE */
	int32_t starts[2];
};

/* Gains are in Q13, and apply to chroma less 128. The bias, in Q4, includes the rounding. */
struct yuv_matrix {
	int16_t luma, bias;
	int16_t red_v, green_u, green_v, blue_u;
};

/* Q6 times Q13 to Q4, rounded as both vector units do it. */
static ALWAYS_INLINE int yuv_product(int value, int16_t gain)
{
	return ((int16_t)value * gain + 0x4000) >> 15;
}

static ALWAYS_INLINE int yuv_level(int level_q4)
{
	return clamp_int((int16_t)level_q4 >> 4, 0, 255);
}

static ALWAYS_INLINE uint32_t yuv_color(const struct yuv_matrix *matrix, int y_q6, int u_q6,
                                        int v_q6)
{
	int u = u_q6 - 128 * YUV_WEIGHT_ONE, v = v_q6 - 128 * YUV_WEIGHT_ONE;
	int grey = yuv_product(y_q6, matrix->luma) + matrix->bias;
	return color_pack(
		255, yuv_level(grey + yuv_product(v, matrix->red_v)),
		yuv_level(grey + yuv_product(u, matrix->green_u) + yuv_product(v, matrix->green_v)),
		yuv_level(grey + yuv_product(u, matrix->blue_u)));
}

struct yuv_row {
	const uint8_t *y, *u, *v;
	/* One for each group. Without taps for luma, each pixel has its own sample, from `y` on. */
	const struct yuv_taps *luma_taps, *chroma_taps;
};

struct yuv_kernels {
	/* From `a` at weight 0 to `b` at YUV_WEIGHT_ONE. `out` is neither. */
	void (*blend)(uint8_t *out, const uint8_t *a, const uint8_t *b, int weight, int count);
	void (*convert)(uint32_t *out, const struct yuv_row *row, const struct yuv_matrix *matrix,
	                int groups);
};

extern const struct yuv_kernels yuv_kernels_c, yuv_kernels_avx2, yuv_kernels_neon;

static inline const struct yuv_kernels *yuv_kernels(void)
{
	return KERNELS_FOR_TIER(yuv_kernels, cpu_tier());
}
