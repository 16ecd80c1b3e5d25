#include "pixel/color.h"
#include "pixel/texture.h"
#include "warp/kernels.h"

static uint32_t plane_at(struct cell_plane plane, uint32_t column, uint32_t row)
{
	return (plane.start + column * plane.across + row * (plane.down + column * plane.turn)) >> 16;
}

static void cell_positions(uint32_t *out, ptrdiff_t stride, struct corner_row above,
                           struct corner_row below, int cells)
{
	for (int cell = 0; cell < cells; cell++, out += CELL_SIDE) {
		struct cell_plane u = cell_plane_of(above.u + cell, below.u + cell);
		struct cell_plane v = cell_plane_of(above.v + cell, below.v + cell);
		for (int row = 0; row < CELL_SIDE; row++) {
			for (int i = 0; i < CELL_SIDE; i++)
				out[row * stride + i] = texture_position(plane_at(u, i, row), plane_at(v, i, row));
		}
	}
}

static int eighths_between(int from, int to, int eighths)
{
	return from + (((to - from) * eighths + 4) >> 3);
}

static void cell_light(int16_t *out, ptrdiff_t stride, const int16_t *above, const int16_t *below,
                       int cells)
{
	for (int x = 0; x < cells * CELL_SIDE; x++) {
		int cell = x / CELL_SIDE;
		int top = eighths_between(above[cell], above[cell + 1], x % CELL_SIDE);
		int bottom = eighths_between(below[cell], below[cell + 1], x % CELL_SIDE);
		for (int row = 0; row < CELL_SIDE; row++)
			out[row * stride + x] = (int16_t)(2 * eighths_between(top, bottom, row));
	}
}

static void cell_colors(uint32_t *out, const struct corner_color *above,
                        const struct corner_color *below, int row, const uint8_t *dither, int cells)
{
	for (int cell = 0; cell < cells; cell++) {
		uint32_t colors[CELL_SIDE] = {0};
		for (int c = 0; c < 4; c++) {
			int left = eighths_between(above[cell].channels[c], below[cell].channels[c], row);
			int right =
				eighths_between(above[cell + 1].channels[c], below[cell + 1].channels[c], row);
			for (int i = 0; i < CELL_SIDE; i++)
				colors[i] |= (uint32_t)((eighths_between(left, right, i) + 2 * dither[i]) >>
				                        CORNER_COLOR_BITS)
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
