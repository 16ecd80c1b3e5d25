#include "pixel/color.h"
#include "pixel/texture.h"
#include "warp/kernels.h"

/* In 2^-32 of a period, where whole periods drop out. */
static uint32_t side_at(uint32_t above, uint32_t below, int row)
{
	return (above << 8) + ((below - above) << 5) * (uint32_t)row;
}

/* A cell's row in 16.16, whose whole part is half of a position. */
struct stepper {
	uint32_t start, step;
};

static struct stepper stepper_for(const uint32_t *above, const uint32_t *below, int row)
{
	uint32_t along_above = above[1] - above[0], along_below = below[1] - below[0];
	/* Taken from the corners, where the slope is still known, not from the wrapped sides. */
	uint32_t step = (along_above << 5) + ((along_below - along_above) << 2) * (uint32_t)row;
	return (struct stepper){side_at(above[0], below[0], row) + 0x8000, step};
}

static uint32_t step_to(struct stepper stepper, uint32_t pixel)
{
	return (stepper.start >> 16) + (stepper.step * pixel >> 16);
}

static void cell_positions(uint32_t *out, struct corner_row above, struct corner_row below, int row,
                           int cells)
{
	for (int cell = 0; cell < cells; cell++) {
		struct stepper u = stepper_for(above.u + cell, below.u + cell, row);
		struct stepper v = stepper_for(above.v + cell, below.v + cell, row);
		for (uint32_t i = 0; i < CELL_SIDE; i++)
			*out++ = texture_position(step_to(u, i), step_to(v, i));
	}
}

static int eighths_between(int from, int to, int eighths)
{
	return from + (((to - from) * eighths + 4) >> 3);
}

static void cell_light(int16_t *out, const int16_t *above, const int16_t *below, int row, int cells)
{
	for (int cell = 0; cell < cells; cell++) {
		int left = eighths_between(above[cell], below[cell], row);
		int right = eighths_between(above[cell + 1], below[cell + 1], row);
		for (int i = 0; i < CELL_SIDE; i++)
			*out++ = (int16_t)(2 * eighths_between(left, right, i));
	}
}

static void cell_colors(uint32_t *out, const uint32_t *above, const uint32_t *below, int row,
                        const uint8_t *dither, int cells)
{
	for (int cell = 0; cell < cells; cell++) {
		uint32_t colors[CELL_SIDE] = {0};
		for (int c = 0; c < 4; c++) {
			int sides[2];
			for (int i = 0; i < 2; i++)
				sides[i] = color_channel(above[cell + i], c) * (CELL_SIDE - row) +
				           color_channel(below[cell + i], c) * row;
			for (int i = 0; i < CELL_SIDE; i++)
				colors[i] |=
					(uint32_t)((sides[0] * (CELL_SIDE - i) + sides[1] * i + dither[i]) >> 6)
					<< 8 * c;
		}
		for (int i = 0; i < CELL_SIDE; i++)
			*out++ = colors[i];
	}
}

static void shift_positions(uint32_t *out, const uint32_t *table, struct movelist_shift shift,
                            bool backward, int count)
{
	for (int i = 0; i < count; i++) {
		uint32_t entry = table[backward ? count - 1 - i : i] ^ shift.flip;
		uint32_t v = (entry >> 16) + (shift.offset >> 16);
		out[i] = texture_position(entry + shift.offset + v * (uint32_t)shift.twist, v);
	}
}

static void reverse_light(int16_t *out, const int16_t *table, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = table[count - 1 - i];
}

const struct warp_kernels warp_kernels_c = {
	.cell_positions = cell_positions,
	.cell_light = cell_light,
	.cell_colors = cell_colors,
	.shift_positions = shift_positions,
	.reverse_light = reverse_light,
};
