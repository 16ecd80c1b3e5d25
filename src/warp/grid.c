#include "warp/grid.h"

#include "pixel/dither.h"
#include "pixel/kernels.h"
#include "warp/kernels.h"

/* Corners in one job. Each job evaluates up to two more columns and rows, for slopes. */
#define BLOCK_COLUMNS (WARP_ROW_MAX - 8)
#define BLOCK_ROWS 18

/* Differences between corners must fit 31 bits. Nothing this far out is ever more than a blur. */
#define MAX_PERIODS 63.f

#define GENTLE_U 1
#define GENTLE_V 2
#define GENTLE_PERIODS 0.3f /* in a cell */

static struct size corners_of(struct size canvas)
{
	return (struct size){divide_up(canvas.width, CELL_SIDE) + 1,
	                     divide_up(canvas.height, CELL_SIDE) + 1};
}

size_t grid_bytes(struct size canvas)
{
	struct size corners = corners_of(canvas);
	return (size_t)corners.width * corners.height *
	       (2 * sizeof(uint32_t) + sizeof(struct corner_color) + sizeof(int16_t) +
	        2 * sizeof(uint8_t));
}

void grid_init(struct grid *grid, struct size canvas, void *memory)
{
	struct size corners = corners_of(canvas);
	size_t count = (size_t)corners.width * corners.height;
	*grid = (struct grid){.canvas = canvas, .stride = corners.width, .u = memory};
	grid->v = grid->u + count;
	grid->colors = (struct corner_color *)(grid->v + count);
	grid->half_light = (int16_t *)(grid->colors + count);
	grid->lods = (uint8_t *)(grid->half_light + count);
	grid->gentle = grid->lods + count;
}

static void evaluate_corners(const struct grid *grid, const struct warp *warp, int column, int row,
                             int count, struct warp_points *points)
{
	warp_evaluate(warp, grid->canvas,
	              (float)(column * CELL_SIDE) + 0.5f * (float)(1 - grid->canvas.width),
	              (float)(row * CELL_SIDE) + 0.5f * (float)(1 - grid->canvas.height), CELL_SIDE,
	              count, points);
}

static void store_coordinates(uint32_t *restrict out, const float *values, float periods,
                              uint32_t offset, int count)
{
	for (int i = 0; i < count; i++) {
		float position = clamp_float(values[i] * periods, -MAX_PERIODS, MAX_PERIODS);
		out[i] = (uint32_t)(int32_t)(position * 0x1p24f) + (offset >> 8);
	}
}

static void store_lods(uint8_t *restrict out, const struct warp *warp,
                       const struct warp_points *here, const struct warp_points *below, int count)
{
	struct texel_scale scale = warp_texel_scale(warp);
	float u = scale.u / CELL_SIDE, v = scale.v / CELL_SIDE;
	for (int i = 0; i < count; i++)
		out[i] =
			level_of_detail((here->u[i + 1] - here->u[i]) * u, (here->v[i + 1] - here->v[i]) * v,
		                    (below->u[i] - here->u[i]) * u, (below->v[i] - here->v[i]) * v);
}

/* A cut lengthens one step, but not the next one too. */
static inline float shorter_step(float first, float second, float third)
{
	return min_float(fabsf(second - first), fabsf(third - second));
}

static void store_slopes_across_cuts(uint8_t *restrict lods, uint8_t *restrict gentle,
                                     const struct warp *warp, const struct warp_points *here,
                                     const struct warp_points *below,
                                     const struct warp_points *further, int count)
{
	struct texel_scale scale = warp_texel_scale(warp);
	float u = scale.u / CELL_SIDE, v = scale.v / CELL_SIDE;
	float gentle_u = GENTLE_PERIODS / warp->u_periods, gentle_v = GENTLE_PERIODS / warp->v_periods;
	for (int i = 0; i < count; i++) {
		float across_u = shorter_step(here->u[i], here->u[i + 1], here->u[i + 2]);
		float across_v = shorter_step(here->v[i], here->v[i + 1], here->v[i + 2]);
		float down_u = shorter_step(here->u[i], below->u[i], further->u[i]);
		float down_v = shorter_step(here->v[i], below->v[i], further->v[i]);
		lods[i] = level_of_detail(across_u * u, across_v * v, down_u * u, down_v * v);
		gentle[i] = (uint8_t)((across_u + down_u < gentle_u ? GENTLE_U : 0) |
		                      (across_v + down_v < gentle_v ? GENTLE_V : 0));
	}
}

static void paint_corners(const struct grid *grid, const struct paint *paint, int x, int y,
                          int count)
{
	size_t first = y * grid->stride + x;
	uint32_t positions[WARP_ROW_MAX], colors[WARP_ROW_MAX];
	int16_t light[WARP_ROW_MAX];
	for (int i = 0; i < count; i++) {
		positions[i] = texture_position(grid->u[first + i] >> 8, grid->v[first + i] >> 8);
		light[i] = (int16_t)(2 * grid->half_light[first + i]);
	}
	texture_sample(paint->texture, FILTER_BILINEAR, colors, positions, NULL, count);
	pixel_kernels()->shade(colors, colors, light, &paint->lighting, dither_at(x, y), count);
	int16_t *restrict out = (int16_t *)(grid->colors + first);
	for (int i = 0; i < 4 * count; i++)
		out[i] = (int16_t)(((const uint8_t *)colors)[i] << CORNER_COLOR_BITS);
}

static inline int16_t corner_channel(float value)
{
	return (int16_t)(int32_t)(clamp_float(value, 0, 1) * CORNER_COLOR_FULL + 0.5f);
}

static void store_colors(struct corner_color *restrict out, const struct warp_points *points,
                         int count)
{
	for (int i = 0; i < count; i++) {
		out[i].channels[0] = corner_channel(points->light[i]);
		out[i].channels[1] = corner_channel(points->v[i]);
		out[i].channels[2] = corner_channel(points->u[i]);
		out[i].channels[3] = CORNER_COLOR_FULL;
	}
}

struct blocks {
	struct grid *grid;
	const struct grid_update *update;
	struct rect corners;
	int columns;
};

static void store_light(int16_t *restrict out, const float *values, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = (int16_t)(clamp_float(values[i], -1, 1) * (LIGHT_FULL >> 1));
}

static struct rect block_at(const struct blocks *blocks, int index)
{
	struct rect block = {blocks->corners.x + index % blocks->columns * BLOCK_COLUMNS,
	                     blocks->corners.y + index / blocks->columns * BLOCK_ROWS, BLOCK_COLUMNS,
	                     BLOCK_ROWS};
	return rect_intersection(block, blocks->corners);
}

WIDEST_VECTORS
static void update_color_block(void *context, int index, struct scratch scratch UNUSED)
{
	const struct blocks *blocks = context;
	const struct grid *grid = blocks->grid;
	struct rect block = block_at(blocks, index);
	struct warp_points points;
	for (int y = block.y; y < rect_bottom(block); y++) {
		evaluate_corners(grid, &blocks->update->warp, block.x, y, block.width, &points);
		store_colors(grid->colors + y * grid->stride + block.x, &points, block.width);
	}
}

WIDEST_VECTORS
static void update_block(void *context, int index, struct scratch scratch UNUSED)
{
	const struct blocks *blocks = context;
	const struct grid *grid = blocks->grid;
	const struct grid_update *update = blocks->update;
	const struct warp *warp = &update->warp;
	const struct paint *paint = update->paint;
	struct rect block = block_at(blocks, index);

	struct warp_points rows[3];
	int ahead = update->has_cuts ? 2 : 1;
	for (int y = block.y; y < block.y + ahead; y++)
		evaluate_corners(grid, warp, block.x, y, block.width + ahead, &rows[y % 3]);
	for (int y = block.y; y < rect_bottom(block); y++) {
		struct warp_points *here = &rows[y % 3], *below = &rows[(y + 1) % 3];
		evaluate_corners(grid, warp, block.x, y + ahead, block.width + ahead,
		                 &rows[(y + ahead) % 3]);

		size_t first = y * grid->stride + block.x;
		store_coordinates(grid->u + first, here->u, warp->u_periods, update->u_offset, block.width);
		store_coordinates(grid->v + first, here->v, warp->v_periods, update->v_offset, block.width);
		if (!paint || paint_is_lit(paint) || update->colors_at_corners)
			store_light(grid->half_light + first, here->light, block.width);
		if (update->colors_at_corners)
			paint_corners(grid, paint, block.x, y, block.width);
		else if (update->has_cuts)
			store_slopes_across_cuts(grid->lods + first, grid->gentle + first, warp, here, below,
			                         &rows[(y + 2) % 3], block.width);
		else if (!paint || paint->filter == FILTER_MIPMAP)
			store_lods(grid->lods + first, warp, here, below, block.width);
	}
}

void grid_update_cover(struct grid_update *update, const struct texture *texture)
{
	/* The picture is half of a period, so its centre lies at a quarter. */
	struct size size = surface_size(&texture->levels[0]);
	float half_unit = 0.5f * (float)min_int(size.width, size.height);
	update->warp.texture = texture;
	update->warp.u_periods = half_unit / (float)size.width;
	update->warp.v_periods = half_unit / (float)size.height;
	update->u_offset = update->v_offset = 1u << 30;
}

static struct rect corners_around(struct rect viewport)
{
	int x = viewport.x / CELL_SIDE, y = viewport.y / CELL_SIDE;
	struct size end = corners_of((struct size){rect_right(viewport), rect_bottom(viewport)});
	return (struct rect){x, y, end.width - x, end.height - y};
}

void grid_update(struct grid *grid, const struct grid_update *update, struct pool *pool)
{
	grid->has_cuts = update->has_cuts;
	struct blocks blocks = {grid, update, corners_around(update->viewport)};
	blocks.columns = divide_up(blocks.corners.width, BLOCK_COLUMNS);
	pool_run(pool, blocks.columns * divide_up(blocks.corners.height, BLOCK_ROWS),
	         update->colors_at_corners && !update->paint ? update_color_block : update_block,
	         &blocks);
}

/* Along one axis of a mirrored texture, from its first texel up to its end. */
static void find_reach(const struct grid *grid, const uint32_t *plane, struct rect corners,
                       int side, int *first, int *end)
{
	int32_t least = INT32_MAX, most = INT32_MIN;
	for (int y = corners.y; y < rect_bottom(corners); y++) {
		for (int x = corners.x; x < rect_right(corners); x++) {
			least = min_int(least, (int32_t)plane[y * grid->stride + x]);
			most = max_int(most, (int32_t)plane[y * grid->stride + x]);
		}
	}
	/* A period is 2^24, and two sides. Filtering and rounding reach a little further. */
	int low = (int)((int64_t)least * side >> 23) - 2, high = (int)((int64_t)most * side >> 23) + 3;
	*first = max_int(min_int(low, 2 * side - high), 0);
	*end = min_int(max_int(high, -low), side);
}

struct rect grid_reach(const struct grid *grid, struct rect viewport)
{
	int left, right, top, bottom;
	find_reach(grid, grid->u, corners_around(viewport), grid->canvas.width, &left, &right);
	find_reach(grid, grid->v, corners_around(viewport), grid->canvas.height, &top, &bottom);
	return (struct rect){left, top, right - left, bottom - top};
}

static size_t corner_above(const struct grid *grid, int x, int y)
{
	return y / CELL_SIDE * grid->stride + x / CELL_SIDE;
}

/* A cell's corners. If `gentle`, each moves by whole periods to near the first; true if any did. */
static inline bool gather_corners(uint32_t near[4], const uint32_t *above, const uint32_t *below,
                                  bool gentle)
{
	const uint32_t corners[4] = {above[0], above[1], below[0], below[1]};
	uint32_t whole = gentle ? 0xff000000 : 0, moved = 0;
	for (int i = 0; i < 4; i++) {
		uint32_t jump = (corners[i] - corners[0] + 0x800000) & whole;
		near[i] = corners[i] - jump;
		moved |= jump;
	}
	return moved != 0;
}

/* Whether any cell has a corner that is half a period or more from its first. Few have. */
static inline bool has_long_step(const uint32_t *above, ptrdiff_t stride, int cells)
{
	const uint32_t *below = above + stride;
	uint32_t steps = 0;
	for (int i = 0; i < cells; i++) {
		uint32_t origin = above[i] - 0x800000;
		steps |= (above[i + 1] - origin) | (below[i] - origin) | (below[i + 1] - origin);
	}
	return steps >> 24;
}

/* A cell that straddles a cut would run through all of the texture, so it goes the short way. */
static void refill_cut_cells(const struct grid *grid, struct spans *spans, size_t first, int cells)
{
	if (!has_long_step(grid->u + first, grid->stride, cells) &&
	    !has_long_step(grid->v + first, grid->stride, cells))
		return;
	for (int i = 0; i < cells; i++) {
		size_t above = first + i, below = above + grid->stride;
		uint32_t u[4], v[4];
		bool u_jumps =
			gather_corners(u, grid->u + above, grid->u + below, grid->gentle[above] & GENTLE_U);
		bool v_jumps =
			gather_corners(v, grid->v + above, grid->v + below, grid->gentle[above] & GENTLE_V);
		if (u_jumps || v_jumps)
			warp_kernels()->cell_positions(&spans->positions[0][i * CELL_SIDE], SPAN_CAPACITY,
			                               (struct corner_row){u, v},
			                               (struct corner_row){u + 2, v + 2}, 1);
	}
}

static struct lit_part light_of_cells(const struct grid *grid, const struct paint *paint,
                                      size_t first, int cells)
{
	if (!paint_is_lit(paint))
		return (struct lit_part){0};
	const int16_t *above = grid->half_light + first, *below = above + grid->stride;
	int16_t darkest = 0, brightest = 0;
	for (int i = 0; i <= cells; i++) {
		darkest = (int16_t)min_int(darkest, min_int(above[i], below[i]));
		brightest = (int16_t)max_int(brightest, max_int(above[i], below[i]));
	}
	int count = cells * CELL_SIDE;
	return lit_part_for(paint, (struct lit_part){0, darkest < brightest ? count : 0, brightest > 0},
	                    count);
}

WIDEST_VECTORS
static void fill_spans(const void *context, const struct paint *paint, struct spans *spans,
                       struct rect area)
{
	const struct grid *grid = context;
	const struct warp_kernels *kernels = warp_kernels();
	size_t above = corner_above(grid, area.x, area.y), below = above + grid->stride;
	int cells = area.width / CELL_SIDE;

	kernels->cell_positions(&spans->positions[0][0], SPAN_CAPACITY,
	                        (struct corner_row){grid->u + above, grid->v + above},
	                        (struct corner_row){grid->u + below, grid->v + below}, cells);
	if (grid->has_cuts)
		refill_cut_cells(grid, spans, above, cells);
	struct lit_part lit = light_of_cells(grid, paint, above, cells);
	for (int row = 0; row < SPAN_ROWS; row++)
		spans->lit[row] = lit;
	if (lit.first < lit.end)
		kernels->cell_light(&spans->light[0][0], SPAN_CAPACITY, grid->half_light + above,
		                    grid->half_light + below, cells);
	const uint8_t *restrict upper = grid->lods + above, *restrict lower = grid->lods + below;
	for (int row = 0; paint->filter == FILTER_MIPMAP && row < CELL_SIDE; row++) {
		for (int i = 0; i < cells; i++)
			spans->lods[row][i] =
				(uint8_t)((uint16_t)(upper[i] * (CELL_SIDE - row) + lower[i] * row) / CELL_SIDE);
	}
}

struct span_source grid_spans(const struct grid *grid)
{
	_Static_assert(CELL_SIDE == LOD_GROUP, "a cell is one group wide");
	_Static_assert(CELL_SIDE == SPAN_ROWS, "a cell is one set of spans high");
	return (struct span_source){fill_spans, grid, 0};
}

void grid_draw_colors(const struct grid *grid, const struct tile *tile)
{
	struct rect area = tile->area;
	int skip = area.x % CELL_SIDE, cells = divide_up(skip + area.width, CELL_SIDE);
	bool whole_cells = cells * CELL_SIDE == area.width;
	struct scratch scratch = tile->scratch;
	uint32_t *wider = scratch_take(&scratch, cells * CELL_SIDE * sizeof(*wider));

	for (int y = area.y; y < rect_bottom(area); y++) {
		const struct corner_color *above = grid->colors + corner_above(grid, area.x, y);
		uint32_t *out = tile_at(tile, area.x, y);
		warp_kernels()->cell_colors(whole_cells ? out : wider, above, above + grid->stride,
		                            y % CELL_SIDE, dither_at(0, y), cells);
		if (!whole_cells)
			memcpy(out, wider + skip, area.width * sizeof(*out));
	}
}
