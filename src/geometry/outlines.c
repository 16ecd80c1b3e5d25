/*
 * Antialiasing. Shading is smooth within a surface, so only its outlines and creases are jagged.
 * Wherever one passes between two pixel centres, the pixel that it cuts through takes on as much
 * of the other's colour as it has lost of its area. That gives 128 shades where four samples
 * would give four, and costs nothing inside faces.
 */

#include "geometry/block.h"

/* One direction of the canvas, for an edge that runs mainly along or across it. */
struct axis {
	int32_t from, to; /* the edge's ends, in subpixels */
	int start, end;   /* the pixels that the block holds */
	ptrdiff_t stride;
};

/* Marks the id of a pixel that has been blended, and whose own colour is kept aside. */
#define BLENDED 0x80000000u

struct outline {
	const struct block *block;
	const struct depth_buffer *buffer; /* in which its face would be the nearest */
	uint32_t *kept;
	const struct batch *batch;
	uint32_t face;
};

static bool is_own(const struct outline *outline, uint32_t id)
{
	const struct facet *facet = &outline->block->facets[id];
	return facet->batch == outline->batch && facet->face == outline->face;
}

struct nearest {
	uint32_t id;
	int32_t depth;
};

static struct nearest nearest_at(const struct outline *outline, ptrdiff_t at)
{
	const struct depth_buffer *buffer =
		outline->buffer->ids[at] ? outline->buffer : &outline->block->buffer;
	return (struct nearest){buffer->ids[at] & ~BLENDED, buffer->depths[at]};
}

/* The edge lies `share` of the way from pixel `before` to pixel `after`. */
static void blend_pair(const struct outline *outline, ptrdiff_t before, ptrdiff_t after,
                       float share, float depth)
{
	const struct block *block = outline->block;
	uint32_t *ids = block->buffer.ids, *pixels = block->pixels;
	struct nearest a = nearest_at(outline, before), b = nearest_at(outline, after);
	bool shows = a.id != b.id && (depth + DEPTH_SLACK >= (float)min_int(a.depth, b.depth) ||
	                              is_own(outline, a.id) || is_own(outline, b.id));
	if (!shows)
		return;
	ptrdiff_t cut = share < 0.5f ? before : after, other = before + after - cut;
	if (!(ids[cut] & BLENDED))
		outline->kept[cut] = pixels[cut];
	ids[cut] |= BLENDED;
	pixels[cut] =
		block_blend(block, pixels[cut], (ids[other] & BLENDED ? outline->kept : pixels)[other],
	                (int)(fabsf(share - 0.5f) * 256));
}

static void smooth_edge(const struct outline *outline, const struct screen_vertex *a,
                        const struct screen_vertex *b)
{
	const struct depth_buffer *buffer = &outline->block->buffer;
	struct axis x = {a->at.x, b->at.x, buffer->area.x, rect_right(buffer->area), 1};
	struct axis y = {a->at.y, b->at.y, buffer->area.y, rect_bottom(buffer->area), buffer->stride};
	bool level = abs(x.to - x.from) >= abs(y.to - y.from);
	struct axis along = level ? x : y, across = level ? y : x;

	int start = max_int(first_pixel(min_int(along.from, along.to)), along.start);
	int end = min_int(first_pixel(max_int(along.from, along.to)), along.end);
	if (start >= end)
		return;
	double per_subpixel = 1.0 / (along.to - along.from);
	for (int i = start; i < end; i++) {
		double progress = (pixel_centre(i) - along.from) * per_subpixel;
		/* Among pixel centres, kept positive, and biased as the fill rule is. */
		double place = (across.from + progress * (across.to - across.from)) / SUBPIXELS +
		               (GUARD_PIXELS + 0.5 - 0x1p-32);
		int after = (int)place - GUARD_PIXELS;
		if (after <= across.start || after >= across.end)
			continue;
		ptrdiff_t at = (i - along.start) * along.stride + (after - across.start) * across.stride;
		blend_pair(outline, at - across.stride, at, (float)(place - (int)place),
		           a->depth + (float)progress * (b->depth - a->depth));
	}
}

static void smooth_face(const struct outline *outline, uint32_t edges)
{
	const struct batch *batch = outline->batch;
	const struct renderer *renderer = outline->block->renderer;
	const struct screen_vertex *corners[3];
	batch_corners(batch, outline->face, corners);
	struct screen_vertex ends[] = {*corners[0], *corners[1], *corners[2]};
	if (pose_is_ranked(renderer, batch->pose))
		ends[0].depth = ends[1].depth = ends[2].depth = face_rank(renderer, batch->pose, corners);
	for (int k = 0; k < 3; k++)
		if (edges >> k & 1)
			smooth_edge(outline, &ends[k], &ends[(k + 1) % 3]);
}

void smooth_outlines(const struct block *block, struct scratch scratch)
{
	uint32_t *kept =
		scratch_take(&scratch, block->buffer.stride * block->buffer.area.height * sizeof(*kept));
	const struct renderer *renderer = block->renderer;
	for (size_t i = 0; i < renderer->batches.count; i++) {
		const struct batch *batch = &renderer->batches.items[i];
		const struct depth_buffer *buffer =
			batch->translucent && block->layers.count > 0 ? block->layers.buffers : &block->buffer;
		struct bin bin = bins_band(&batch->bins, block->band);
		for (const struct bin_entry *entry = bin.first; entry != bin.end; entry++)
			if (entry_outlines(entry->value) && bin_entry_meets(entry, block->wanted) &&
			    !block_hides(block, entry))
				smooth_face(&(struct outline){block, buffer, kept, batch, entry->value & FACE_MASK},
				            entry_outlines(entry->value));
	}
}
