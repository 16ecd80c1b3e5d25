#include "pixel/yuv.h"
#include "harness.h"

static void check_blend(struct trial *trial)
{
	uint8_t *a = trial_buffer(trial, trial->count, 1), *b = trial_buffer(trial, trial->count, 1);
	uint8_t *out = trial_buffer(trial, trial->count, 1);
	yuv_kernels()->blend(out, a, b, trial_int(trial, 0, YUV_WEIGHT_ONE), trial->count);
}

static const struct yuv_taps *any_taps(struct trial *trial, int groups, int last_start)
{
	struct yuv_taps *all = trial_buffer(trial, groups * sizeof(*all) / 4, 4);
	for (struct yuv_taps *taps = all; taps < all + groups; taps++) {
		for (int i = 0; i < YUV_GROUP; i++) {
			taps->starts[i / 8] = trial_int(trial, 0, last_start);
			taps->offsets[i][0] %= YUV_REACH;
			taps->offsets[i][1] %= YUV_REACH;
			taps->weights[i][0] = (uint8_t)trial_int(trial, 0, YUV_WEIGHT_ONE);
			taps->weights[i][1] = YUV_WEIGHT_ONE - taps->weights[i][0];
		}
	}
	return all;
}

static void check_convert(struct trial *trial)
{
	int groups = trial->count % 24;
	struct yuv_row row;
	row.y = trial_buffer(trial, max_int(trial->count + YUV_REACH, groups * YUV_GROUP), 1);
	row.u = trial_buffer(trial, trial->count + YUV_REACH, 1);
	row.v = trial_buffer(trial, trial->count + YUV_REACH, 1);
	row.luma_taps = trial_int(trial, 0, 1) ? any_taps(trial, groups, trial->count) : NULL;
	row.chroma_taps = any_taps(trial, groups, trial->count);
	enum yuv_encoding encoding = trial_int(trial, YUV_BT601, YUV_BT2020);
	struct yuv_matrix matrix = yuv_matrix_of(encoding, trial_int(trial, 0, 1));
	yuv_kernels()->convert(trial_pixels(trial, groups * YUV_GROUP), &row, &matrix, groups);
}

const struct kernel_check yuv_checks[] = {
	{"yuv_blend", check_blend},
	{"yuv_convert", check_convert},
	{0},
};
