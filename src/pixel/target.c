#include "pixel/target.h"

#include "pixel/dither.h"
#include "pixel/kernels.h"

/* Columns turned at a time: one cache line of each of the tile's rows. */
#define STRIP_ROWS 16

struct rect rect_rotated(struct rect rect, struct size whole, enum rotation rotation)
{
	int to_right = whole.width - rect_right(rect), to_bottom = whole.height - rect_bottom(rect);
	switch (rotation) {
	case ROTATION_90:
		return (struct rect){to_bottom, rect.x, rect.height, rect.width};
	case ROTATION_180:
		return (struct rect){to_right, to_bottom, rect.width, rect.height};
	case ROTATION_270:
		return (struct rect){rect.y, to_right, rect.height, rect.width};
	default:
		return rect;
	}
}

static void *pixel_in(const struct target *target, int x, int y)
{
	return target->bytes + y * target->pitch_bytes + x * pixel_format_bytes(target->format);
}

static void store_row(const struct target *target, int x, int y, const uint32_t *row, int count,
                      struct scratch scratch)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	void *out = pixel_in(target, x, y);
	switch (target->format) {
	case PIXEL_FORMAT_XRGB8888:
		kernels->stream(out, row, count);
		break;
	case PIXEL_FORMAT_XBGR8888:
		kernels->swap_red_blue(out, row, count);
		break;
	case PIXEL_FORMAT_RGB565:
		kernels->pack_565(out, row, dither_at(x, y), count);
		break;
	case PIXEL_FORMAT_BGR565: {
		uint32_t *swapped = scratch_take(&scratch, count * sizeof(*row));
		kernels->swap_red_blue(swapped, row, count);
		kernels->pack_565(out, swapped, dither_at(x, y), count);
		break;
	}
	}
}

static void store_upside_down(const struct target *target, int x, int y, const struct tile *tile)
{
	struct surface from = tile_surface(tile);
	struct scratch scratch = tile->scratch;
	uint32_t *row = scratch_take(&scratch, from.width * sizeof(*row));
	for (int i = 0; i < from.height; i++) {
		pixel_kernels()->reverse(row, surface_row(&from, from.height - 1 - i), from.width);
		store_row(target, x, y + i, row, from.width, scratch);
	}
}

static void store_sideways(const struct target *target, int x, int y, const struct tile *tile,
                           bool clockwise)
{
	struct surface from = tile_surface(tile);
	struct scratch scratch = tile->scratch;
	int width = from.height;
	uint32_t *strip = scratch_take(&scratch, STRIP_ROWS * width * sizeof(*strip));
	for (int top = 0; top < from.width; top += STRIP_ROWS) {
		struct size size = {width, min_int(STRIP_ROWS, from.width - top)};
		if (clockwise)
			pixel_kernels()->transpose(strip, width, surface_row(&from, from.height - 1) + top,
			                           -from.stride, size);
		else
			pixel_kernels()->transpose(strip + (size.height - 1) * width, -width,
			                           from.pixels + from.width - top - size.height, from.stride,
			                           size);
		for (int i = 0; i < size.height; i++)
			store_row(target, x, y + top + i, strip + i * width, width, scratch);
	}
}

void target_store(const struct target *target, int x, int y, const struct tile *tile,
                  enum rotation rotation)
{
	if (rotation == ROTATION_0) {
		for (int i = 0; i < tile->area.height; i++)
			store_row(target, x, y + i, tile->pixels + i * tile->stride, tile->area.width,
			          tile->scratch);
	} else if (rotation == ROTATION_180) {
		store_upside_down(target, x, y, tile);
	} else {
		store_sideways(target, x, y, tile, rotation == ROTATION_90);
	}
}
