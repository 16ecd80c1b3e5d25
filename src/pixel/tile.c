#include "pixel/tile.h"

#define BAND_MAX_WIDTH (TILE_MAX_PIXELS / BAND_ROWS)
#define BAND_MAX_HEIGHT (2 * BAND_ROWS)

static struct size tile_size(enum tile_shape shape, int area_width)
{
	/* A width of 256 would put each column in a few cache sets, and columns are read to turn. */
	if (shape == TILE_SQUARE)
		return (struct size){240, 128};
	if (shape == TILE_OBLONG)
		return (struct size){480, 64};
	int rows = TILE_MAX_PIXELS / min_int(area_width, BAND_MAX_WIDTH) & -BAND_ROWS;
	return (struct size){BAND_MAX_WIDTH, min_int(rows, BAND_MAX_HEIGHT)};
}

struct tiling tiling_of(struct rect area, enum tile_shape shape)
{
	if (rect_empty(area))
		return (struct tiling){0};
	struct size step = tile_size(shape, area.width);
	int columns = divide_up(rect_right(area), step.width) - area.x / step.width;
	int rows = divide_up(rect_bottom(area), step.height) - area.y / step.height;
	return (struct tiling){area, step, columns, columns * rows};
}

struct rect tiling_at(const struct tiling *tiling, int index)
{
	struct size step = tiling->step;
	int column = tiling->area.x / step.width + index % tiling->columns;
	int row = tiling->area.y / step.height + index / tiling->columns;
	struct rect cell = {column * step.width, row * step.height, step.width, step.height};
	return rect_intersection(cell, tiling->area);
}

void tile_fill_around(const struct tile *tile, struct rect inner, uint32_t color)
{
	struct rect parts[4];
	rect_surround(tile->area, inner, parts);
	for (int i = 0; i < 4; i++) {
		if (rect_empty(parts[i]))
			continue;
		struct tile part = tile_part(tile, parts[i]);
		struct surface surface = tile_surface(&part);
		surface_fill(&surface, color);
	}
}
