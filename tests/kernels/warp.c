#include "harness.h"
#include "pixel/dither.h"
#include "pixel/light.h"
#include "warp/kernels.h"

static int cell_count(const struct trial *trial)
{
	return trial->count % 41;
}

static struct corner_row any_corners(struct trial *trial)
{
	uint32_t *u = trial_buffer(trial, cell_count(trial) + 1, sizeof(*u));
	return (struct corner_row){u, trial_buffer(trial, cell_count(trial) + 1, sizeof(*u))};
}

static void check_cell_positions(struct trial *trial)
{
	struct corner_row above = any_corners(trial), below = any_corners(trial);
	int stride = cell_count(trial) * CELL_SIDE + trial_int(trial, 0, 9);
	uint32_t *out = trial_buffer(trial, CELL_SIDE * stride, sizeof(*out));
	warp_kernels()->cell_positions(out, stride, above, below, cell_count(trial));
}

static void check_cell_light(struct trial *trial)
{
	int cells = cell_count(trial);
	int16_t *corners = trial_buffer(trial, 2 * (cells + 1), sizeof(*corners));
	for (int i = 0; i < 2 * (cells + 1); i++)
		corners[i] = (int16_t)trial_int(trial, -LIGHT_FULL / 2, LIGHT_FULL / 2);
	int stride = cells * CELL_SIDE + trial_int(trial, 0, 9);
	int16_t *out = trial_buffer(trial, CELL_SIDE * stride, sizeof(*out));
	warp_kernels()->cell_light(out, stride, corners, corners + cells + 1, cells);
}

static void check_cell_colors(struct trial *trial)
{
	int cells = trial->count, row = trial_int(trial, 0, 7);
	struct corner_color *above = trial_buffer(trial, 2 * (cells + 1), sizeof(*above));
	struct corner_color *below = above + cells + 1;
	for (int i = 0; i < 2 * (cells + 1); i++) {
		for (int c = 0; c < 4; c++)
			above[i].channels[c] = (int16_t)trial_int(trial, 0, CORNER_COLOR_FULL);
	}
	uint32_t *out = trial_pixels(trial, cells * CELL_SIDE);
	warp_kernels()->cell_colors(out, above, below, row, dither_at(0, row), cells);
}

static void check_shift_positions(struct trial *trial)
{
	int count = 8 * cell_count(trial);
	uint32_t *table = trial_buffer(trial, count, sizeof(*table));
	uint32_t *out = trial_buffer(trial, count, sizeof(*out));
	struct movelist_shift shift = {.flip = trial_int(trial, 0, 1) * 0xffff};
	shift.offset = random_bits(&trial->random);
	shift.twist = (int16_t)trial_int(trial, -8, 8);
	warp_kernels()->shift_positions(out, table, shift, trial_int(trial, 0, 1), count);
}

static void check_reverse_light(struct trial *trial)
{
	int count = 8 * cell_count(trial);
	int16_t *table = trial_buffer(trial, count, sizeof(*table));
	warp_kernels()->reverse_light(trial_buffer(trial, count, sizeof(*table)), table, count);
}

const struct kernel_check warp_checks[] = {
	{"cell_positions", check_cell_positions}, {"cell_light", check_cell_light},
	{"cell_colors", check_cell_colors},       {"shift_positions", check_shift_positions},
	{"reverse_light", check_reverse_light},   {0},
};
