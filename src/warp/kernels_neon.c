#include "pixel/neon.h"
#include "warp/kernels.h"

static const int16_t pixels_q15[CELL_SIDE] = {0,      0x1000, 0x2000, 0x3000,
                                              0x4000, 0x5000, 0x6000, 0x7000};
static const uint32_t pixel_numbers[CELL_SIDE] = {0, 1, 2, 3, 4, 5, 6, 7};

/* One coordinate on its way down a cell, for the cell's left and right halves. */
struct stepper {
	uint32x4_t values[2], steps[2];
};

static ALWAYS_INLINE struct stepper stepper_down(const uint32_t *above, const uint32_t *below)
{
	struct cell_plane plane = cell_plane_of(above, below);
	struct stepper stepper;
	for (int half = 0; half < 2; half++) {
		uint32x4_t pixels = vld1q_u32(pixel_numbers + 4 * half);
		stepper.values[half] = vmlaq_n_u32(vdupq_n_u32(plane.start), pixels, plane.across);
		stepper.steps[half] = vmlaq_n_u32(vdupq_n_u32(plane.down), pixels, plane.turn);
	}
	return stepper;
}

static void cell_positions(uint32_t *out, ptrdiff_t stride, struct corner_row above,
                           struct corner_row below, int cells)
{
	for (int cell = 0; cell < cells; cell++, out += CELL_SIDE) {
		struct stepper u = stepper_down(above.u + cell, below.u + cell);
		struct stepper v = stepper_down(above.v + cell, below.v + cell);
		for (int row = 0; row < CELL_SIDE; row++) {
			for (int half = 0; half < 2; half++) {
				vst1q_u32(out + row * stride + 4 * half,
				          join_high_words(u.values[half], v.values[half]));
				u.values[half] = vaddq_u32(u.values[half], u.steps[half]);
				v.values[half] = vaddq_u32(v.values[half], v.steps[half]);
			}
		}
	}
}

static ALWAYS_INLINE int16x8_t between(int16x8_t from, int16x8_t to, int16x8_t share_q15)
{
	return vaddq_s16(from, vqrdmulhq_s16(vsubq_s16(to, from), share_q15));
}

static void cell_light(int16_t *out, ptrdiff_t stride, const int16_t *above, const int16_t *below,
                       int cells)
{
	int16x8_t across = vld1q_s16(pixels_q15);
	for (int cell = 0; cell < cells; cell++, out += CELL_SIDE) {
		int16x8_t top =
			between(vld1q_dup_s16(above + cell), vld1q_dup_s16(above + cell + 1), across);
		int16x8_t bottom =
			between(vld1q_dup_s16(below + cell), vld1q_dup_s16(below + cell + 1), across);
		for (int row = 0; row < CELL_SIDE; row++) {
			int16x8_t half = between(top, bottom, vdupq_n_s16(pixels_q15[row]));
			vst1q_s16(out + row * stride, vaddq_s16(half, half));
		}
	}
}

/* A corner's channels, for each of two pixels. */
static ALWAYS_INLINE int16x8_t spread_color(const struct corner_color *corner)
{
	int16x4_t channels = vld1_s16(corner->channels);
	return vcombine_s16(channels, channels);
}

static void cell_colors(uint32_t *out, const struct corner_color *above,
                        const struct corner_color *below, int row, const uint8_t *dither, int cells)
{
	int16x8_t thresholds[CELL_SIDE / 2], across_q15[CELL_SIDE / 2],
		down_q15 = vdupq_n_s16(pixels_q15[row]);
	for (int i = 0; i < CELL_SIDE / 2; i++) {
		thresholds[i] =
			vcombine_s16(vdup_n_s16(2 * dither[2 * i]), vdup_n_s16(2 * dither[2 * i + 1]));
		across_q15[i] =
			vcombine_s16(vdup_n_s16(pixels_q15[2 * i]), vdup_n_s16(pixels_q15[2 * i + 1]));
	}

	/* A side is fetched a cell early, so that an in-order core does not wait for it. */
	int16x8_t left = between(spread_color(above), spread_color(below), down_q15);
	int16x8_t right =
		between(spread_color(above + (cells > 0)), spread_color(below + (cells > 0)), down_q15);
	for (int cell = 0; cell < cells; cell++) {
		int ahead = min_int(cell + 2, cells);
		int16x8_t next =
			between(spread_color(above + ahead), spread_color(below + ahead), down_q15);
		uint8x8_t pairs[CELL_SIDE / 2];
		for (int i = 0; i < CELL_SIDE / 2; i++)
			pairs[i] = vqshrun_n_s16(vaddq_s16(between(left, right, across_q15[i]), thresholds[i]),
			                         CORNER_COLOR_BITS);
		vst1q_u8((uint8_t *)(out + cell * CELL_SIDE), vcombine_u8(pairs[0], pairs[1]));
		vst1q_u8((uint8_t *)(out + cell * CELL_SIDE + 4), vcombine_u8(pairs[2], pairs[3]));
		left = right;
		right = next;
	}
}

static ALWAYS_INLINE uint16x8_t reverse8(uint16x8_t value)
{
	value = vrev64q_u16(value);
	return vextq_u16(value, value, 4);
}

static ALWAYS_INLINE uint32x4_t shift_four(uint32x4_t entries, struct movelist_shift shift)
{
	if (shift.flip)
		entries = veorq_u32(entries, vdupq_n_u32(shift.flip));
	uint16x8_t moved =
		vaddq_u16(vreinterpretq_u16_u32(entries), vreinterpretq_u16_u32(vdupq_n_u32(shift.offset)));
	if (shift.twist)
		moved =
			vmlaq_u16(moved, vreinterpretq_u16_u32(vshrq_n_u32(vreinterpretq_u32_u16(moved), 16)),
		              vdupq_n_u16((uint16_t)shift.twist));
	return vreinterpretq_u32_u16(moved);
}

static void shift_positions(uint32_t *out, const uint32_t *table, struct movelist_shift shift,
                            bool backward, int count)
{
	const uint32_t *in = backward ? table + count : table;
#pragma GCC unroll 4
	for (const uint32_t *end = out + count; out < end; out += 8, in += backward ? -8 : 8) {
		uint32x4_t first = backward ? reverse4(vld1q_u32(in - 4)) : vld1q_u32(in);
		uint32x4_t second = backward ? reverse4(vld1q_u32(in - 8)) : vld1q_u32(in + 4);
		vst1q_u32(out, shift_four(first, shift));
		vst1q_u32(out + 4, shift_four(second, shift));
	}
}

static void reverse_light(int16_t *out, const int16_t *table, int count)
{
	for (int i = 0; i < count; i += 8) {
		uint16x8_t entries = vld1q_u16((const uint16_t *)table + count - 8 - i);
		vst1q_u16((uint16_t *)out + i, reverse8(entries));
	}
}

const struct warp_kernels warp_kernels_neon = {
	.cell_positions = cell_positions,
	.cell_light = cell_light,
	.cell_colors = cell_colors,
	.shift_positions = shift_positions,
	.reverse_light = reverse_light,
};
