/* Cuts a tile into blocks, and takes each through the stages of drawing. */

#include <string.h>

#include "geometry/block.h"
#include "pixel/kernels.h"

_Static_assert(BAND_ROWS + 2 <= SCAN_MAX_ROWS, "a block with its margin must be scanned exactly");

/* A tile of either kind. */
struct destination {
	enum block_output output;
	struct rect area;
	void *first;
	ptrdiff_t stride;
	struct scratch scratch;
};

static ptrdiff_t offset_in(const struct destination *to, int x, int y)
{
	return (y - to->area.y) * to->stride + (x - to->area.x);
}

void fill_background(const struct renderer *renderer, uint32_t *out, uint32_t color, int x, int y,
                     int count)
{
	const struct halo_shape *halo = &renderer->halo;
	int start = count, end = count;
	if (halo->levels > 0 && fabsf((float)y - halo->y) < halo->half_height) {
		float down = ((float)y - halo->y) / halo->half_height;
		float half_chord = halo->half_width * sqrtf(1 - down * down);
		start = clamp_int((int)(halo->x - half_chord) - x, 0, count);
		end = clamp_int((int)(halo->x + half_chord) - x, start, count);
	}
	if (start > 0)
		pixel_kernels()->fill(out, color, start);
	if (start < end)
		fill_kernels()->fill_halo(out + start, color, halo, x + start, y, end - start);
	if (end < count)
		pixel_kernels()->fill(out + end, color, count - end);
}

static void clear(const struct renderer *renderer, const struct destination *to, struct rect part)
{
	for (int y = part.y; part.width > 0 && y < rect_bottom(part); y++) {
		ptrdiff_t at = offset_in(to, part.x, y);
		if (to->output == BLOCK_INDICES)
			memset((uint8_t *)to->first + at, (int)renderer->background, part.width);
		else
			fill_background(renderer, (uint32_t *)to->first + at, renderer->background, part.x, y,
			                part.width);
	}
}

static void store(const struct block *block, const struct destination *to)
{
	struct rect part = block->wanted;
	for (int y = part.y; y < rect_bottom(part); y++) {
		const uint32_t *row = block->pixels + depth_buffer_offset(&block->buffer, part.x, y);
		ptrdiff_t at = offset_in(to, part.x, y);
		if (to->output == BLOCK_INDICES) {
			uint8_t *restrict indices = (uint8_t *)to->first + at;
			for (int i = 0; i < part.width; i++)
				indices[i] = (uint8_t)row[i];
		} else {
			memcpy((uint32_t *)to->first + at, row, part.width * sizeof(*row));
		}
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
	block.pixels = scratch_take(&scratch, bytes);
	if (renderer->params.mapper.mapping == MAPPING_CONSTANT_Z)
		block.positions = scratch_take(&scratch, bytes);

	find_visible_faces(&block, &scratch);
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
	struct rect used = {0};
	widen(&used, &renderer->strokes.bins, part.y / BAND_ROWS);
	for (size_t i = 0; i < renderer->batches.count; i++)
		widen(&used, &renderer->batches.items[i].bins, part.y / BAND_ROWS);
	used = rect_intersection(used, part);
	if (rect_empty(used)) {
		clear(renderer, to, part);
		return;
	}

	clear(renderer, to, (struct rect){part.x, part.y, used.x - part.x, part.height});
	int width = divide_up(used.width, divide_up(used.width, BLOCK_MAX_WIDTH));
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
	draw(renderer,
	     (struct destination){BLOCK_COLORS, tile->area, tile->pixels, tile->stride, tile->scratch});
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
