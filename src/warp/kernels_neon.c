#include "pixel/neon.h"
#include "warp/kernels.h"

static const uint16_t pixel_numbers[CELL_SIDE] = {0, 1, 2, 3, 4, 5, 6, 7};

/* For four cells. */
struct steppers {
	uint16x4_t start;
	uint32x4_t step;
};

static ALWAYS_INLINE struct steppers steppers_for(const uint32_t *above, const uint32_t *below,
                                                  uint32_t row)
{
	uint32x4_t corner = vld1q_u32(above), down = vsubq_u32(vld1q_u32(below), corner);
	uint32x4_t along = vsubq_u32(vld1q_u32(above + 1), corner);
	uint32x4_t turn = vsubq_u32(vsubq_u32(vld1q_u32(below + 1), vld1q_u32(above + 1)), down);
	return (struct steppers){vrshrn_n_u32(vmlaq_n_u32(vshlq_n_u32(corner, 8), down, row << 5), 16),
	                         vmlaq_n_u32(vshlq_n_u32(along, 5), turn, row << 2)};
}

static ALWAYS_INLINE uint16x8_t step_along(const uint16_t *start, const uint32_t *step)
{
	uint16x8_t pixels = vld1q_u16(pixel_numbers);
	uint32x4_t steps = vld1q_dup_u32(step);
	uint32x4_t first = vmulq_u32(steps, vmovl_u16(vget_low_u16(pixels)));
	uint16x8_t moved =
		vcombine_u16(vshrn_n_u32(first, 16), vaddhn_u32(first, vshlq_n_u32(steps, 2)));
	return vaddq_u16(vld1q_dup_u16(start), moved);
}

static void cell_positions(uint32_t *out, struct corner_row above, struct corner_row below, int row,
                           int cells)
{
	if (cells < 4) {
		warp_kernels_c.cell_positions(out, above, below, row, cells);
		return;
	}
	uint16_t starts[2][CELL_RUN_MAX];
	uint32_t steps[2][CELL_RUN_MAX];
	for (int done = 0; done < cells; done += 4) {
		int at = min_int(done, cells - 4);
		struct steppers both[2] = {steppers_for(above.u + at, below.u + at, row),
		                           steppers_for(above.v + at, below.v + at, row)};
		for (int axis = 0; axis < 2; axis++) {
			vst1_u16(starts[axis] + at, both[axis].start);
			vst1q_u32(steps[axis] + at, both[axis].step);
		}
	}
	for (int cell = 0; cell < cells; cell++) {
		uint16x8x2_t positions = {{step_along(starts[0] + cell, steps[0] + cell),
		                           step_along(starts[1] + cell, steps[1] + cell)}};
		vst2q_u16((uint16_t *)(out + cell * CELL_SIDE), positions);
	}
}

static ALWAYS_INLINE int16x4_t light_sides(const int16_t *above, const int16_t *below, int row)
{
	int16x4_t top = vld1_s16(above);
	return vadd_s16(top, vqrdmulh_n_s16(vsub_s16(vld1_s16(below), top), (int16_t)(row << 12)));
}

static ALWAYS_INLINE void store_light(int16_t *out, int16x8_t left, int16x8_t change)
{
	int16x8_t half = vaddq_s16(left, change);
	vst1q_s16(out, vaddq_s16(half, half));
}

static void cell_light(int16_t *out, const int16_t *above, const int16_t *below, int row, int cells)
{
	if (cells < 4) {
		warp_kernels_c.cell_light(out, above, below, row, cells);
		return;
	}
	int16x8_t pixels_q15 = vreinterpretq_s16_u16(vshlq_n_u16(vld1q_u16(pixel_numbers), 12));
	for (int done = 0; done < cells; done += 4) {
		int at = min_int(done, cells - 4);
		int16x4_t lefts = light_sides(above + at, below + at, row);
		int16x4_t changes = vsub_s16(light_sides(above + at + 1, below + at + 1, row), lefts);
		int16_t *to = out + at * CELL_SIDE;
		store_light(to, vdupq_lane_s16(lefts, 0), vqrdmulhq_lane_s16(pixels_q15, changes, 0));
		store_light(to + 8, vdupq_lane_s16(lefts, 1), vqrdmulhq_lane_s16(pixels_q15, changes, 1));
		store_light(to + 16, vdupq_lane_s16(lefts, 2), vqrdmulhq_lane_s16(pixels_q15, changes, 2));
		store_light(to + 24, vdupq_lane_s16(lefts, 3), vqrdmulhq_lane_s16(pixels_q15, changes, 3));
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
