#include "pixel/avx2.h"
#include "warp/kernels.h"

struct steppers {
	__m256i start, step;
};

static ALWAYS_INLINE struct steppers steppers_for(const uint32_t *above, const uint32_t *below,
                                                  __m256i row)
{
	__m256i corner = load8(above), down = _mm256_sub_epi32(load8(below), corner);
	__m256i along = _mm256_sub_epi32(load8(above + 1), corner);
	__m256i turn = _mm256_sub_epi32(_mm256_sub_epi32(load8(below + 1), load8(above + 1)), down);
	__m256i side = _mm256_add_epi32(_mm256_slli_epi32(corner, 8),
	                                _mm256_slli_epi32(_mm256_mullo_epi32(down, row), 5));
	return (struct steppers){
		_mm256_add_epi32(side, _mm256_set1_epi32(0x8000)),
		_mm256_add_epi32(_mm256_slli_epi32(along, 5),
	                     _mm256_slli_epi32(_mm256_mullo_epi32(turn, row), 2)),
	};
}

static ALWAYS_INLINE __m256i high_words(__m256i u, __m256i v)
{
	return _mm256_blend_epi16(_mm256_srli_epi32(u, 16), v, 0xaa);
}

/* With steps split into whole and fraction, u and v go through 16-bit multiplies together. */
static void cell_positions(uint32_t *out, struct corner_row above, struct corner_row below, int row,
                           int cells)
{
	if (cells < 8) {
		warp_kernels_c.cell_positions(out, above, below, row, cells);
		return;
	}
	int32_t starts[CELL_RUN_MAX], wholes[CELL_RUN_MAX], fractions[CELL_RUN_MAX];
	for (int done = 0; done < cells; done += 8) {
		int at = min_int(done, cells - 8);
		struct steppers u = steppers_for(above.u + at, below.u + at, _mm256_set1_epi32(row));
		struct steppers v = steppers_for(above.v + at, below.v + at, _mm256_set1_epi32(row));
		store8(starts + at, high_words(u.start, v.start));
		store8(wholes + at, high_words(u.step, v.step));
		store8(fractions + at, _mm256_blend_epi16(u.step, _mm256_slli_epi32(v.step, 16), 0xaa));
	}

	__m256i pixels = _mm256_setr_epi16(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
#pragma GCC unroll 2
	for (int cell = 0; cell < cells; cell++) {
		__m256i moved =
			_mm256_add_epi16(_mm256_mullo_epi16(_mm256_set1_epi32(wholes[cell]), pixels),
		                     _mm256_mulhi_epu16(_mm256_set1_epi32(fractions[cell]), pixels));
		store8(out + cell * CELL_SIDE, _mm256_add_epi16(_mm256_set1_epi32(starts[cell]), moved));
	}
}

static ALWAYS_INLINE __m256i light_sides(const int16_t *above, const int16_t *below,
                                         __m256i row_q15)
{
	__m256i top = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)above));
	__m256i bottom = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)below));
	return _mm256_add_epi16(top, _mm256_mulhrs_epi16(_mm256_sub_epi16(bottom, top), row_q15));
}

static void cell_light(int16_t *out, const int16_t *above, const int16_t *below, int row, int cells)
{
	if (cells < 8) {
		warp_kernels_c.cell_light(out, above, below, row, cells);
		return;
	}
	__m256i row_q15 = _mm256_set1_epi16((int16_t)(row << 12));
	__m256i pixels_q15 =
		_mm256_slli_epi16(_mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7), 12);
	for (int done = 0; done < cells; done += 8) {
		int at = min_int(done, cells - 8);
		__m256i lefts = light_sides(above + at, below + at, row_q15);
		__m256i changes =
			_mm256_sub_epi16(light_sides(above + at + 1, below + at + 1, row_q15), lefts);
		/* Picks one cell's word for the lower half, and the next cell's for the upper. */
		__m256i pick = _mm256_setr_m128i(_mm_set1_epi16(0x0100), _mm_set1_epi16(0x0302));
		for (int cell = 0; cell < 8; cell += 2) {
			__m256i half = _mm256_add_epi16(
				_mm256_shuffle_epi8(lefts, pick),
				_mm256_mulhrs_epi16(_mm256_shuffle_epi8(changes, pick), pixels_q15));
			store8(out + (at + cell) * CELL_SIDE, _mm256_add_epi16(half, half));
			pick = _mm256_add_epi8(pick, _mm256_set1_epi8(4));
		}
	}
}

/* One side's channels, times 8, for each of four pixels. */
static ALWAYS_INLINE __m256i color_side(uint32_t above, uint32_t below, __m256i weights)
{
	__m256i pairs =
		_mm256_unpacklo_epi8(_mm256_set1_epi32((int)above), _mm256_set1_epi32((int)below));
	return _mm256_maddubs_epi16(pairs, weights);
}

static void cell_colors(uint32_t *out, const uint32_t *above, const uint32_t *below, int row,
                        const uint8_t *dither, int cells)
{
	__m256i weights = _mm256_set1_epi16((int16_t)(row << 8 | (CELL_SIDE - row)));
	struct wide thresholds = spread_low_word(load8_bytes(dither));
	__m256i pixels = spread_low_word(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)).low;
	__m256i left = color_side(above[0], below[0], weights);
	for (int cell = 0; cell < cells; cell++) {
		__m256i right = color_side(above[cell + 1], below[cell + 1], weights);
		__m256i step = _mm256_sub_epi16(right, left);
		__m256i low =
			_mm256_add_epi16(_mm256_slli_epi16(left, 3), _mm256_mullo_epi16(step, pixels));
		__m256i high = _mm256_add_epi16(low, _mm256_add_epi16(step, step));
		store8(out + cell * CELL_SIDE,
		       _mm256_packus_epi16(_mm256_srli_epi16(_mm256_add_epi16(low, thresholds.low), 6),
		                           _mm256_srli_epi16(_mm256_add_epi16(high, thresholds.high), 6)));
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
		store8(out + i,
		       _mm256_add_epi16(moved, _mm256_mullo_epi16(_mm256_srli_epi32(moved, 16), twist)));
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
