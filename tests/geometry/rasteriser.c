#include "base/random.h"
#include "geometry/kernels/scan.h"
#include "support/test.h"

#define SIDE 48

struct tally {
	struct rect area;
	int counts[SIDE][SIDE];
};

static void count_span(void *context, int y, int left, int right)
{
	struct tally *tally = context;
	for (int x = left; x < right; x++)
		tally->counts[y - tally->area.y][x - tally->area.x]++;
}

/* The rule as it is usually stated, with exact edge functions. */
static bool covers(const struct screen_point corners[3], int x, int y)
{
	int64_t area = signed_area(corners[0], corners[1], corners[2]);
	for (int k = 0; k < 3; k++) {
		struct screen_point a = corners[area > 0 ? k : (k + 1) % 3];
		struct screen_point b = corners[area > 0 ? (k + 1) % 3 : k];
		int64_t side = signed_area(a, b, (struct screen_point){256 * x + 128, 256 * y + 128});
		bool top_or_left = b.y < a.y || (b.y == a.y && b.x > a.x);
		if (side < 0 || (side == 0 && !top_or_left))
			return false;
	}
	return area != 0;
}

/* Half of all points lie on pixel centres, so that many edges pass exactly through others. */
static struct screen_point point_near(struct random *random, int x, int y, int reach)
{
	int32_t at[] = {x, y};
	bool centred = random_below(random, 2);
	for (int axis = 0; axis < 2; axis++) {
		int pixel = at[axis] + (int)random_below(random, 2 * reach + 1) - reach;
		at[axis] = clamp_int(pixel, -GUARD_PIXELS, CANVAS_MAX_SIDE + GUARD_PIXELS - 1) * SUBPIXELS +
		           (centred ? SUBPIXELS / 2 : (int)random_below(random, SUBPIXELS));
	}
	return (struct screen_point){at[0], at[1]};
}

static void triangles_of_any_size_obey_the_top_left_rule(void **state UNUSED)
{
	static const int reaches[] = {1, 4, 40, 900, 20000};
	struct random random = {1};
	int covered = 0;
	for (int trial = 0; trial < 4000; trial++) {
		struct tally tally = {{(int)random_below(&random, CANVAS_MAX_SIDE - SIDE), 0, SIDE, SIDE}};
		tally.area.y = (int)random_below(&random, CANVAS_MAX_SIDE - SIDE);
		struct screen_point corners[3];
		for (int k = 0; k < 3; k++)
			corners[k] = point_near(&random, tally.area.x + SIDE / 2, tally.area.y + SIDE / 2,
			                        reaches[random_below(&random, LENGTH_OF(reaches))]);
		scan_triangle(corners, tally.area, count_span, &tally);
		for (int y = 0; y < SIDE; y++) {
			for (int x = 0; x < SIDE; x++) {
				require_that(tally.counts[y][x] ==
				                 covers(corners, tally.area.x + x, tally.area.y + y),
				             "trial %d, pixel %d %d", trial, x, y);
				covered += tally.counts[y][x];
			}
		}
	}
	assert_true(covered > 100000);
}

static void shared_edges_leave_no_gap_and_draw_nothing_twice(void **state UNUSED)
{
	enum {
		CELLS = 9,
		CELL = 8
	};
	struct random random = {2};
	for (int trial = 0; trial < 500; trial++) {
		struct screen_point grid[CELLS + 1][CELLS + 1];
		for (int row = 0; row <= CELLS; row++)
			for (int column = 0; column <= CELLS; column++)
				grid[row][column] = point_near(&random, (column - 1) * CELL, (row - 1) * CELL, 1);
		struct tally tally = {{0, 0, SIDE, SIDE}};
		for (int row = 0; row < CELLS; row++) {
			for (int column = 0; column < CELLS; column++) {
				const struct screen_point *upper = &grid[row][column],
										  *lower = &grid[row + 1][column];
				struct screen_point ring[] = {upper[0], upper[1], lower[1],
				                              lower[0], upper[0], upper[1]};
				uint32_t first = random_below(&random, 2);
				scan_triangle(ring + first, tally.area, count_span, &tally);
				scan_triangle(ring + first + 2, tally.area, count_span, &tally);
			}
		}
		for (int y = 0; y < SIDE; y++)
			for (int x = 0; x < SIDE; x++)
				assert_int_equal(tally.counts[y][x], 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(triangles_of_any_size_obey_the_top_left_rule),
		cmocka_unit_test(shared_edges_leave_no_gap_and_draw_nothing_twice),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
