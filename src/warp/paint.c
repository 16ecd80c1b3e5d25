#include "warp/paint.h"

#include <string.h>

#include "pixel/dither.h"
#include "pixel/kernels.h"

/* One column of spans: `width` pixels from `x`, which lie `skip` pixels into whole groups. */
struct strip {
	int x, width;
	int skip, groups;
};

static struct strip strip_at(const struct span_source *source, struct rect area, int x)
{
	struct strip strip = {x, min_int(SPAN_PIXELS, rect_right(area) - x),
	                      (x - source->group_x) & (LOD_GROUP - 1)};
	strip.groups = divide_up(strip.skip + strip.width, LOD_GROUP);
	return strip;
}

static void paint_span(const struct paint *paint, const struct span *span, struct strip strip,
                       int y, uint32_t *out)
{
	int count = strip.groups * LOD_GROUP;
	if (!paint_is_lit(paint) && count == strip.width) {
		texture_sample(paint->texture, paint->filter, out, span->positions, span->lods, count);
		return;
	}
	_Alignas(32) uint32_t texels[SPAN_CAPACITY];
	texture_sample(paint->texture, paint->filter, texels, span->positions, span->lods, count);
	if (paint_is_lit(paint))
		pixel_kernels()->shade(out, texels + strip.skip, span->light + strip.skip, &paint->lighting,
		                       dither_at(strip.x, y), strip.width);
	else
		memcpy(out, texels + strip.skip, strip.width * sizeof(*out));
}

void paint_tile(const struct paint *paint, const struct span_source *source,
                const struct tile *tile)
{
	struct span span;
	for (int x = tile->area.x; x < rect_right(tile->area); x += SPAN_PIXELS) {
		struct strip strip = strip_at(source, tile->area, x);
		for (int y = tile->area.y; y < rect_bottom(tile->area); y++) {
			source->fill(source->context, paint, &span, x - strip.skip, y, strip.groups);
			paint_span(paint, &span, strip, y, tile_at(tile, x, y));
		}
	}
}

static void paint_index_span(const struct paint *paint, const struct span *span, struct strip strip,
                             int y, uint8_t *out)
{
	uint8_t texels[SPAN_CAPACITY];
	texture_sample_indices(paint->texture, texels, span->positions,
	                       paint->filter == FILTER_MIPMAP ? span->lods : NULL,
	                       strip.groups * LOD_GROUP);
	if (paint_is_lit(paint))
		palette_shade(paint->palette, out, texels + strip.skip, span->light + strip.skip,
		              dither_if(paint->dither, strip.x, y), strip.width);
	else
		memcpy(out, texels + strip.skip, strip.width);
}

void paint_index_tile(const struct paint *paint, const struct span_source *source,
                      const struct index_tile *tile)
{
	struct span span;
	for (int x = tile->area.x; x < rect_right(tile->area); x += SPAN_PIXELS) {
		struct strip strip = strip_at(source, tile->area, x);
		for (int y = tile->area.y; y < rect_bottom(tile->area); y++) {
			source->fill(source->context, paint, &span, x - strip.skip, y, strip.groups);
			paint_index_span(paint, &span, strip, y, index_tile_at(tile, x, y));
		}
	}
}
