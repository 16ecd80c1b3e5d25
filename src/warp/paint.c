#include "warp/paint.h"

#include <string.h>

#include "pixel/dither.h"
#include "pixel/kernels.h"

/* One span: `width` pixels from (x, y), which lie `skip` pixels into `count` pixels of groups. */
struct span {
	int x, y, width, skip, count;
	const uint32_t *positions;
	const int16_t *light;
	const uint8_t *lods;
	struct lit_part lit;
	struct lookahead lookahead;
};

typedef void span_painter(const struct paint *paint, const struct span *span, const void *tile);

/* Twice as far on as the last of the rows is from the first, which is about the next band. */
static struct lookahead look_ahead(const struct spans *spans, struct rect filled)
{
	uint32_t first = spans->positions[filled.y % SPAN_ROWS][filled.width / 2];
	uint32_t last = spans->positions[(rect_bottom(filled) - 1) % SPAN_ROWS][filled.width / 2];
	return (struct lookahead){(int16_t)(2 * (last - first)),
	                          (int16_t)(2 * ((last >> 16) - (first >> 16)))};
}

static ALWAYS_INLINE void paint_area(const struct paint *paint, const struct span_source *source,
                                     struct rect area, span_painter *paint_span, const void *tile)
{
	struct spans spans;
	struct span span;
	for (span.x = area.x; span.x < rect_right(area); span.x += span.width) {
		/* Only the first starts inside a group, so the others can be sampled in place. */
		span.skip = (span.x - source->group_x) & (LOD_GROUP - 1);
		span.width = min_int(SPAN_PIXELS - span.skip, rect_right(area) - span.x);
		span.count = (int)align_up(span.skip + span.width, LOD_GROUP);
		for (span.y = area.y; span.y < rect_bottom(area); span.y++) {
			int row = span.y % SPAN_ROWS;
			if (row == 0 || span.y == area.y) {
				struct rect filled = {span.x - span.skip, span.y, span.count,
				                      min_int(SPAN_ROWS - row, rect_bottom(area) - span.y)};
				source->fill(source->context, paint, &spans, filled);
				span.lookahead = look_ahead(&spans, filled);
			}
			span.lookahead.row = row;
			span.lit = spans.lit[row];
			span.positions = spans.positions[row];
			span.light = spans.light[row];
			span.lods = spans.lods[row];
			paint_span(paint, &span, tile);
		}
	}
}

/* `first` and `end` count from the span's first group, as `texels` does. */
static void copy_part(uint32_t *out, const uint32_t *texels, const struct span *span, int first,
                      int end)
{
	/* GCC would see that a memcpy is short, and use an instruction that is slow to start. */
	if (first < end)
		memmove(out + first - span->skip, texels + first, (end - first) * sizeof(*out));
}

static void shade_part(uint32_t *out, const uint32_t *texels, const struct paint *paint,
                       const struct span *span)
{
	struct lit_part lit = span->lit;
	(lit.has_highlights ? pixel_kernels()->shade : pixel_kernels()->darken)(
		out, texels + lit.first, span->light + lit.first, &paint->lighting,
		dither_at(span->x - span->skip + lit.first, span->y), lit.end - lit.first);
}

static void paint_colors(const struct paint *paint, const struct span *span, const void *context)
{
	const struct tile *tile = context;
	_Alignas(32) uint32_t texels[SPAN_CAPACITY];
	uint32_t *out = tile_at(tile, span->x, span->y);
	int end = span->skip + span->width;
	bool direct = span->lit.first == span->lit.end && span->count == span->width;
	if (direct && tile->on_panel && paint->filter == FILTER_NEAREST) {
		pixel_kernels()->stream_nearest(out, paint->texture->levels, paint->texture->wrap,
		                                span->positions, span->count);
		return;
	}
	texture_sample_row(paint->texture, paint->filter, direct ? out : texels, span->positions,
	                   span->lods, span->lookahead, span->count);
	if (direct)
		return;

	/* Kernels are slow on part of a group, so those at a tile's edge are shaded before the copy. */
	struct lit_part lit = span->lit;
	if (lit.first < lit.end && lit.first >= span->skip && lit.end <= end) {
		copy_part(out, texels, span, span->skip, lit.first);
		shade_part(out + lit.first - span->skip, texels, paint, span);
		copy_part(out, texels, span, lit.end, end);
	} else {
		if (lit.first < lit.end)
			shade_part(texels + lit.first, texels, paint, span);
		if (tile->on_panel)
			pixel_kernels()->stream(out, texels + span->skip, span->width);
		else
			copy_part(out, texels, span, span->skip, end);
	}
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
		palette_shade(paint->palette, out, texels + span->skip, span->light + span->skip,
		              dither_if(paint->dither, span->x, span->y), span->width);
	else
		memcpy(out, texels + span->skip, span->width);
}

void paint_index_tile(const struct paint *paint, const struct span_source *source,
                      const struct index_tile *tile)
{
	paint_area(paint, source, tile->area, paint_indices, tile);
}
