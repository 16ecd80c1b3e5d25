/* Cuts each row of a block into stretches of one look, and has each shaded. */

#include "geometry/mappers.h"
#include "geometry/pbr_shade.h"
#include "geometry/shade.h"
#include "pixel/dither.h"
#include "pixel/kernels.h"

struct row_cutter {
	struct shader shader;
	int *ends;
	uint32_t *layer; /* a row of what is translucent, before it is blended */

	/* Stretches that are shaded physically. Those of one look are done together, at the end. */
	struct stretch *waiting;
	int waiting_count;
};

static void shade_layer(const struct row_cutter *cutter, uint32_t *out,
                        const struct stretch *stretch, const struct batch *batch)
{
	int weight =
		(int)lroundf(256 * pose_opacity(batch->pose) * (1 - batch->material->transparency));
	shade_stretch(&cutter->shader, cutter->layer, stretch);
	for (int i = 0; i < stretch->count; i++)
		out[i] = block_blend(cutter->shader.block, out[i], cutter->layer[i], weight);
}

static void shade_ground(const struct shader *shader, uint32_t *out, const struct stretch *stretch,
                         bool with_shadow)
{
	const struct renderer *renderer = shader->block->renderer;
	const struct ground *ground = &renderer->ground;
	if (shader->block->output == BLOCK_COLORS) {
		ground_paint(ground, out, stretch->x, stretch->y, stretch->count, with_shadow);
		return;
	}
	pixel_kernels()->fill(out, renderer->background, stretch->count);
	if (shader->block->output != BLOCK_INDICES || !with_shadow || !ground->shadow)
		return;
	ground_paint(ground, shader->colors, stretch->x, stretch->y, stretch->count, true);
	palette_map(renderer->params.palette, shader->bytes, shader->colors,
	            renderer->params.dither ? dither_at(stretch->x, stretch->y) : dither_none,
	            stretch->count);
	for (int i = 0; i < stretch->count; i++)
		out[i] = shader->colors[i] == ground->color ? out[i] : shader->bytes[i];
}

/*
 * A pixel of the margin is wanted only to smooth its neighbour, and so if that shows another face.
 */
static void keep(struct row_cutter *cutter, struct stretch stretch)
{
	const struct block *block = cutter->shader.block;
	const struct rect wanted = block->wanted;
	int start = max_int(wanted.x - 1 - stretch.x, 0),
		end = min_int(rect_right(wanted) + 1 - stretch.x, stretch.count);
	ptrdiff_t inward = (clamp_int(stretch.y, wanted.y, rect_bottom(wanted) - 1) - stretch.y) *
	                   block->buffer.stride;
	bool is_whole = inward == 0 || block->layers.count > 0;
	for (int stop; start < end; start = stop) {
		while (!is_whole && start < end && stretch.ids[start] == stretch.ids[start + inward])
			start++;
		for (stop = is_whole ? end : start;
		     stop < end && stretch.ids[stop] != stretch.ids[stop + inward];)
			stop++;
		if (start < stop)
			cutter->waiting[cutter->waiting_count++] =
				(struct stretch){stretch.ids + start, stretch.x + start, stretch.y, stop - start};
	}
}

static void shade_or_keep(struct row_cutter *cutter, struct stretch stretch)
{
	const struct block *block = cutter->shader.block;
	uint32_t *out = block->pixels + (stretch.ids - block->buffer.ids);
	const struct batch *batch = *stretch.ids ? batch_of_id(block->renderer, *stretch.ids) : NULL;
	if (!batch || batch->pose->shading == SHADING_BLANK) {
		if (!block->is_layer)
			shade_ground(&cutter->shader, out, &stretch, !batch);
	} else if (batch->pose->shading == SHADING_PBR) {
		keep(cutter, stretch);
	} else if (block->is_layer) {
		shade_layer(cutter, out, &stretch, batch);
	} else {
		shade_stretch(&cutter->shader, out, &stretch);
	}
}

/* From the left, since a stretch may write past its end. */
static void shade_row(struct row_cutter *cutter, int y)
{
	const struct block *block = cutter->shader.block;
	struct stretch row = block_stretch(block, block->buffer.area.x, y, block->buffer.area.width);
	int count = fill_kernels()->find_changes(cutter->ends, row.ids, ~ID_FACET, row.count);
	cutter->ends[count] = row.count;
	for (int i = 0, start = 0; i <= count; start = cutter->ends[i++])
		shade_or_keep(cutter,
		              (struct stretch){row.ids + start, row.x + start, y, cutter->ends[i] - start});
}

static void shade_waiting(struct row_cutter *cutter, struct scratch scratch)
{
	const struct block *block = cutter->shader.block;
	struct pbr_shader shader;
	pbr_shader_init(&shader, block, &scratch);
	for (int count = cutter->waiting_count; count > 0;) {
		uint32_t id = *cutter->waiting->ids;
		int left_over = 0;
		pbr_shader_begin(&shader, batch_of_id(block->renderer, id));
		for (const struct stretch *at = cutter->waiting; at < cutter->waiting + count; at++) {
			if ((*at->ids ^ id) & ~ID_FACET)
				cutter->waiting[left_over++] = *at;
			else
				pbr_shader_add(&shader, *at);
		}
		pbr_shader_flush(&shader);
		count = left_over;
	}
}

void shade_faces(const struct block *block, struct scratch scratch)
{
	for (uint32_t facet = 1; block->positions && facet < block->facet_count; facet++) {
		const struct batch *batch = batch_named(block->renderer, block->facets[facet].name);
		if (material_is_mapped(batch->material) && batch->pose->shading != SHADING_PBR &&
		    batch->pose->shading != SHADING_BLANK && batch->translucent == block->is_layer)
			map_constant_z(block, batch->look << ID_LOOK_SHIFT | facet);
	}

	struct rect area = block->buffer.area;
	struct row_cutter cutter = {0};
	shader_init(&cutter.shader, block, &scratch);
	cutter.ends = scratch_take(&scratch, (area.width + ID_SLACK) * sizeof(*cutter.ends));
	cutter.layer = scratch_take(&scratch, block->buffer.stride * sizeof(*cutter.layer));
	cutter.waiting =
		scratch_take(&scratch, (size_t)area.width * area.height * sizeof(*cutter.waiting));
	for (int y = area.y; y < rect_bottom(area); y++)
		shade_row(&cutter, y);
	shade_waiting(&cutter, scratch);
}
