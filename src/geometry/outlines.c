/*
 * Antialiasing. Shading is smooth within a surface, so only its outlines and creases are jagged.
 * Wherever one passes between two pixel centres, the pixel that it cuts through takes on as much
 * of the other's colour as it has lost of its area. That gives 128 shades where four samples
 * would give four, and costs nothing inside faces. Where two faces cut through each other there is
 * no edge, but their depths tell as exactly where the line between them lies.
 */

#include <string.h>

#include "geometry/block.h"

/* One direction of the canvas, for an edge that runs mainly along or across it. */
struct axis {
	int32_t from, to; /* the edge's ends, in subpixels */
	int start, end;   /* the pixels that the block holds */
	ptrdiff_t stride;
};

/* Marks the id of a pixel that has been blended, and whose own colour is kept aside. */
#define BLENDED 0x80000000u
#define ENTRY_RUN 128

/* Pairs of pixels, each named by the place of its first, that follow one another along an axis. */
struct pairs {
	int axis;
	ptrdiff_t step;
	int *places, count;
};

/* Those that an edge passes between. */
struct cuts {
	struct pairs pairs;
	uint8_t *shares; /* at each place, how many 256ths of the way to the second pixel; or 0 */
};

struct outline {
	const struct block *block;
	const struct depth_buffer *layer; /* the nearest, if its face is translucent; or NULL */
	struct cuts *cuts;                /* for both axes */
	const struct batch *batch;
	uint32_t face;
	int32_t nearest_depth; /* that the face could have anywhere */
};

static ALWAYS_INLINE bool is_own(const struct outline *outline, uint32_t id)
{
	return id && block_facet(outline->block, id)->name == (outline->batch->name | outline->face);
}

struct nearest {
	uint32_t id;
	int32_t depth;
};

static ALWAYS_INLINE struct nearest nearest_at(const struct depth_buffer *layer,
                                               const struct depth_buffer *opaque, ptrdiff_t at)
{
	return layer && layer->ids[at] ? (struct nearest){layer->ids[at], layer->depths[at]}
	                               : (struct nearest){opaque->ids[at], opaque->depths[at]};
}

/* The line lies `share` 256ths of the way from pixel `before` to pixel `after`. */
static ALWAYS_INLINE void blend_pair(const struct block *block, uint32_t *kept, ptrdiff_t before,
                                     ptrdiff_t after, int share)
{
	uint32_t *ids = block->buffer.ids, *pixels = block->pixels;
	ptrdiff_t cut = share < 128 ? before : after, other = before + after - cut;
	if (!(ids[cut] & BLENDED))
		kept[cut] = pixels[cut];
	ids[cut] |= BLENDED;
	pixels[cut] = block_blend(block, pixels[cut], (ids[other] & BLENDED ? kept : pixels)[other],
	                          abs(share - 128));
}

/* Of the several edges that a narrow bevel has, the one farthest from the nearer pixel counts. */
static ALWAYS_INLINE void cut_pair(struct cuts *cuts, ptrdiff_t before, int share,
                                   bool first_is_nearer)
{
	int held = cuts->shares[before];
	cuts->pairs.places[cuts->pairs.count] = (int)before;
	cuts->pairs.count += held == 0;
	bool counts = (held == 0) | ((share > held) == first_is_nearer);
	cuts->shares[before] = counts ? clamp_int(share, 1, UINT8_MAX) : held;
}

/* Whether there is a layer is constant at each call. */
static ALWAYS_INLINE void trace_edge(const struct outline *outline,
                                     const struct depth_buffer *layer,
                                     const struct screen_vertex *a, const struct screen_vertex *b)
{
	const struct depth_buffer buffer = outline->block->buffer;
	struct axis x = {a->at.x, b->at.x, buffer.area.x, rect_right(buffer.area), 1};
	struct axis y = {a->at.y, b->at.y, buffer.area.y, rect_bottom(buffer.area), buffer.stride};
	bool level = abs(x.to - x.from) >= abs(y.to - y.from);
	const struct axis along = level ? x : y, across = level ? y : x;

	int first = first_pixel(min_int(along.from, along.to)), start = max_int(first, along.start);
	int end = min_int(first_pixel(max_int(along.from, along.to)), along.end);
	if (start >= end)
		return;
	/* Walked from its own first pixel, so that it is the same in whichever block it is met. */
	struct scan_edge edge = scan_edge_at((struct screen_point){across.from, along.from},
	                                     (struct screen_point){across.to, along.to}, first);
	edge.x_q40 += edge.step_q40 * (start - first) - (across.start + 1) * (INT64_C(1) << 40);
	const float depth_step = (b->depth - a->depth) / (float)(along.to - along.from);
	const unsigned pairs_across = across.end - across.start - 1;
	const int32_t nearest_depth = outline->nearest_depth;
	ptrdiff_t line = (start - along.start) * along.stride;
	for (int i = start; i < end; i++, edge.x_q40 += edge.step_q40, line += along.stride) {
		unsigned pair = scan_edge_pixel(edge);
		if (pair >= pairs_across)
			continue;
		ptrdiff_t before = line + (ptrdiff_t)pair * across.stride;
		struct nearest one = nearest_at(layer, &buffer, before),
					   other = nearest_at(layer, &buffer, before + across.stride);
		/* An edge is mostly hidden all along or not at all, so these tests are predictable. */
		int32_t farther = min_int(one.depth, other.depth);
		if (farther > nearest_depth || one.id == other.id)
			continue;
		float depth = a->depth + (float)(pixel_centre(i) - along.from) * depth_step;
		if (depth + DEPTH_SLACK >= (float)farther || is_own(outline, one.id) ||
		    is_own(outline, other.id))
			cut_pair(&outline->cuts[level], before, (int)((edge.x_q40 >> 31 & 0x1ff) + 1) >> 1,
			         one.depth > other.depth);
	}
}

static void trace_face(const struct outline *outline, uint32_t edges)
{
	const struct batch *batch = outline->batch;
	const struct renderer *renderer = outline->block->renderer;
	const struct screen_vertex *corners[3];
	batch_corners(batch, outline->face, corners);
	struct screen_vertex ends[] = {*corners[0], *corners[1], *corners[2]};
	if (pose_is_ranked(renderer, batch->pose))
		ends[0].depth = ends[1].depth = ends[2].depth = face_rank(renderer, batch->pose, corners);
	for (; edges; edges &= edges - 1) {
		int k = __builtin_ctz(edges);
		if (outline->layer)
			trace_edge(outline, outline->layer, &ends[k], &ends[k == 2 ? 0 : k + 1]);
		else
			trace_edge(outline, NULL, &ends[k], &ends[k == 2 ? 0 : k + 1]);
	}
}

/* Which entries have outlines that may show is hard to predict, so those are listed first. */
static void trace_bin(struct outline outline, struct bin bin)
{
	const struct occluders occluders = outline.block->occluders;
	for (const struct bin_entry *entry = bin.first; entry != bin.end;) {
		struct bin_entry listed[ENTRY_RUN];
		int count = 0, shown = 0;
		for (const struct bin_entry *end = entry + min_int(ENTRY_RUN, (int)(bin.end - entry));
		     entry != end; entry++) {
			listed[count] = *entry;
			bool meets = bin_entry_meets(entry, outline.block->buffer.area);
			count += meets & (entry_outlines(entry->value) != 0);
		}
		for (int i = 0; i < count; i++) {
			listed[shown] = listed[i];
			shown += may_show(&occluders, &listed[i]);
		}
		for (int i = 0; i < shown; i++) {
			outline.face = listed[i].value & FACE_MASK;
			outline.nearest_depth = entry_nearest_depth(listed[i].value);
			trace_face(&outline, entry_outlines(listed[i].value));
		}
	}
}

static void find_cuts(const struct block *block, struct cuts cuts[2])
{
	const struct renderer *renderer = block->renderer;
	for (size_t i = 0; i < renderer->batches.count; i++) {
		const struct batch *batch = &renderer->batches.items[i];
		const struct depth_buffer *layer =
			batch->translucent && block->layers.count > 0 ? block->layers.buffers : NULL;
		struct bin bin = bins_band(&batch->bins, block->band);
		if (bin.right > block->buffer.area.x && bin.left < rect_right(block->buffer.area))
			trace_bin((struct outline){block, layer, cuts, batch}, bin);
	}
}

static struct pairs no_pairs(const struct depth_buffer *buffer, int axis, struct scratch *scratch)
{
	return (struct pairs){
		axis, axis ? buffer->stride : 1,
		scratch_take(scratch, buffer->stride * buffer->area.height * sizeof(int))};
}

/* The pairs that show two faces in two colours. */
static struct pairs find_contrasts(const struct block *block, int axis, struct scratch *scratch)
{
	const struct depth_buffer *buffer = &block->buffer;
	struct pairs found = no_pairs(buffer, axis, scratch);
	if (block->output != BLOCK_COLORS)
		return found;
	int top = axis ? buffer->area.y : block->wanted.y;
	int end = axis ? rect_bottom(buffer->area) - 1 : rect_bottom(block->wanted);
	for (int y = top; y < end; y++) {
		int start = (int)depth_buffer_offset(buffer, buffer->area.x, y);
		found.count +=
			fill_kernels()->find_contrasts(found.places + found.count, buffer->ids, block->pixels,
		                                   found.step, start, start + buffer->area.width - !axis);
	}
	return found;
}

static void smooth_crossing(const struct block *block, uint32_t *kept, ptrdiff_t before,
                            const struct pairs *way)
{
	const uint32_t *ids = block->buffer.ids;
	ptrdiff_t after = before + way->step;
	uint32_t first = ids[before] & ~BLENDED, second = ids[after] & ~BLENDED;
	if (!first || !second)
		return;
	/* How far each face is in front of the other's plane, at its own pixel. */
	const uint32_t *a = block_facet(block, first)->depth_steps,
				   *b = block_facet(block, second)->depth_steps;
	uint32_t rise = block->buffer.depths[after] - block->buffer.depths[before];
	int64_t leads[] = {(int32_t)(b[way->axis] - rise), (int32_t)(rise - a[way->axis])};
	int64_t aside = (int32_t)(b[!way->axis] - a[!way->axis]);
	/* As with edges, the axis that lies most nearly across the line smooths it. */
	if (leads[0] < 0 || leads[1] < 0 || leads[0] + leads[1] <= llabs(aside))
		return;
	int share = (int)(256 * (float)leads[0] / (float)(leads[0] + leads[1]));
	if (!(ids[share < 128 ? before : after] & BLENDED))
		blend_pair(block, kept, before, after, share);
}

void smooth_outlines(const struct block *block, struct scratch scratch)
{
	size_t pixel_count = block->buffer.stride * block->buffer.area.height;
	uint32_t *kept = scratch_take(&scratch, pixel_count * sizeof(*kept));
	struct pairs contrasts[2];
	struct cuts cuts[2];
	for (int axis = 0; axis < 2; axis++) {
		contrasts[axis] = find_contrasts(block, axis, &scratch);
		cuts[axis].pairs = no_pairs(&block->buffer, axis, &scratch);
		cuts[axis].shares = memset(scratch_take(&scratch, pixel_count), 0, pixel_count);
	}
	find_cuts(block, cuts);
	for (const struct cuts *some = cuts; some < cuts + 2; some++)
		for (const int *at = some->pairs.places; at < some->pairs.places + some->pairs.count; at++)
			blend_pair(block, kept, *at, *at + some->pairs.step, some->shares[*at]);
	for (const struct pairs *some = contrasts; some < contrasts + 2; some++)
		for (const int *at = some->places; at < some->places + some->count; at++)
			if (cuts[some->axis].shares[*at] == 0)
				smooth_crossing(block, kept, *at, some);
}
