#include <string.h>

#include "pixel/avx2.h"
#include "warp/kernels.h"

/* One coordinate along a cell's top or bottom, in 2^-27 of a period. */
static ALWAYS_INLINE __m256i along_edge(const uint32_t *corners)
{
	__m256i left = _mm256_set1_epi32((int)corners[0]), right = _mm256_set1_epi32((int)corners[1]);
	__m256i moved = _mm256_mullo_epi32(_mm256_sub_epi32(right, left),
	                                   _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
	return _mm256_add_epi32(_mm256_slli_epi32(left, 3), moved);
}

struct stepper {
	__m256i value, step;
};

static ALWAYS_INLINE struct stepper stepper_down(const uint32_t *above, const uint32_t *below)
{
	__m256i top = along_edge(above);
	return (struct stepper){_mm256_add_epi32(_mm256_slli_epi32(top, 5), _mm256_set1_epi32(0x8000)),
	                        _mm256_slli_epi32(_mm256_sub_epi32(along_edge(below), top), 2)};
}

static void cell_positions(uint32_t *out, ptrdiff_t stride, struct corner_row above,
                           struct corner_row below, int cells)
{
	for (int cell = 0; cell < cells; cell++, out += CELL_SIDE) {
		struct stepper u = stepper_down(above.u + cell, below.u + cell);
		struct stepper v = stepper_down(above.v + cell, below.v + cell);
		for (int row = 0; row < CELL_SIDE; row++) {
			store8(out + row * stride,
			       _mm256_blend_epi16(_mm256_srli_epi32(u.value, 16), v.value, 0xaa));
			u.value = _mm256_add_epi32(u.value, u.step);
			v.value = _mm256_add_epi32(v.value, v.step);
		}
	}
}

static ALWAYS_INLINE __m256i between(__m256i from, __m256i to, __m256i share_q15)
{
	return _mm256_add_epi16(from, _mm256_mulhrs_epi16(_mm256_sub_epi16(to, from), share_q15));
}

/* Two corners, each for the eight pixels of its own half. */
static ALWAYS_INLINE __m256i spread_corners(const int16_t *corners)
{
	int32_t pair;
	memcpy(&pair, corners, sizeof(pair));
	return _mm256_shuffle_epi8(_mm256_set1_epi32(pair),
	                           _mm256_setr_m128i(_mm_set1_epi16(0x0100), _mm_set1_epi16(0x0302)));
}

static void cell_light(int16_t *out, ptrdiff_t stride, const int16_t *above, const int16_t *below,
                       int cells)
{
	__m256i pixels_q15 =
		_mm256_slli_epi16(_mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7), 12);
	int cell = 0;
	for (; cell + 2 <= cells; cell += 2, out += 2 * CELL_SIDE) {
		__m256i top =
			between(spread_corners(above + cell), spread_corners(above + cell + 1), pixels_q15);
		__m256i bottom =
			between(spread_corners(below + cell), spread_corners(below + cell + 1), pixels_q15);
		for (int row = 0; row < CELL_SIDE; row++) {
			__m256i half = between(top, bottom, _mm256_set1_epi16((int16_t)(row << 12)));
			store8(out + row * stride, _mm256_add_epi16(half, half));
		}
	}
	if (cell < cells)
		warp_kernels_c.cell_light(out, stride, above + cell, below + cell, 1);
}

/* A corner's channels, for each of four pixels. */
static ALWAYS_INLINE __m256i spread_color(const struct corner_color *corner)
{
	return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)corner));
}

static void cell_colors(uint32_t *out, const struct corner_color *above,
                        const struct corner_color *below, int row, const uint8_t *dither, int cells)
{
	__m256i down_q15 = _mm256_set1_epi16((int16_t)(row << 12));
	struct wide thresholds = spread_low_word(_mm256_slli_epi32(load8_bytes(dither), 1));
	struct wide across_q15 =
		spread_low_word(_mm256_slli_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), 12));
	__m256i left = between(spread_color(above), spread_color(below), down_q15);
	for (int cell = 0; cell < cells; cell++) {
		__m256i right =
			between(spread_color(above + cell + 1), spread_color(below + cell + 1), down_q15);
		__m256i low = _mm256_add_epi16(between(left, right, across_q15.low), thresholds.low);
		__m256i high = _mm256_add_epi16(between(left, right, across_q15.high), thresholds.high);
		store_pixels(out + cell * CELL_SIDE,
		             _mm256_packus_epi16(_mm256_srli_epi16(low, CORNER_COLOR_BITS),
		                                 _mm256_srli_epi16(high, CORNER_COLOR_BITS)));
		left = right;
	}
}

static void shift_positions(uint32_t *out, const uint32_t *table, struct movelist_shift shift,
                            bool backward, int count)
{
	__m256i flip = _mm256_set1_epi32((int)shift.flip),
			offset = _mm256_set1_epi32((int)shift.offset);
	__m256i twist = _mm256_set1_epi16(shift.twist);
	for (int i = 0; i < count; i += 8) {
		__m256i entries = backward ? reverse8(load8(table + count - 8 - i)) : load8(table + i);
		__m256i moved = _mm256_add_epi16(_mm256_xor_si256(entries, flip), offset);
		if (shift.twist)
			moved =
				_mm256_add_epi16(moved, _mm256_mullo_epi16(_mm256_srli_epi32(moved, 16), twist));
		store8(out + i, moved);
	}
}

static void reverse_light(int16_t *out, const int16_t *table, int count)
{
	__m128i backward = _mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1);
	for (int i = 0; i < count; i += 8) {
		__m128i entries = _mm_loadu_si128((const void *)(table + count - 8 - i));
		_mm_storeu_si128((void *)(out + i), _mm_shuffle_epi8(entries, backward));
	}
}

const struct warp_kernels warp_kernels_avx2 = {
	.cell_positions = cell_positions,
	.cell_light = cell_light,
	.cell_colors = cell_colors,
	.shift_positions = shift_positions,
	.reverse_light = reverse_light,
};
