#include "pixel/neon.h"
#include "pixel/yuv_kernels.h"

static void blend(uint8_t *out, const uint8_t *a, const uint8_t *b, int weight, int count)
{
	if (count < 16) {
		yuv_kernels_c.blend(out, a, b, weight, count);
		return;
	}
	uint8x8_t of_a = vdup_n_u8((uint8_t)(YUV_WEIGHT_ONE - weight)),
			  of_b = vdup_n_u8((uint8_t)weight);
	for (int next = 0; next < count; next += 16) {
		int i = min_int(next, count - 16); /* the last step overlaps the one before */
		uint8x16_t from = vld1q_u8(a + i), to = vld1q_u8(b + i);
		uint16x8_t low = vmlal_u8(vmull_u8(vget_low_u8(from), of_a), vget_low_u8(to), of_b);
		uint16x8_t high = vmlal_u8(vmull_u8(vget_high_u8(from), of_a), vget_high_u8(to), of_b);
		vst1q_u8(out + i, vcombine_u8(vrshrn_n_u16(low, 6), vrshrn_n_u16(high, 6)));
	}
}

struct half_taps {
	uint8x8x2_t offsets, weights;
	int32_t start;
};

static ALWAYS_INLINE struct half_taps load_half(const struct yuv_taps *taps, int half)
{
	return (struct half_taps){vld2_u8((const uint8_t *)taps->offsets + 16 * half),
	                          vld2_u8((const uint8_t *)taps->weights + 16 * half),
	                          taps->starts[half]};
}

static ALWAYS_INLINE uint8x8_t pick_bytes(uint8x16_t bytes, uint8x8_t offsets)
{
#ifdef __aarch64__
	return vqtbl1_u8(bytes, offsets);
#else
	return vtbl2_u8((uint8x8x2_t){{vget_low_u8(bytes), vget_high_u8(bytes)}}, offsets);
#endif
}

static ALWAYS_INLINE int16x8_t sample(const uint8_t *row, const struct half_taps *taps, int zero)
{
	uint8x16_t bytes = vld1q_u8(row + taps->start);
	uint16x8_t sum = vmull_u8(pick_bytes(bytes, taps->offsets.val[0]), taps->weights.val[0]);
	sum = vmlal_u8(sum, pick_bytes(bytes, taps->offsets.val[1]), taps->weights.val[1]);
	return vsubq_s16(vreinterpretq_s16_u16(sum), vdupq_n_s16((int16_t)(zero * YUV_WEIGHT_ONE)));
}

static ALWAYS_INLINE int16x8_t luma_of(const struct yuv_row *row, int group, int half)
{
	if (!row->luma_taps)
		return vreinterpretq_s16_u16(vshll_n_u8(vld1_u8(row->y + group * YUV_GROUP + 8 * half), 6));
	struct half_taps taps = load_half(&row->luma_taps[group], half);
	return sample(row->y, &taps, 0);
}

static ALWAYS_INLINE int16x8_t add_product(int16x8_t sum, int16x8_t value, int16_t gain)
{
	return vaddq_s16(sum, vqrdmulhq_n_s16(value, gain));
}

static void convert(uint32_t *out, const struct yuv_row *row, const struct yuv_matrix *matrix,
                    int groups)
{
	/* Copies, which the stores cannot be taken to change. */
	const struct yuv_row in = *row;
	const struct yuv_matrix gains = *matrix;
	for (int group = 0; group < groups; group++) {
		for (int half = 0; half < 2; half++, out += 8) {
			struct half_taps chroma = load_half(&in.chroma_taps[group], half);
			int16x8_t u = sample(in.u, &chroma, 128), v = sample(in.v, &chroma, 128);
			int16x8_t grey =
				add_product(vdupq_n_s16(gains.bias), luma_of(&in, group, half), gains.luma);
			int16x8_t green = add_product(add_product(grey, u, gains.green_u), v, gains.green_v);
			store_planes(out, (uint8x8x4_t){{
								  vqshrun_n_s16(add_product(grey, u, gains.blue_u), 4),
								  vqshrun_n_s16(green, 4),
								  vqshrun_n_s16(add_product(grey, v, gains.red_v), 4),
								  vdup_n_u8(255),
							  }});
		}
	}
}

const struct yuv_kernels yuv_kernels_neon = {blend, convert};
