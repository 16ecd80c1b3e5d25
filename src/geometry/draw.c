/* Cuts a tile into blocks, and takes each through the stages of drawing. */

#include <string.h>

#include "geometry/block.h"
#include "pixel/kernels.h"

_Static_assert(BAND_ROWS + 2 <= SCAN_MAX_ROWS, "a block with its margin must be scanned exactly");

#define LINE_PIXELS 16

/* A tile of either kind. */
struct destination {
	enum block_output output;
	struct rect area;
	void *first;
	ptrdiff_t stride;
	struct scratch scratch;
	bool on_panel;
};

static ptrdiff_t offset_in(const struct destination *to, int x, int y)
{
	return (y - to->area.y) * to->stride + (x - to->area.x);
}

static void store_colors(const struct destination *to, int x, int y, const uint32_t *colors,
                         int count)
{
	uint32_t *out = (uint32_t *)to->first + offset_in(to, x, y);
	if (to->on_panel)
		pixel_kernels()->stream(out, colors, count);
	else
		memcpy(out, colors, count * sizeof(*out));
}

static void clear(const struct renderer *renderer, const struct destination *to, struct rect part)
{
	struct scratch scratch = to->scratch;
	uint32_t *row = scratch_take(&scratch, part.width * sizeof(*row));
	for (int y = part.y; part.width > 0 && y < rect_bottom(part); y++) {
		ptrdiff_t at = offset_in(to, part.x, y);
		if (to->output == BLOCK_INDICES) {
			memset((uint8_t *)to->first + at, (int)renderer->background, part.width);
			continue;
		}
		ground_paint(&renderer->ground, to->on_panel ? row : (uint32_t *)to->first + at, part.x, y,
		             part.width, to->output == BLOCK_COLORS);
		if (to->on_panel)
			store_colors(to, part.x, y, row, part.width);
	}
}

static void store(const struct block *block, const struct destination *to)
{
	struct rect part = block->wanted;
	for (int y = part.y; y < rect_bottom(part); y++) {
		const uint32_t *row = block->pixels + depth_buffer_offset(&block->buffer, part.x, y);
		if (to->output != BLOCK_INDICES) {
			store_colors(to, part.x, y, row, part.width);
			continue;
		}
		uint8_t *restrict indices = (uint8_t *)to->first + offset_in(to, part.x, y);
		for (int i = 0; i < part.width; i++)
			indices[i] = (uint8_t)row[i];
	}
}

/* With the neighbours that smoothing reads, and out to whole groups for the levels of detail. */
static struct rect with_margin(const struct renderer *renderer, struct rect wanted)
{
	int margin = renderer->params.antialias;
	int left = (wanted.x - margin) & -LOD_GROUP;
	int right = (int)align_up(rect_right(wanted) + margin, LOD_GROUP);
	return rect_intersection(
		(struct rect){left, wanted.y - margin, right - left, wanted.height + 2 * margin},
		rect_of_size(renderer->canvas));
}

static void draw_block(const struct renderer *renderer, const struct destination *to,
                       struct rect wanted)
{
	struct scratch scratch = to->scratch;
	struct rect area = with_margin(renderer, wanted);
	struct block block = {renderer,
	                      to->output,
	                      wanted.y / BAND_ROWS,
	                      wanted,
	                      {area, (ptrdiff_t)align_up(area.width + FILL_SLACK, 16)}};
	size_t bytes = block.buffer.stride * area.height * sizeof(uint32_t);
	block.buffer.depths = scratch_take(&scratch, bytes);
	block.buffer.ids = scratch_take(&scratch, bytes + ID_SLACK * sizeof(uint32_t));
	block.pixels = scratch_take(&scratch, bytes + ID_SLACK * sizeof(uint32_t));
	if (renderer->params.mapper.mapping == MAPPING_CONSTANT_Z)
		block.positions = scratch_take(&scratch, bytes);

	find_visible_faces(&block, &scratch);
	fit_facets(&block, scratch);
	shade_faces(&block, scratch);
	fade_reflections(&block);
	shade_layers(&block, scratch);
	if (renderer->params.antialias)
		smooth_outlines(&block, scratch);
	draw_strokes(&block);
	store(&block, to);
}

static void widen(struct rect *used, const struct bins *bins, int band)
{
	struct bin bin = bins_band(bins, band);
	*used = rect_union(*used,
	                   (struct rect){bin.left, band * BAND_ROWS, bin.right - bin.left, BAND_ROWS});
}

/* `part` lies in one band. */
static void draw_band(const struct renderer *renderer, const struct destination *to,
                      struct rect part)
{
	/* Only a block can turn the shadow into indices. */
	struct rect used =
		to->output == BLOCK_INDICES ? renderer->ground.shadow_bounds : (struct rect){0};
	widen(&used, &renderer->strokes.bins, part.y / BAND_ROWS);
	for (size_t i = 0; i < renderer->batches.count; i++)
		widen(&used, &renderer->batches.items[i].bins, part.y / BAND_ROWS);
	used = rect_intersection(used, part);
	/* Cache lines that are written in two parts cannot be streamed. */
	int left = used.x & -LINE_PIXELS;
	if (!rect_empty(used))
		used = rect_intersection(
			part, (struct rect){left, used.y, (int)align_up(rect_right(used), LINE_PIXELS) - left,
		                        used.height});
	if (rect_empty(used)) {
		clear(renderer, to, part);
		return;
	}

	clear(renderer, to, (struct rect){part.x, part.y, used.x - part.x, part.height});
	int width =
		(int)align_up(divide_up(used.width, divide_up(used.width, BLOCK_MAX_WIDTH)), LINE_PIXELS);
	for (int x = used.x; x < rect_right(used); x += width)
		draw_block(renderer, to,
		           rect_intersection(used, (struct rect){x, part.y, width, part.height}));
	clear(
		renderer, to,
		(struct rect){rect_right(used), part.y, rect_right(part) - rect_right(used), part.height});
}

static void draw(const struct renderer *renderer, struct destination to)
{
	for (int y = to.area.y & -BAND_ROWS; y < rect_bottom(to.area); y += BAND_ROWS)
		draw_band(renderer, &to,
		          rect_intersection(to.area, (struct rect){0, y, CANVAS_MAX_SIDE, BAND_ROWS}));
}

void renderer_draw(const struct renderer *renderer, const struct tile *tile)
{
	draw(renderer, (struct destination){BLOCK_COLORS, tile->area, tile->pixels, tile->stride,
	                                    tile->scratch, tile->on_panel});
}

void renderer_draw_indices(const struct renderer *renderer, const struct index_tile *tile)
{
	draw(renderer, (struct destination){BLOCK_INDICES, tile->area, tile->indices, tile->stride,
	                                    tile->scratch});
}

void renderer_draw_positions(const struct renderer *renderer, const struct tile *tile)
{
	draw(renderer, (struct destination){BLOCK_POSITIONS, tile->area, tile->pixels, tile->stride,
	                                    tile->scratch});
}
