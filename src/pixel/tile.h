#pragma once

#include "base/scratch.h"
#include "pixel/surface.h"

/* The most pixels that anything is asked to draw at once: few enough to stay in cache. */
#define TILE_MAX_PIXELS 32768
/* Tiles are cut at multiples of this row. Each cut costs the faces and margins that cross it. */
#define BAND_ROWS 32

/* A rectangle of some canvas, and the memory that receives it. */
struct tile {
	struct rect area;
	uint32_t *pixels; /* the top left of `area` */
	ptrdiff_t stride;
	struct scratch scratch;
	bool on_panel; /* nothing will read these pixels again, so they need not be cached */
};

/* The same, for palette indices. */
struct index_tile {
	struct rect area;
	uint8_t *indices;
	ptrdiff_t stride;
	struct scratch scratch;
};

/* `x` and `y` are the canvas's. */
static inline uint32_t *tile_at(const struct tile *tile, int x, int y)
{
	return tile->pixels + (y - tile->area.y) * tile->stride + (x - tile->area.x);
}

static inline uint8_t *index_tile_at(const struct index_tile *tile, int x, int y)
{
	return tile->indices + (y - tile->area.y) * tile->stride + (x - tile->area.x);
}

static inline struct surface tile_surface(const struct tile *tile)
{
	return (struct surface){tile->pixels, tile->area.width, tile->area.height, tile->stride};
}

/* `part` lies inside the tile's area. */
static inline struct tile tile_part(const struct tile *tile, struct rect part)
{
	return (struct tile){part, tile_at(tile, part.x, part.y), tile->stride, tile->scratch,
	                     tile->on_panel};
}

static inline struct index_tile index_tile_part(const struct index_tile *tile, struct rect part)
{
	return (struct index_tile){part, index_tile_at(tile, part.x, part.y), tile->stride,
	                           tile->scratch};
}

/* A temporary tile in `scratch`, which keeps what is left. */
static inline struct tile tile_take(struct scratch *scratch, struct rect area)
{
	uint32_t *pixels = scratch_take(scratch, sizeof(uint32_t) * area.width * area.height);
	return (struct tile){area, pixels, area.width, *scratch};
}

static inline struct index_tile index_tile_take(struct scratch *scratch, struct rect area)
{
	uint8_t *indices = scratch_take(scratch, (size_t)area.width * area.height);
	return (struct index_tile){area, indices, area.width, *scratch};
}

/*
 * An area cut into tiles. The cuts are anchored to the canvas, so tiles at the edges are smaller.
 * Columns are cut at multiples of 8, where kernels run fastest.
 */
struct tiling {
	struct rect area;
	struct rect first_cell; /* it may reach past the area */
	int columns, count;
};

/* Memory is quickest along long rows, so use the first of these that suits. */
enum tile_shape {
	TILE_BAND,   /* as wide as fits in cache */
	TILE_OBLONG, /* for enlarging, whose margin would be a good part of a band */
	TILE_SQUARE, /* stays compact when it is turned */
};

struct tiling tiling_of(struct rect area, enum tile_shape shape);
struct rect tiling_at(const struct tiling *tiling, int index);

/* Sets the pixels of the tile that lie outside `inner`, a part of its area. */
void tile_fill_around(const struct tile *tile, struct rect inner, uint32_t color);
