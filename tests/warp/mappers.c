/* The grid mapper and movelists, position by position, against their formulas. */

#include "support/test.h"
#include "warp/grid.h"
#include "warp/movelist.h"

static const struct size canvas = {203, 117};
static const struct texture texture = {TEXTURE_REPEAT, 1, {{NULL, 256, 256, 257}}};
static const struct paint paint = {&texture, FILTER_MIPMAP, {.darkest = -LIGHT_FULL}};

struct point {
	double u, v, light;
};

typedef struct point real_formula(double x, double y);

static void evaluate(const void *context, const struct warp_row *row)
{
	real_formula *formula = *(real_formula *const *)context;
	for (int i = 0; i < row->count; i++) {
		struct point point = formula(row->x[i], row->y);
		row->u[i] = (float)point.u;
		row->v[i] = (float)point.v;
		row->light[i] = (float)point.light;
	}
}

/* In 2^-16 of a period, the short way round. */
static double position_error(uint32_t found, double periods)
{
	return fabs(remainder((found & 0xffff) - periods * 65536, 65536));
}

/* Compares every pixel, with (0, 0) at `centre`, and returns the level of detail of one corner. */
static int check_spans(const struct span_source *source, real_formula *formula, double centre_x,
                       double centre_y, double tolerance)
{
	struct spans spans;
	int first = source->group_x % LOD_GROUP;
	int groups = (canvas.width - first) / LOD_GROUP;
	for (int y = 0; y < canvas.height; y++) {
		source->fill(source->context, &paint, &spans,
		             (struct rect){first, y, groups * LOD_GROUP, 1});
		const uint32_t *positions = spans.positions[y % SPAN_ROWS];
		for (int i = 0; i < groups * LOD_GROUP; i++) {
			struct point point = formula((first + i + 0.5 - centre_x) / canvas.height,
			                             (y + 0.5 - centre_y) / canvas.height);
			require_that(position_error(positions[i], point.u) <= tolerance &&
			                 position_error(positions[i] >> 16, point.v) <= tolerance,
			             "at %d, %d: %08x for %f, %f", first + i, y, positions[i], point.u,
			             point.v);
			struct lit_part lit = spans.lit[y % SPAN_ROWS];
			int light = i >= lit.first && i < lit.end ? spans.light[y % SPAN_ROWS][i] : 0;
			require(fabs(light - point.light * LIGHT_FULL) <= 8);
			require(light <= 0 || lit.has_highlights);
		}
	}
	return spans.lods[0][0];
}

static int check_grid(real_formula *formula)
{
	struct error error;
	struct pool *pool = pool_create(1, &error);
	void *memory = malloc(grid_bytes(canvas));
	require(pool && memory);
	struct grid grid;
	grid_init(&grid, canvas, memory);
	grid_update(&grid,
	            &(struct grid_update){{evaluate, &formula, &texture, 1, 1},
	                                  .viewport = rect_of_size(canvas)},
	            pool);
	struct span_source spans = grid_spans(&grid);
	int lod = check_spans(&spans, formula, canvas.width / 2.0, canvas.height / 2.0, 2);
	free(memory);
	pool_destroy(pool);
	return lod;
}

static struct point saddle(double x, double y)
{
	return (struct point){0.3 * x + 0.2 * x * y, 0.1 - 0.35 * y + 0.05 * x, -0.5 + 0.9 * x * y};
}

static void grid_interpolates_exactly_what_is_bilinear(void **state UNUSED)
{
	assert_int_equal(check_grid(saddle), 0);
}

/* One and a half periods in every cell: the short way round would run backward. */
static struct point steep(double x, double y)
{
	return (struct point){22 * x, -22 * y, 0};
}

static void grid_carries_slopes_across_wraps(void **state UNUSED)
{
	int lod = check_grid(steep);
	require(fabs((double)lod / LOD_ONE - log2(22.0 * 256 / canvas.height)) < 0.12);
}

static struct point tube(double x, double y)
{
	return (struct point){-3 * atan2(y, x) / (2 * M_PI), 0.05 / hypot(x, y),
	                      fmin(0.3 - 1 / (1 + 4 * hypot(x, y)), 0)};
}

static struct point moved_tube(double x, double y)
{
	struct point point = tube(x, y);
	point.v += 0.75;
	point.u += 0.125 + 2 * point.v;
	return point;
}

static void movelist_unfolds_its_quarter_without_a_seam(void **state UNUSED)
{
	real_formula *formula = tube;
	struct movelist_plan plan = {
		{evaluate, &formula, &texture, 1, 1}, canvas, .wander = 20, .turns = -3, .twist = 2};
	struct movelist movelist;
	struct error error;
	require_ok(movelist_init(&movelist, &plan, &error), error);
	for (int stray = -20; stray <= 20; stray += 5) {
		struct movelist_pose pose = {&movelist, canvas.width / 2 + stray, canvas.height / 2 - stray,
		                             1u << 29, 3u << 30};
		struct span_source spans = movelist_spans(&pose);
		check_spans(&spans, moved_tube, pose.x, pose.y, 2);
	}
	movelist_finish(&movelist);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(grid_interpolates_exactly_what_is_bilinear),
		cmocka_unit_test(grid_carries_slopes_across_wraps),
		cmocka_unit_test(movelist_unfolds_its_quarter_without_a_seam),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
