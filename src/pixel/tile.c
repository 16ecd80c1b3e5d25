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
	/* Doubled rows come in pairs from row 1 on, and a cut through a pair needs a wider margin. */
	int first_cut = shape == TILE_OBLONG ? 1 - step.height : 0;
	int left = area.x - area.x % step.width, top = area.y - (area.y - first_cut) % step.height;
	int columns = divide_up(rect_right(area) - left, step.width);
	int rows = divide_up(rect_bottom(area) - top, step.height);
	return (struct tiling){area, {left, top, step.width, step.height}, columns, columns * rows};
}

struct rect tiling_at(const struct tiling *tiling, int index)
{
	struct rect first = tiling->first_cell;
	struct rect cell = rect_moved(first, index % tiling->columns * first.width,
	                              index / tiling->columns * first.height);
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
