#include "pixel/yuv_kernels.h"

static void blend(uint8_t *restrict out, const uint8_t *a, const uint8_t *b, int weight, int count)
{
	uint16_t of_b = (uint16_t)weight, of_a = YUV_WEIGHT_ONE - of_b;
	for (int i = 0; i < count; i++)
		out[i] = (uint8_t)((uint16_t)(a[i] * of_a + b[i] * of_b + YUV_WEIGHT_ONE / 2) >> 6);
}

/* In Q6. */
static ALWAYS_INLINE void sample(int16_t out[YUV_GROUP], const uint8_t *row,
                                 const struct yuv_taps *taps)
{
	for (int i = 0; i < YUV_GROUP; i++) {
		const uint8_t *start = row + taps->starts[i / 8];
		out[i] = (int16_t)(start[taps->offsets[i][0]] * taps->weights[i][0] +
		                   start[taps->offsets[i][1]] * taps->weights[i][1]);
	}
}

static void convert(uint32_t *restrict out, const struct yuv_row *row,
                    const struct yuv_matrix *matrix, int groups)
{
	for (int group = 0; group < groups; group++, out += YUV_GROUP) {
		int16_t y[YUV_GROUP], u[YUV_GROUP], v[YUV_GROUP];
		if (row->luma_taps)
			sample(y, row->y, &row->luma_taps[group]);
		for (int i = 0; !row->luma_taps && i < YUV_GROUP; i++)
			y[i] = (int16_t)(row->y[group * YUV_GROUP + i] * YUV_WEIGHT_ONE);
		sample(u, row->u, &row->chroma_taps[group]);
		sample(v, row->v, &row->chroma_taps[group]);
		for (int i = 0; i < YUV_GROUP; i++)
			out[i] = yuv_color(matrix, y[i], u[i], v[i]);
	}
}

const struct yuv_kernels yuv_kernels_c = {blend, convert};
