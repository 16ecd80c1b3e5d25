#include <string.h>

#include "base/maths.h"
#include "base/pool.h"
#include "base/random.h"
#include "base/region.h"
#include "base/time.h"
#include "support/test.h"

static void count_job(void *context, int index, struct scratch scratch)
{
	/* If two workers shared scratch memory, they would spoil each other's marks. */
	volatile int *marks = scratch_take(&scratch, 64 * sizeof(int));
	for (int i = 0; i < 64; i++)
		marks[i] = index;
	int intact = 1;
	for (int i = 0; i < 64; i++)
		intact &= marks[i] == index;
	((int *)context)[index] += intact;
}

static void pool_runs_each_job_once(void **state UNUSED)
{
	struct error error;
	for (int threads = 1; threads <= 5; threads += 2) {
		struct pool *pool = pool_create(threads, &error);
		require_ok(pool, error);
		for (int count = 0; count < 300; count++) {
			int runs[300] = {0};
			pool_run(pool, count, count_job, runs);
			for (int i = 0; i < 300; i++)
				assert_int_equal(runs[i], i < count);
		}
		pool_destroy(pool);
	}
}

static void regions_cover_what_was_added_once(void **state UNUSED)
{
	struct random random = {1};
	for (int trial = 0; trial < 200; trial++) {
		struct region region = {0};
		uint8_t added[64][64] = {0}, covered[64][64] = {0};
		for (int i = 0; i < trial % 20; i++) {
			uint32_t bits = random_bits(&random);
			struct rect rect = {(int)(bits % 56), (int)(bits / 56 % 56), (int)(bits >> 16 & 7),
			                    (int)(bits >> 20 & 7)};
			region_add(&region, rect);
			for (int y = rect.y; y < rect_bottom(rect); y++)
				memset(&added[y][rect.x], 1, rect.width);
		}
		for (int i = 0; i < 64 * 64; i++) {
			for (int r = 0; r < region.count; r++)
				covered[i / 64][i % 64] +=
					rect_contains(region.rects[r], (struct rect){i % 64, i / 64, 1, 1});
			assert_in_range(covered[i / 64][i % 64], added[i / 64][i % 64], 1);
		}
	}
}

static void phases_step_evenly_for_centuries(void **state UNUSED)
{
	const int64_t frame_ns = NS_PER_S / 60;
	const double rates[] = {0.003, 0.41, -0.067, 14.2};
	for (size_t i = 0; i < LENGTH_OF(rates); i++) {
		for (int64_t time_ns = 1; time_ns < INT64_MAX / 8; time_ns *= 7) {
			int32_t step =
				(int32_t)(phase_at(time_ns + frame_ns, rates[i]) - phase_at(time_ns, rates[i]));
			require(fabs(step - rates[i] * (double)frame_ns / 1e9 * 0x1p32) < 1.5);
		}
	}
}

static void fast_functions_match_libm(void **state UNUSED)
{
	for (int i = -40000; i <= 40000; i++) {
		float turns = (float)i / 9973;
		double radians = 2 * M_PI * turns, x = cos(radians), y = sin(radians);
		require(fabs(sin_turns(turns) - y) < 4.1e-6);
		require(fabs(unsigned_angle((float)x, (float)y) - fabs(atan2(y, x)) / (2 * M_PI)) < 3e-6);
	}
}

static void long_errors_end_visibly_cut(void **state UNUSED)
{
	struct error error;
	error_set(&error, "%0900d", 0);
	error_prefix(&error, "%0900d", 1);
	assert_string_equal(error.message + sizeof(error.message) - 5, "0...");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pool_runs_each_job_once),
		cmocka_unit_test(regions_cover_what_was_added_once),
		cmocka_unit_test(phases_step_evenly_for_centuries),
		cmocka_unit_test(fast_functions_match_libm),
		cmocka_unit_test(long_errors_end_visibly_cut),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
