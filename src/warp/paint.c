#include "warp/paint.h"

#include <string.h>

#include "pixel/dither.h"
#include "pixel/kernels.h"

/* One span: `width` pixels from (x, y), which lie `skip` pixels into `count` pixels of groups. */
struct span {
	int x, y, width, skip, count;
	const uint32_t *positions;
	const int16_t *light; /* from the first pixel that is not skipped */
	const uint8_t *lods;
};

typedef void span_painter(const struct paint *paint, const struct span *span, const void *tile);

static ALWAYS_INLINE void paint_area(const struct paint *paint, const struct span_source *source,
                                     struct rect area, span_painter *paint_span, const void *tile)
{
	struct spans spans;
	struct span span = {.skip = (area.x - source->group_x) & (LOD_GROUP - 1)};
	for (span.x = area.x; span.x < rect_right(area); span.x += SPAN_PIXELS) {
		span.width = min_int(SPAN_PIXELS, rect_right(area) - span.x);
		span.count = (int)align_up(span.skip + span.width, LOD_GROUP);
		for (span.y = area.y; span.y < rect_bottom(area); span.y++) {
			int row = span.y % SPAN_ROWS;
			if (row == 0 || span.y == area.y)
				source->fill(source->context, paint, &spans,
				             (struct rect){span.x - span.skip, span.y, span.count,
				                           min_int(SPAN_ROWS - row, rect_bottom(area) - span.y)});
			span.positions = spans.positions[row];
			span.light = spans.light[row] + span.skip;
			span.lods = spans.lods[row];
			paint_span(paint, &span, tile);
		}
	}
}

static void paint_colors(const struct paint *paint, const struct span *span, const void *context)
{
	const struct tile *tile = context;
	_Alignas(32) uint32_t texels[SPAN_CAPACITY];
	uint32_t *out = tile_at(tile, span->x, span->y);
	bool direct = !paint_is_lit(paint) && span->count == span->width;
	if (direct && tile->on_panel && paint->filter == FILTER_NEAREST) {
		pixel_kernels()->stream_nearest(out, paint->texture->levels, paint->texture->wrap,
		                                span->positions, span->count);
		return;
	}
	texture_sample(paint->texture, paint->filter, direct ? out : texels, span->positions,
	               span->lods, span->count);
	if (paint_is_lit(paint))
		pixel_kernels()->shade(out, texels + span->skip, span->light, &paint->lighting,
		                       dither_at(span->x, span->y), span->width);
	else if (!direct)
		memcpy(out, texels + span->skip, span->width * sizeof(*out));
}

void paint_tile(const struct paint *paint, const struct span_source *source,
                const struct tile *tile)
{
	paint_area(paint, source, tile->area, paint_colors, tile);
}

static void paint_indices(const struct paint *paint, const struct span *span, const void *tile)
{
	uint8_t texels[SPAN_CAPACITY], *out = index_tile_at(tile, span->x, span->y);
	texture_sample_indices(paint->texture, texels, span->positions,
	                       paint->filter == FILTER_MIPMAP ? span->lods : NULL, span->count);
	if (paint_is_lit(paint))
		palette_shade(paint->palette, out, texels + span->skip, span->light,
		              dither_if(paint->dither, span->x, span->y), span->width);
	else
		memcpy(out, texels + span->skip, span->width);
}

void paint_index_tile(const struct paint *paint, const struct span_source *source,
                      const struct index_tile *tile)
{
	paint_area(paint, source, tile->area, paint_indices, tile);
}
