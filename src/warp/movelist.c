#include "warp/movelist.h"

#include <stdlib.h>

#include "base/random.h"
#include "warp/kernels.h"

#define PREFETCH_ROWS 3

static uint32_t fraction_of(float periods)
{
	return (uint32_t)(int32_t)((periods - round_to_whole(periods)) * 0x1p16f + 0x1p16f + 0.5f);
}

static void store_row(struct movelist *movelist, const struct movelist_plan *plan, int x, int y,
                      int count, const struct warp_points *here, const struct warp_points *below)
{
	const struct warp *warp = &plan->warp;
	size_t first = (size_t)y * movelist->size.width + x;
	uint32_t *restrict positions = movelist->positions + first;
	int16_t *restrict light = movelist->light + first;
	for (int i = 0; i < count; i++) {
		positions[i] =
			texture_position(fraction_of(here->u[i] * warp->u_periods),
		                     fraction_of(clamp_float(here->v[i] * warp->v_periods, -1e6f, 1e6f)));
		float noise =
			(2 * unit_from_bits(hash32((uint32_t)first + i)) - 1) * (float)plan->light_noise;
		/* Noise never carries light across 0, where shading is cheapest. */
		float own = clamp_float(here->light[i], -1, 1) * LIGHT_FULL;
		light[i] = (int16_t)clamp_float(own + clamp_float(noise, -fabsf(own), fabsf(own)),
		                                -LIGHT_FULL, LIGHT_FULL);
	}
	for (int i = 0; i < count; i++) {
		movelist->brightest = max_int(movelist->brightest, light[i]);
		if (light[i] != 0)
			movelist->lit_widths[y] = x + i + 1;
	}

	/* Twist adds to u's slope on one side of an axis and takes from it on the other. */
	struct texel_scale scale = warp_texel_scale(warp);
	float twist = (float)abs(plan->twist) * warp->v_periods * scale.u / warp->u_periods;
	for (int i = LOD_GROUP / 2; i < count; i += LOD_GROUP) {
		float across_v = fabsf(here->v[i] - here->v[i - 1]),
			  down_v = fabsf(below->v[i] - here->v[i]);
		movelist->lods[(first + i) / LOD_GROUP] = level_of_detail(
			fabsf(here->u[i] - here->u[i - 1]) * scale.u + across_v * twist, across_v * scale.v,
			fabsf(below->u[i] - here->u[i]) * scale.u + down_v * twist, down_v * scale.v);
	}
}

static void fill_tables(struct movelist *movelist, const struct movelist_plan *plan)
{
	_Static_assert(WARP_ROW_MAX % LOD_GROUP == 0, "a row is whole groups");
	for (int x = 0; x < movelist->size.width; x += WARP_ROW_MAX) {
		int count = min_int(WARP_ROW_MAX, movelist->size.width - x);
		struct warp_points rows[2];
		warp_evaluate(&plan->warp, plan->canvas, (float)x + 0.5f, 0.5f, 1, count, &rows[0]);
		for (int y = 0; y < movelist->size.height; y++) {
			struct warp_points *below = &rows[(y + 1) % 2];
			warp_evaluate(&plan->warp, plan->canvas, (float)x + 0.5f, (float)y + 1.5f, 1, count,
			              below);
			store_row(movelist, plan, x, y, count, &rows[y % 2], below);
		}
	}
}

bool movelist_init(struct movelist *movelist, const struct movelist_plan *plan, struct error *error)
{
	struct size size = {divide_up(plan->canvas.width, 2) + plan->wander,
	                    divide_up(plan->canvas.height, 2) + plan->wander};
	size.width = (int)align_up(size.width, LOD_GROUP);
	size_t count = (size_t)size.width * size.height;
	*movelist = (struct movelist){
		.size = size,
		.positions = allocate(count, sizeof(*movelist->positions), error),
		.light = allocate(count, sizeof(*movelist->light), error),
		.lods = allocate(count / LOD_GROUP, sizeof(*movelist->lods), error),
		.lit_widths = allocate(size.height, sizeof(*movelist->lit_widths), error),
		.turns = plan->turns,
		.twist = plan->twist,
	};
	if (!movelist->positions || !movelist->light || !movelist->lods || !movelist->lit_widths) {
		movelist_finish(movelist);
		return false;
	}
	fill_tables(movelist, plan);
	return true;
}

void movelist_finish(struct movelist *movelist)
{
	free(movelist->positions);
	free(movelist->light);
	free(movelist->lods);
	free(movelist->lit_widths);
	*movelist = (struct movelist){0};
}

/* Above the centre an angle is minus the table's; to its left, half a turn less the table's. */
static struct movelist_shift shift_for(const struct movelist_pose *pose, bool left, bool above)
{
	const struct movelist *movelist = pose->movelist;
	bool negate = movelist->turns != 0 && left != above;
	uint32_t u = (pose->u_offset >> 16) + negate + (left && movelist->turns % 2 ? 0x8000 : 0);
	return (struct movelist_shift){negate ? 0xffff : 0, texture_position(u, pose->v_offset >> 16),
	                               (int16_t)movelist->twist};
}

/* What the tables hold for some pixels of a row, going outward from the centre. */
struct run {
	const uint32_t *positions;
	const int16_t *light;
	const uint8_t *lods;
};

struct picked {
	uint32_t positions[SPAN_CAPACITY];
	int16_t light[SPAN_CAPACITY];
	uint8_t lods[SPAN_CAPACITY / LOD_GROUP];
};

static struct run run_at(const struct movelist *movelist, int column, int row)
{
	size_t first = (size_t)row * movelist->size.width + column;
	return (struct run){movelist->positions + first, movelist->light + first,
	                    movelist->lods + first / LOD_GROUP};
}

/* The entry of the tables that serves so many pixels from the centre. */
static int entry_at(const struct movelist_pose *pose, int distance, int side)
{
	uint32_t step_q16 = pose->spacing > 0 ? (uint32_t)(pose->spacing * 0x1p16f) : 0x10000;
	/* Whole groups reach a little beyond the canvas, and may do so beyond the tables. */
	return min_int((int)((distance * step_q16 + step_q16 / 2) >> 16), side - 1);
}

/* At half size, which is the commonest, the compiler can pick with vectors. */
static void pick_alternate(struct picked *restrict picked, struct run run, bool lit, int count)
{
	for (int i = 0; i < count; i++)
		picked->positions[i] = run.positions[2 * i + 1];
	for (int i = 0; i < count && lit; i++)
		picked->light[i] = run.light[2 * i + 1];
	for (int i = 0; i < count / LOD_GROUP; i++)
		picked->lods[i] = (uint8_t)min_int(run.lods[2 * i + 1] + LOD_ONE, UINT8_MAX);
}

static void pick_nearest(struct picked *restrict picked, const struct movelist_pose *pose,
                         struct run all, int column, int count)
{
	int width = pose->movelist->size.width, coarser = level_of_detail(pose->spacing, 0, 0, 0);
	for (int i = 0; i < count; i++) {
		int at = entry_at(pose, column + i, width);
		picked->positions[i] = all.positions[at];
		picked->light[i] = all.light[at];
	}
	for (int i = 0; i < count; i += LOD_GROUP) {
		int middle = entry_at(pose, column + i + LOD_GROUP / 2, width);
		picked->lods[i / LOD_GROUP] =
			(uint8_t)min_int(all.lods[middle / LOD_GROUP] + coarser, UINT8_MAX);
	}
}

/* One row of the canvas, as the tables see it. */
struct table_row {
	int row, later_row;
	bool lit;
};

static struct run find_run(const struct movelist_pose *pose, struct table_row row, int column,
                           int count, struct picked *picked)
{
	const struct movelist *movelist = pose->movelist;
	int first = entry_at(pose, column, movelist->size.width);
	int entries = entry_at(pose, column + count - 1, movelist->size.width) + 1 - first;
	/* Spans are too short for the processor to foresee the tables' next rows by itself. */
	struct run later = run_at(movelist, first, row.later_row);
	prefetch_range(later.positions, entries * sizeof(*later.positions));
	if (row.lit)
		prefetch_range(later.light, entries * sizeof(*later.light));

	if (pose->spacing == 0)
		return run_at(movelist, column, row.row);
	if (pose->spacing == 2 && 2 * (column + count) <= movelist->size.width)
		pick_alternate(picked, run_at(movelist, 2 * column, row.row), row.lit, count);
	else
		pick_nearest(picked, pose, run_at(movelist, 0, row.row), column, count);
	return (struct run){picked->positions, picked->light, picked->lods};
}

static void fill_span(const struct movelist_pose *pose, const struct paint *paint,
                      struct spans *spans, int x, int y, int count)
{
	const struct movelist *movelist = pose->movelist;
	uint32_t *positions = spans->positions[y % SPAN_ROWS];
	int16_t *light = spans->light[y % SPAN_ROWS];
	uint8_t *lods = spans->lods[y % SPAN_ROWS];
	const struct warp_kernels *kernels = warp_kernels();
	bool above = y < pose->y;
	int on_left = clamp_int(pose->x - x, 0, count), on_right = count - on_left;
	int left_column = pose->x - x - on_left, right_column = x + on_left - pose->x;

	int distance = above ? pose->y - 1 - y : y - pose->y;
	int later = max_int(above ? distance - PREFETCH_ROWS : distance + PREFETCH_ROWS, 0);
	struct table_row row = {entry_at(pose, distance, movelist->size.height),
	                        entry_at(pose, later, movelist->size.height)};
	/* The light lies round the centre. It is taken in whole groups, which are shaded quickest. */
	float spacing = pose->spacing > 0 ? pose->spacing : 1;
	int reach =
		(int)align_up((size_t)ceilf((float)movelist->lit_widths[row.row] / spacing), LOD_GROUP);
	struct lit_part lit = {clamp_int(pose->x - x - reach, 0, count),
	                       clamp_int(pose->x - x + reach, 0, count), movelist->brightest > 0};
	if (movelist->lit_widths[row.row] == movelist->size.width)
		lit = (struct lit_part){0, count, lit.has_highlights};
	lit = spans->lit[y % SPAN_ROWS] = lit_part_for(paint, lit, count);
	row.lit = lit.first < lit.end;

	struct picked picked;
	if (on_left > 0) {
		struct run run = find_run(pose, row, left_column, on_left, &picked);
		kernels->shift_positions(positions, run.positions, shift_for(pose, true, above), true,
		                         on_left);
		if (row.lit)
			kernels->reverse_light(light, run.light, on_left);
		for (int i = 0, last = on_left / LOD_GROUP - 1; i <= last; i++)
			lods[i] = run.lods[last - i];
	}
	if (on_right > 0) {
		struct run run = find_run(pose, row, right_column, on_right, &picked);
		kernels->shift_positions(positions + on_left, run.positions, shift_for(pose, false, above),
		                         false, on_right);
		if (row.lit)
			memcpy(light + on_left, run.light, on_right * sizeof(*light));
		memcpy(lods + on_left / LOD_GROUP, run.lods, on_right / LOD_GROUP);
	}
}

WIDEST_VECTORS
static void fill_spans(const void *context, const struct paint *paint, struct spans *spans,
                       struct rect area)
{
	for (int y = area.y; y < rect_bottom(area); y++)
		fill_span(context, paint, spans, area.x, y, area.width);
}

struct span_source movelist_spans(const struct movelist_pose *pose)
{
	return (struct span_source){fill_spans, pose, pose->x};
}
