#include "warp/movelist.h"

#include <stdlib.h>

#include "base/random.h"
#include "warp/kernels.h"

#define PREFETCH_ROWS 3

static uint32_t fraction_of(float periods)
{
	return (uint32_t)(int32_t)((periods - round_to_whole(periods)) * 0x1p16f + 0x1p16f + 0.5f);
}

static void store_row(const struct movelist *movelist, const struct movelist_plan *plan, int x,
                      int y, int count, const struct warp_points *here,
                      const struct warp_points *below)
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
		light[i] =
			(int16_t)clamp_float(here->light[i] * LIGHT_FULL + noise, -LIGHT_FULL, LIGHT_FULL);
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

static void fill_tables(const struct movelist *movelist, const struct movelist_plan *plan)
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
		.turns = plan->turns,
		.twist = plan->twist,
	};
	if (!movelist->positions || !movelist->light || !movelist->lods) {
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

static struct run pick_run(const struct movelist_pose *pose, int column, int row, int count,
                           struct picked *picked)
{
	struct size size = pose->movelist->size;
	uint32_t step_q16 = (uint32_t)(pose->spacing * 0x1p16f), last = (uint32_t)size.width - 1;
	int nearest_row = (int)((row * step_q16 + step_q16 / 2) >> 16);
	struct run all = run_at(pose->movelist, 0, min_int(nearest_row, size.height - 1));
	int coarser = level_of_detail(pose->spacing, 0, 0, 0);

	uint32_t at_q16 = column * step_q16 + step_q16 / 2;
	for (int group = 0; group < count; group += LOD_GROUP) {
		/* Whole groups reach a little beyond the canvas, and may do so beyond the tables. */
		uint32_t middle = (at_q16 + LOD_GROUP / 2 * step_q16) >> 16;
		picked->lods[group / LOD_GROUP] =
			(uint8_t)min_int(all.lods[(middle < last ? middle : last) / LOD_GROUP] + coarser, 255);
		for (int i = group; i < group + LOD_GROUP; i++, at_q16 += step_q16) {
			uint32_t at = at_q16 >> 16 < last ? at_q16 >> 16 : last;
			picked->positions[i] = all.positions[at];
			picked->light[i] = all.light[at];
		}
	}
	return (struct run){picked->positions, picked->light, picked->lods};
}

static struct run find_run(const struct movelist_pose *pose, int column, int y, int count,
                           struct picked *picked)
{
	int row = y < pose->y ? pose->y - 1 - y : y - pose->y, direction = y < pose->y ? -1 : 1;
	if (pose->spacing > 0)
		return pick_run(pose, column, row, count, picked);
	/* Spans are too short for the processor to foresee the tables' next rows by itself. */
	struct run later =
		run_at(pose->movelist, column,
	           clamp_int(row + PREFETCH_ROWS * direction, 0, pose->movelist->size.height - 1));
	prefetch_range(later.positions, count * sizeof(*later.positions));
	prefetch_range(later.light, count * sizeof(*later.light));
	return run_at(pose->movelist, column, row);
}

static void fill_span(const struct movelist_pose *pose, const struct paint *paint,
                      struct spans *spans, int x, int y, int count)
{
	uint32_t *positions = spans->positions[y % SPAN_ROWS];
	int16_t *light = spans->light[y % SPAN_ROWS];
	uint8_t *lods = spans->lods[y % SPAN_ROWS];
	const struct warp_kernels *kernels = warp_kernels();
	bool above = y < pose->y;
	int on_left = clamp_int(pose->x - x, 0, count), on_right = count - on_left;
	struct picked picked;

	if (on_left > 0) {
		struct run run = find_run(pose, pose->x - x - on_left, y, on_left, &picked);
		kernels->shift_positions(positions, run.positions, shift_for(pose, true, above), true,
		                         on_left);
		if (paint_is_lit(paint))
			kernels->reverse_light(light, run.light, on_left);
		for (int i = 0, last = on_left / LOD_GROUP - 1; i <= last; i++)
			lods[i] = run.lods[last - i];
	}
	if (on_right > 0) {
		struct run run = find_run(pose, x + on_left - pose->x, y, on_right, &picked);
		kernels->shift_positions(positions + on_left, run.positions, shift_for(pose, false, above),
		                         false, on_right);
		if (paint_is_lit(paint))
			memcpy(light + on_left, run.light, on_right * sizeof(*light));
		memcpy(lods + on_left / LOD_GROUP, run.lods, on_right / LOD_GROUP);
	}
}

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
