/* Cuts each row of a block into runs of one face, and those into stretches that shade alike. */

#include "geometry/mappers.h"
#include "geometry/pbr_shade.h"
#include "geometry/shade.h"

/* A stretch that is shaded physically. Those of one look are done together, after all the rows. */
struct waiting_stretch {
	uint32_t look;
	struct pbr_run *first, *end;
};

struct row_cutter {
	struct shader shader;
	int *starts;
	struct run *runs;
	uint32_t *layer; /* a row of what is translucent, before it is blended */

	struct pbr_run *next_pbr_run;
	struct waiting_stretch *waiting;
	int waiting_count;
};

static void shade_layer(const struct row_cutter *cutter, uint32_t *out,
                        const struct stretch *stretch, int count)
{
	const struct batch *batch = planes_facet(stretch->runs->planes)->batch;
	int weight =
		(int)lroundf(256 * pose_opacity(batch->pose) * (1 - batch->material->transparency));
	shade_stretch(&cutter->shader, cutter->layer, stretch);
	for (int i = 0; i < count; i++)
		out[i] = block_blend(cutter->shader.block, out[i], cutter->layer[i], weight);
}

/* These two take the runs from `start` that have its look, and return the start of the next. */

static const int *shade_classic(const struct row_cutter *cutter, const int *start, const int *end,
                                int y)
{
	const struct block *block = cutter->shader.block;
	int left = block->buffer.area.x, first = *start;
	ptrdiff_t row = depth_buffer_offset(&block->buffer, left, y);
	const uint32_t *ids = block->buffer.ids + row;
	struct facet *facet = &block->facets[ids[first]];
	uint32_t look = facet->look;
	struct run *run = cutter->runs;
	do {
		*run++ =
			(struct run){look == LOOK_OF_BACKGROUND ? NULL : facet_planes(facet, block->renderer),
		                 left + start[0], start[1] - start[0]};
	} while (++start < end && (facet = &block->facets[ids[*start]])->look == look);

	uint32_t *out = block->pixels + row + first;
	struct stretch stretch = {cutter->runs, (int)(run - cutter->runs), y};
	if (look == LOOK_OF_BACKGROUND && !block->is_layer)
		fill_background(block->renderer, out, block->renderer->background, left + first, y,
		                *start - first);
	else if (look != LOOK_OF_BACKGROUND && block->is_layer)
		shade_layer(cutter, out, &stretch, *start - first);
	else if (look != LOOK_OF_BACKGROUND)
		shade_stretch(&cutter->shader, out, &stretch);
	return start;
}

static const int *set_aside(struct row_cutter *cutter, const int *start, const int *end, int y)
{
	const struct block *block = cutter->shader.block;
	int left = block->buffer.area.x;
	const uint32_t *ids = block->buffer.ids + depth_buffer_offset(&block->buffer, left, y);
	struct facet *facet = &block->facets[ids[*start]];
	uint32_t look = facet->look;
	struct pbr_run *run = cutter->next_pbr_run;
	do {
		*run++ = (struct pbr_run){facet_pbr_planes(facet), left + start[0], y, start[1] - start[0]};
	} while (++start < end && (facet = &block->facets[ids[*start]])->look == look);
	cutter->waiting[cutter->waiting_count++] =
		(struct waiting_stretch){look, cutter->next_pbr_run, run};
	cutter->next_pbr_run = run;
	return start;
}

/*
 * In a row of the margin, a pixel is wanted only to smooth the one beside it in row `inner_y`, and
 * so only if the two show different faces.
 */
static void set_aside_margin(struct row_cutter *cutter, const int *start, int y, int inner_y)
{
	const struct block *block = cutter->shader.block;
	int left = block->buffer.area.x, first = start[0], end = start[1];
	uint32_t id = block->buffer.ids[depth_buffer_offset(&block->buffer, left + first, y)];
	const uint32_t *inner = block->buffer.ids + depth_buffer_offset(&block->buffer, left, inner_y);
	while (first < end && inner[first] == id)
		first++;
	while (first < end && inner[end - 1] == id)
		end--;
	const int rest[] = {first, end};
	if (first < end)
		set_aside(cutter, rest, rest + 1, y);
}

static void shade_row(struct row_cutter *cutter, int y)
{
	const struct block *block = cutter->shader.block;
	struct rect area = block->buffer.area;
	const uint32_t *ids = block->buffer.ids + depth_buffer_offset(&block->buffer, area.x, y);
	int *end =
		cutter->starts + 1 + fill_kernels()->find_changes(cutter->starts + 1, ids, area.width);
	*cutter->starts = 0;
	*end = area.width;
	int inner_y = clamp_int(y, block->wanted.y, rect_bottom(block->wanted) - 1);
	bool is_margin = y != inner_y && block->layers.count == 0;
	for (const int *start = cutter->starts; start < end;) {
		const struct facet *facet = &block->facets[ids[*start]];
		if (facet->look == LOOK_OF_BACKGROUND || facet->batch->pose->shading != SHADING_PBR)
			start = shade_classic(cutter, start, end, y);
		else if (is_margin)
			set_aside_margin(cutter, start++, y, inner_y);
		else
			start = set_aside(cutter, start, end, y);
	}
}

static void shade_waiting(struct row_cutter *cutter, struct scratch scratch)
{
	const struct block *block = cutter->shader.block;
	struct pbr_shader shader;
	pbr_shader_init(&shader, block, &scratch);
	for (int count = cutter->waiting_count; count > 0;) {
		uint32_t look = cutter->waiting->look;
		int left_over = 0;
		pbr_shader_begin(&shader, &block->renderer->batches.items[look - 1]);
		for (const struct waiting_stretch *at = cutter->waiting; at < cutter->waiting + count;
		     at++) {
			if (at->look == look)
				pbr_shader_add(&shader, at->first, at->end);
			else
				cutter->waiting[left_over++] = *at;
		}
		pbr_shader_flush(&shader);
		count = left_over;
	}
}

void shade_faces(const struct block *block, struct scratch scratch)
{
	for (uint32_t id = 1; block->positions && id < block->facet_count; id++) {
		const struct batch *batch = block->facets[id].batch;
		if (material_is_mapped(batch->material) && batch->pose->shading != SHADING_PBR &&
		    batch->translucent == block->is_layer) {
			facet_planes(&block->facets[id], block->renderer);
			map_constant_z(block->positions, &block->buffer, &block->facets[id], id);
		}
	}

	struct rect area = block->buffer.area;
	size_t pixel_count = (size_t)area.width * area.height;
	struct row_cutter cutter = {0};
	shader_init(&cutter.shader, block, &scratch);
	cutter.starts = scratch_take(&scratch, (area.width + ID_SLACK) * sizeof(*cutter.starts));
	cutter.runs = scratch_take(&scratch, area.width * sizeof(*cutter.runs));
	cutter.layer = scratch_take(&scratch, block->buffer.stride * sizeof(*cutter.layer));
	cutter.next_pbr_run = scratch_take(&scratch, pixel_count * sizeof(*cutter.next_pbr_run));
	cutter.waiting = scratch_take(&scratch, pixel_count * sizeof(*cutter.waiting));
	for (int y = area.y; y < rect_bottom(area); y++)
		shade_row(&cutter, y);
	shade_waiting(&cutter, scratch);
}
