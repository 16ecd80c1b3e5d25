#pragma once

#include "pixel/tile.h"

/* Named as DRM names them: from the high bits of a little-endian word. */
enum pixel_format {
	PIXEL_FORMAT_XRGB8888,
	PIXEL_FORMAT_XBGR8888,
	PIXEL_FORMAT_RGB565,
	PIXEL_FORMAT_BGR565,
};

/* Memory that a panel shows. It may be write-combined, so it is written forward and never read. */
struct target {
	uint8_t *bytes;
	struct size size;
	size_t pitch_bytes;
	enum pixel_format format;
};

/* A dimming is how far a picture is mixed with black, from 0 to this. */
#define DIMMING_BLACK 256

/* How far the picture turns clockwise on its way to the panel, in quarter turns. */
enum rotation {
	ROTATION_0,
	ROTATION_90,
	ROTATION_180,
	ROTATION_270,
};

static inline int pixel_format_bytes(enum pixel_format format)
{
	return format == PIXEL_FORMAT_RGB565 || format == PIXEL_FORMAT_BGR565 ? 2 : 4;
}

static inline struct size size_rotated(struct size size, enum rotation rotation)
{
	return rotation % 2 ? (struct size){size.height, size.width} : size;
}

static inline enum rotation rotation_inverse(enum rotation rotation)
{
	return (enum rotation)((4 - rotation) % 4);
}

/* Where `rect`, part of a picture of size `whole`, lies once the picture has turned. */
struct rect rect_rotated(struct rect rect, struct size whole, enum rotation rotation);

/* Turns and converts the tile's pixels, and writes them with their new top left at (x, y). */
void target_store(const struct target *target, int x, int y, const struct tile *tile,
                  enum rotation rotation);
