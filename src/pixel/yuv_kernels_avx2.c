#include "pixel/avx2.h"
#include "pixel/yuv_kernels.h"

static ALWAYS_INLINE __m256i blend_pairs(__m256i pairs, __m256i weights)
{
	return _mm256_mulhrs_epi16(_mm256_maddubs_epi16(pairs, weights),
	                           _mm256_set1_epi16(32768 / YUV_WEIGHT_ONE));
}

static void blend(uint8_t *out, const uint8_t *a, const uint8_t *b, int weight, int count)
{
	if (count < 32) {
		yuv_kernels_c.blend(out, a, b, weight, count);
		return;
	}
	__m256i weights = _mm256_set1_epi16((int16_t)(weight << 8 | (YUV_WEIGHT_ONE - weight)));
	for (int next = 0; next < count; next += 32) {
		int i = min_int(next, count - 32); /* the last step overlaps the one before */
		__m256i from = load8(a + i), to = load8(b + i);
		store8(out + i, _mm256_packus_epi16(blend_pairs(_mm256_unpacklo_epi8(from, to), weights),
		                                    blend_pairs(_mm256_unpackhi_epi8(from, to), weights)));
	}
}

/* A shuffle does what would otherwise take a gather. */
static ALWAYS_INLINE __m256i sample(const uint8_t *row, const struct yuv_taps *taps)
{
	__m256i bytes = _mm256_loadu2_m128i((const void *)(row + taps->starts[1]),
	                                    (const void *)(row + taps->starts[0]));
	return _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, load8(taps->offsets)),
	                            load8(taps->weights));
}

static ALWAYS_INLINE __m256i take(const uint8_t *samples)
{
	return _mm256_slli_epi16(_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)samples)), 6);
}

static ALWAYS_INLINE __m256i add_product(__m256i sum, __m256i value, int16_t gain)
{
	return _mm256_add_epi16(sum, _mm256_mulhrs_epi16(value, _mm256_set1_epi16(gain)));
}

static ALWAYS_INLINE void store_rgb(uint32_t *out, __m256i red, __m256i green, __m256i blue)
{
	__m256i blue_red = _mm256_packus_epi16(_mm256_srai_epi16(blue, 4), _mm256_srai_epi16(red, 4));
	__m256i green_alpha = _mm256_packus_epi16(_mm256_srai_epi16(green, 4), _mm256_set1_epi16(255));
	__m256i low = _mm256_unpacklo_epi8(blue_red, green_alpha);
	__m256i high = _mm256_unpackhi_epi8(blue_red, green_alpha);
	__m256i first = _mm256_unpacklo_epi16(low, high), second = _mm256_unpackhi_epi16(low, high);
	store_pixels(out, _mm256_permute2x128_si256(first, second, 0x20));
	store8(out + 8, _mm256_permute2x128_si256(first, second, 0x31));
}

static void convert(uint32_t *out, const struct yuv_row *row, const struct yuv_matrix *matrix,
                    int groups)
{
	/* Copies, which the stores cannot be taken to change. */
	const struct yuv_row in = *row;
	const struct yuv_matrix gains = *matrix;
	__m256i neutral = _mm256_set1_epi16(128 * YUV_WEIGHT_ONE);
	for (int group = 0; group < groups; group++, out += YUV_GROUP) {
		__m256i y =
			in.luma_taps ? sample(in.y, &in.luma_taps[group]) : take(in.y + group * YUV_GROUP);
		__m256i u = _mm256_sub_epi16(sample(in.u, &in.chroma_taps[group]), neutral);
		__m256i v = _mm256_sub_epi16(sample(in.v, &in.chroma_taps[group]), neutral);
		__m256i grey = add_product(_mm256_set1_epi16(gains.bias), y, gains.luma);
		store_rgb(out, add_product(grey, v, gains.red_v),
		          add_product(add_product(grey, u, gains.green_u), v, gains.green_v),
		          add_product(grey, u, gains.blue_u));
	}
}

const struct yuv_kernels yuv_kernels_avx2 = {blend, convert};
