/* Finds the nearest face at each pixel of a block. */

#include <string.h>

#include "geometry/block.h"
#include "geometry/facet.h"
#include "geometry/mappers.h"

/* Offsets that settle contests between things that lie in one another. */
#define LEAST_OFFSET (DEPTH_RANGE * 0x1p-16)
#define MOST_OFFSET (DEPTH_RANGE * 0x1p-5)

/*
 * Painting faces from the farthest to the nearest leaves, at each pixel, the nearest-ranking face
 * that covers it. Testing ranks finds the same face, and needs no list in that order.
 */
float face_rank(const struct renderer *renderer, const struct pose *pose,
                const struct screen_vertex *const corners[3])
{
	const struct lens *lens = &renderer->lens;
	float distance = 0;
	for (int k = 0; k < 3; k++)
		distance += lens_distance(lens, corners[k]->depth) / 3;
	/* A detail must follow the face that it lies on, wherever that face's middle is. */
	if (pose->instance->is_detail)
		distance = max_float(pose[-1].nearest, lens->near);
	return lens_screen(lens, (struct clip_point){0, 0, distance * lens->inverse_focus, distance})
	    .depth;
}

/* Details come forward, and blank faces draw back from the full width of their edges. */
static double depth_offset(const struct pose *pose, double dx, double dy)
{
	double pixels = pose->instance->is_detail ? 0.25 : pose->stroke.width_pixels / 2 + 1;
	double offset = fmin(LEAST_OFFSET + pixels * (fabs(dx) + fabs(dy)), MOST_OFFSET);
	return pose->shading == SHADING_BLANK ? -offset : offset;
}

static uint32_t wrapped(double value)
{
	return (uint32_t)(int64_t)value;
}

static ALWAYS_INLINE struct depth_triangle set_up(const struct renderer *renderer,
                                                  const struct batch *batch, uint32_t id)
{
	const struct pose *pose = batch->pose;
	const struct screen_vertex *corners[3];
	batch_corners(batch, id & FACE_MASK, corners);
	struct depth_triangle triangle = {{corners[0]->at, corners[1]->at, corners[2]->at}, .id = id};
	if (pose_is_ranked(renderer, pose)) {
		triangle.depth = wrapped(face_rank(renderer, pose, corners));
		return triangle;
	}

	struct gradient_basis basis = gradient_basis_of(corners[0]->at, corners[1]->at, corners[2]->at);
	double start = corners[0]->depth;
	double first = corners[1]->depth - start, second = corners[2]->depth - start;
	double dx = first * basis.dx[0] + second * basis.dx[1];
	double dy = first * basis.dy[0] + second * basis.dy[1];
	if (pose->instance->is_detail || pose->shading == SHADING_BLANK)
		start += depth_offset(pose, dx, dy);
	triangle.depth_dx = wrapped(dx);
	triangle.depth_dy = wrapped(dy);
	triangle.depth = wrapped(start + dx * basis.x_offset + dy * basis.y_offset) -
	                 depth_triangle_at(&triangle, basis.x, basis.y);
	return triangle;
}

struct cutout {
	const struct block *block;
	const struct depth_triangle *triangle;
	struct facet facet;
	uint32_t *positions, *texels;
};

static void fill_cutout_span(void *context, int y, int left, int right)
{
	const struct cutout *cutout = context;
	const struct depth_buffer *buffer = &cutout->block->buffer;
	const struct shot *shot = &cutout->block->renderer->shot;
	const struct material *material = cutout->facet.batch->material;
	if (left >= right)
		return;
	struct run run = {&cutout->facet.planes, left, right - left};
	fill_kernels()->map_exact(cutout->positions, &(struct stretch){&run, 1, y});
	texture_sample(material->texture,
	               shot->filter == FILTER_NEAREST ? FILTER_NEAREST : FILTER_BILINEAR,
	               cutout->texels, cutout->positions, NULL, run.count);
	ptrdiff_t at = depth_buffer_offset(buffer, left, y);
	for (int i = 0; i < run.count; i++) {
		int32_t depth = (int32_t)depth_triangle_at(cutout->triangle, left + i, y);
		if (depth > buffer->depths[at + i] && color_alpha(cutout->texels[i]) >= material->cutoff) {
			buffer->depths[at + i] = depth;
			buffer->ids[at + i] = cutout->triangle->id;
		}
	}
}

static void fill_cutout(const struct block *block, const struct batch *batch,
                        const struct depth_triangle *triangle, struct scratch scratch)
{
	size_t row_bytes = block->buffer.stride * sizeof(uint32_t);
	struct cutout cutout = {block, triangle, .positions = scratch_take(&scratch, row_bytes)};
	cutout.texels = scratch_take(&scratch, row_bytes);
	facet_init(&cutout.facet, block->renderer, batch, triangle->id & FACE_MASK);
	scan_triangle(triangle->corners, block->buffer.area, fill_cutout_span, &cutout);
}

static void fill_batch(const struct block *block, size_t index, struct scratch scratch)
{
	const struct batch *batch = &block->renderer->batches.items[index];
	const struct fill_kernels *kernels = fill_kernels();
	struct bin bin = bins_band(&batch->bins, block->band);
	for (const struct bin_entry *entry = bin.first; entry != bin.end; entry++) {
		if (!(entry->value & ENTRY_FILLS) || !bin_entry_meets(entry, block->buffer.area))
			continue;
		struct depth_triangle triangle =
			set_up(block->renderer, batch, face_id(index, entry->value));
		if (batch->material->alpha == TEXELS_CUTOUT)
			fill_cutout(block, batch, &triangle, scratch);
		else
			kernels->fill_depth(&block->buffer, &triangle);
	}
}

static void slant_batch(const struct block *block, size_t index)
{
	const struct batch *batch = &block->renderer->batches.items[index];
	struct bin bin = bins_band(&batch->bins, block->band);
	for (const struct bin_entry *entry = bin.first; entry != bin.end; entry++) {
		if (!(entry->value & ENTRY_FILLS) || !bin_entry_meets(entry, block->buffer.area))
			continue;
		struct facet facet;
		facet_init(&facet, block->renderer, batch, entry->value & FACE_MASK);
		map_constant_z(block->positions, &block->buffer, &facet, face_id(index, entry->value));
	}
}

void find_visible_faces(const struct block *block, struct scratch scratch)
{
	const struct renderer *renderer = block->renderer;
	size_t count = block->buffer.stride * block->buffer.area.height;
	memset(block->buffer.depths, 0, count * sizeof(*block->buffer.depths));
	memset(block->buffer.ids, 0, count * sizeof(*block->buffer.ids));
	for (size_t i = 0; i < renderer->batches.count; i++)
		fill_batch(block, i, scratch);
	for (size_t i = 0; block->positions && i < renderer->batches.count; i++)
		if (material_is_mapped(renderer->batches.items[i].material))
			slant_batch(block, i);
}
