/* The scaling and conversion of frames, against the standards' formulas in floating point. */

#include <math.h>

#include "base/random.h"
#include "pixel/yuv.h"
#include "support/pictures.h"

struct trial {
	struct yuv_format format;
	struct yuv_frame frame;
	struct rect window, area;
	enum yuv_encoding encoding;
	bool full_range;
};

static double sample(const struct trial *trial, int plane, int x, int y)
{
	struct yuv_format format = plane ? trial->format : (struct yuv_format){trial->format.size};
	struct size size = yuv_plane_size(&trial->format, plane);
	double across = trial->window.x + (x + 0.5) * trial->window.width / trial->area.width - 0.5;
	double down = trial->window.y + (y + 0.5) * trial->window.height / trial->area.height - 0.5;
	across = (across - format.across.siting / 2.0) / (1 << format.across.shift);
	down = (down - format.down.siting / 2.0) / (1 << format.down.shift);
	double sum = 0;
	for (int j = (int)floor(down); j < down + 1; j++) {
		const uint8_t *row =
			trial->frame.planes[plane] +
			(ptrdiff_t)clamp_int(j, 0, size.height - 1) * trial->frame.pitches_bytes[plane];
		for (int i = (int)floor(across); i < across + 1; i++)
			sum += (1 - fabs(i - across)) * (1 - fabs(j - down)) *
			       row[clamp_int(i, 0, size.width - 1)];
	}
	return sum;
}

static uint32_t expected_at(const struct trial *trial, int x, int y)
{
	static const double gains[][4] = {{1.402, -0.344136, -0.714136, 1.772},
	                                  {1.5748, -0.187324, -0.468124, 1.8556},
	                                  {1.4746, -0.164553, -0.571353, 1.8814}};
	const double *gain = gains[trial->encoding];
	double luma = sample(trial, 0, x, y), span = trial->full_range ? 1 : 255.0 / 224;
	luma = trial->full_range ? luma : (luma - 16) * 255 / 219;
	double u = (sample(trial, 1, x, y) - 128) * span, v = (sample(trial, 2, x, y) - 128) * span;
	return color_pack(255, clamp_int((int)lround(luma + gain[0] * v), 0, 255),
	                  clamp_int((int)lround(luma + gain[1] * u + gain[2] * v), 0, 255),
	                  clamp_int((int)lround(luma + gain[3] * u), 0, 255));
}

static int any(struct random *random, int low, int high)
{
	return low + (int)random_below(random, high - low + 1);
}

static struct yuv_sampling any_sampling(struct random *random)
{
	int shift = any(random, 0, 1);
	return (struct yuv_sampling){shift, any(random, 0, 2 * shift)};
}

static struct rect any_part(struct random *random, struct rect whole)
{
	int width = any(random, 1, whole.width), height = any(random, 1, whole.height);
	return (struct rect){whole.x + any(random, 0, whole.width - width),
	                     whole.y + any(random, 0, whole.height - height), width, height};
}

static struct trial any_trial(struct random *random)
{
	struct trial trial = {0};
	trial.format.size.width = any(random, 1, 140);
	trial.format.size.height = any(random, 1, 12);
	trial.format.across = any_sampling(random);
	trial.format.down = any_sampling(random);
	trial.window = any_part(random, rect_of_size(trial.format.size));
	int narrowest = divide_up(trial.window.width, YUV_MAX_SHRINK);
	trial.area = (struct rect){3, 5, any(random, 0, 3) ? any(random, narrowest, 200) : narrowest};
	if (any(random, 0, 3) == 0)
		trial.area.width = trial.window.width;
	trial.area.height = any(random, 1, 20);
	trial.encoding = any(random, YUV_BT601, YUV_BT2020);
	trial.full_range = any(random, 0, 1);
	return trial;
}

static void any_part_of_any_projection_is_bilinear(void **state UNUSED)
{
	struct random random = {0};
	for (int round = 0; round < 400; round++) {
		struct trial trial = any_trial(&random);
		struct error error;
		uint8_t *memory = allocate(yuv_frame_bytes(&trial.format), 1, &error);
		require_ok(memory, error);
		int lowest = any(&random, 0, 255 - 60);
		for (size_t i = 0; i < yuv_frame_bytes(&trial.format); i++)
			memory[i] = (uint8_t)any(&random, lowest, lowest + 60);
		trial.frame = yuv_frame_in_memory(&trial.format, memory);

		struct yuv_projection projection;
		require_ok(
			yuv_projection_init(&projection, &trial.format, trial.window, trial.area, &error),
			error);
		struct rect part = any_part(&random, trial.area);
		struct surface drawn = new_surface(rect_size(part)),
					   expected = new_surface(rect_size(part));
		uint8_t scratch[1024];
		struct yuv_matrix matrix = yuv_matrix_of(trial.encoding, trial.full_range);
		yuv_project(
			&projection, &trial.frame, &matrix,
			&(struct tile){part, drawn.pixels, drawn.stride, {scratch, scratch + sizeof(scratch)}});
		for (int y = 0; y < part.height; y++) {
			for (int x = 0; x < part.width; x++)
				surface_row(&expected, y)[x] =
					expected_at(&trial, part.x + x - trial.area.x, part.y + y - trial.area.y);
		}
		assert_in_range(difference_of(&drawn, &expected).worst, 0, 3);
		surface_finish(&expected);
		surface_finish(&drawn);
		yuv_projection_finish(&projection);
		free(memory);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(any_part_of_any_projection_is_bilinear)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
