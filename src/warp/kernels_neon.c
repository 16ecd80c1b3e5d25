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
				          vsriq_n_u32(v.values[half], u.values[half], 16));
				u.values[half] = vaddq_u32(u.values[half], u.steps[half]);
				v.values[half] = vaddq_u32(v.values[half], v.steps[half]);
			}
		}
	}
}

static ALWAYS_INLINE int16x8_t light_between(int16x8_t from, int16x8_t to, int16x8_t share_q15)
{
	return vaddq_s16(from, vqrdmulhq_s16(vsubq_s16(to, from), share_q15));
}

static void cell_light(int16_t *out, ptrdiff_t stride, const int16_t *above, const int16_t *below,
                       int cells)
{
	int16x8_t across = vld1q_s16(pixels_q15);
	for (int cell = 0; cell < cells; cell++, out += CELL_SIDE) {
		int16x8_t top =
			light_between(vld1q_dup_s16(above + cell), vld1q_dup_s16(above + cell + 1), across);
		int16x8_t bottom =
			light_between(vld1q_dup_s16(below + cell), vld1q_dup_s16(below + cell + 1), across);
		for (int row = 0; row < CELL_SIDE; row++) {
			int16x8_t half = light_between(top, bottom, vdupq_n_s16(pixels_q15[row]));
			vst1q_s16(out + row * stride, vaddq_s16(half, half));
		}
	}
}

/* One side's channels, times 8, for each of two pixels. */
static ALWAYS_INLINE uint16x8_t color_side(const uint32_t *above, const uint32_t *below, int row)
{
	uint16x8_t top =
		vmull_u8(vreinterpret_u8_u32(vld1_dup_u32(above)), vdup_n_u8((uint8_t)(CELL_SIDE - row)));
	return vmlal_u8(top, vreinterpret_u8_u32(vld1_dup_u32(below)), vdup_n_u8((uint8_t)row));
}

static void cell_colors(uint32_t *out, const uint32_t *above, const uint32_t *below, int row,
                        const uint8_t *dither, int cells)
{
	uint16x8_t thresholds[CELL_SIDE / 2];
	for (int i = 0; i < CELL_SIDE / 2; i++)
		thresholds[i] = vcombine_u16(vdup_n_u16(dither[2 * i]), vdup_n_u16(dither[2 * i + 1]));
	uint16x8_t second_pixel = vcombine_u16(vdup_n_u16(0), vdup_n_u16(1));

	uint16x8_t left = color_side(above, below, row);
	for (int cell = 0; cell < cells; cell++) {
		uint16x8_t right = color_side(above + cell + 1, below + cell + 1, row);
		uint16x8_t step = vsubq_u16(right, left), two_steps = vaddq_u16(step, step);
		uint16x8_t pair = vmlaq_u16(vshlq_n_u16(left, 3), step, second_pixel);
		for (int i = 0; i < CELL_SIDE / 2; i += 2) {
			uint8x8_t first = vshrn_n_u16(vaddq_u16(pair, thresholds[i]), 6);
			pair = vaddq_u16(pair, two_steps);
			uint8x8_t second = vshrn_n_u16(vaddq_u16(pair, thresholds[i + 1]), 6);
			pair = vaddq_u16(pair, two_steps);
			vst1q_u8((uint8_t *)(out + cell * CELL_SIDE + 2 * i), vcombine_u8(first, second));
		}
		left = right;
	}
}

static void shift_positions(uint32_t *out, const uint32_t *table, struct movelist_shift shift,
                            bool backward, int count)
{
	uint16x8_t offset = vreinterpretq_u16_u32(vdupq_n_u32(shift.offset));
	for (int i = 0; i < count; i += 4) {
		uint32x4_t entries =
			backward ? reverse4(vld1q_u32(table + count - 4 - i)) : vld1q_u32(table + i);
		uint16x8_t moved =
			vaddq_u16(vreinterpretq_u16_u32(veorq_u32(entries, vdupq_n_u32(shift.flip))), offset);
		uint16x8_t v = vreinterpretq_u16_u32(vshrq_n_u32(vreinterpretq_u32_u16(moved), 16));
		vst1q_u16((uint16_t *)(out + i), vmlaq_n_u16(moved, v, (uint16_t)shift.twist));
	}
}

static void reverse_light(int16_t *out, const int16_t *table, int count)
{
	for (int i = 0; i < count; i += 8) {
		int16x8_t entries = vrev64q_s16(vld1q_s16(table + count - 8 - i));
		vst1q_s16(out + i, vextq_s16(entries, entries, 4));
	}
}

const struct warp_kernels warp_kernels_neon = {
	.cell_positions = cell_positions,
	.cell_light = cell_light,
	.cell_colors = cell_colors,
	.shift_positions = shift_positions,
	.reverse_light = reverse_light,
};
