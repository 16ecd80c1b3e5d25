/* Finds the nearest face at each pixel of a block. */

#include <string.h>

#include "geometry/block.h"
#include "geometry/pbr_shade.h"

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

/* Rounded, modulo 2^32: the sum has no bits for a fraction. ARMv7 cannot convert to 64 bits. */
static uint32_t wrapped(double value)
{
	double sum = value + 0x1.8p52;
	uint64_t bits;
	memcpy(&bits, &sum, sizeof(bits));
	return (uint32_t)bits;
}

static ALWAYS_INLINE void set_up(struct depth_triangle *triangle, const struct renderer *renderer,
                                 const struct batch *batch, uint32_t face, uint32_t id)
{
	const struct pose *pose = batch->pose;
	const struct screen_vertex *corners[3];
	batch_corners(batch, face, corners);
	struct screen_point a = corners[0]->at, b = corners[1]->at, c = corners[2]->at;
	int64_t area = signed_area(a, b, c);
	*triangle = (struct depth_triangle){{a, area > 0 ? b : c, area > 0 ? c : b}, .id = id};
	if (pose_is_ranked(renderer, pose)) {
		triangle->depth = wrapped(face_rank(renderer, pose, corners));
		return;
	}

	double start = corners[0]->depth, scale = SUBPIXELS / (double)area;
	double first = corners[1]->depth - start, second = corners[2]->depth - start;
	double dx = (first * (c.y - a.y) + second * (a.y - b.y)) * scale;
	double dy = (first * (a.x - c.x) + second * (b.x - a.x)) * scale;
	if (pose->instance->is_detail || pose->shading == SHADING_BLANK)
		start += depth_offset(pose, dx, dy);
	int x = a.x >> SUBPIXEL_BITS, y = a.y >> SUBPIXEL_BITS;
	start += (dx * (pixel_centre(x) - a.x) + dy * (pixel_centre(y) - a.y)) / SUBPIXELS;
	uint32_t across = wrapped(dx), down = wrapped(dy);
	triangle->depth = wrapped(start) - across * (uint32_t)x - down * (uint32_t)y;
	triangle->depth_dx = across;
	triangle->depth_dy = down;
}

/* How many faces are filled at a time. */
#define FACET_RUN 64
/* With fewer, finding what they hide would cost more than it saves. */
#define FACES_BEFORE_OCCLUDERS 32
/* More than the pixels could show at once, since translucent faces lie several deep. */
#define SPARE_FACETS 4096

/* A batch's entries for the block that have yet to be looked at. */
struct cursor {
	const struct batch *batch;
	const struct bin_entry *next, *end;
};

struct waiting_face {
	const struct batch *batch;
	struct bin_entry entry;
};

struct finder {
	struct block *block;
	int waiting_count;
	struct waiting_face waiting[FACET_RUN];
	uint32_t facet_count, capacity;
	uint32_t *new_ids; /* one for each facet */

	/* For faces with holes. */
	uint32_t *positions, *texels;
	struct pbr_shader pbr;
};

/* A face that is filled pixel by pixel, since it has holes or is translucent. */
struct slow_fill {
	struct finder *finder;
	const struct depth_triangle *triangle;
	struct facet *facet;
	bool shows;
};

/* Leaves the alpha of a span's pixels in the finder's texels. */
static void find_alphas(struct finder *finder, struct facet *facet, int x, int y, int count)
{
	if (facet->batch->pose->shading == SHADING_PBR) {
		pbr_shader_find_alphas(&finder->pbr, finder->texels, facet, x, y, count);
		return;
	}
	struct run run = {facet_planes(facet, finder->block->renderer), x, count};
	fill_kernels()->sweep(&(struct sweep_rows){finder->positions}, SWEEP_NOTHING,
	                      &(struct stretch){&run, 1, y});
	bool nearest = finder->block->renderer->params.filter == FILTER_NEAREST;
	texture_sample(facet->batch->material->texture, nearest ? FILTER_NEAREST : FILTER_BILINEAR,
	               finder->texels, finder->positions, NULL, count);
}

static void fill_slow_span(void *context, int y, int left, int right)
{
	struct slow_fill *fill = context;
	struct block *block = fill->finder->block;
	const struct depth_triangle triangle = *fill->triangle;
	ptrdiff_t row = depth_buffer_offset(&block->buffer, 0, y);
	const int cutoff = fill->facet->batch->cutoff;
	while (left < right &&
	       (int32_t)depth_triangle_at(&triangle, left, y) <= block->buffer.depths[row + left])
		left++;
	if (left < right && cutoff > 0)
		find_alphas(fill->finder, fill->facet, left, y, right - left);
	for (int x = left; x < right; x++) {
		int32_t depth = (int32_t)depth_triangle_at(&triangle, x, y);
		if (depth <= block->buffer.depths[row + x] ||
		    (cutoff > 0 && color_alpha(fill->finder->texels[x - left]) < cutoff))
			continue;
		fill->shows = true;
		if (fill->facet->batch->translucent) {
			layers_insert(&block->layers, row + x, depth, triangle.id);
		} else {
			block->buffer.depths[row + x] = depth;
			block->buffer.ids[row + x] = triangle.id;
		}
	}
}

/* Keeps only the facets that show, of which there is at most one for each pixel. */
static void drop_hidden_facets(struct finder *finder)
{
	const struct block *block = finder->block;
	size_t pixel_count = block->buffer.stride * block->buffer.area.height;
	uint32_t *ids = block->buffer.ids, *new_ids = finder->new_ids, kept = 1;
	memset(new_ids, 0, finder->facet_count * sizeof(*new_ids));
	for (size_t i = 0; i < pixel_count; i++)
		new_ids[ids[i]] = ids[i];
	for (uint32_t id = 1; id < finder->facet_count; id++) {
		if (new_ids[id]) {
			block->facets[kept] = block->facets[id];
			new_ids[id] = kept++;
		}
	}
	for (size_t i = 0; i < pixel_count; i++)
		ids[i] = new_ids[ids[i]];
	finder->facet_count = kept;
}

static void make_room(struct finder *finder, int count)
{
	if (finder->facet_count + count > finder->capacity - SPARE_FACETS)
		drop_hidden_facets(finder);
}

static ALWAYS_INLINE void add_facet(struct facet *facet, struct depth_triangle *triangle,
                                    const struct block *block, const struct waiting_face *face)
{
	uint32_t number = face->entry.value & FACE_MASK;
	set_up(triangle, block->renderer, face->batch, number, (uint32_t)(facet - block->facets));
	triangle->left = (int16_t)face->entry.left;
	triangle->right = (int16_t)face->entry.right;
	facet_init(facet, face->batch, number, triangle);
}

static void fill_slowly(struct finder *finder, const struct waiting_face *face)
{
	const struct block *block = finder->block;
	if (!face->batch->translucent)
		make_room(finder, 1);
	if (finder->facet_count == finder->capacity)
		return;
	struct depth_triangle triangle;
	struct slow_fill fill = {finder, &triangle, &block->facets[finder->facet_count]};
	add_facet(fill.facet, &triangle, block, face);
	scan_triangle(triangle.corners, block->buffer.area, fill_slow_span, &fill);
	finder->facet_count += fill.shows;
}

/* Faces lie all over their mesh's memory; asked for together, their corners arrive together. */
static void prefetch_corners(const struct waiting_face *faces, int count)
{
	for (int i = 0; i < count; i++) {
		const struct batch *batch = faces[i].batch;
		uint32_t face = faces[i].entry.value & FACE_MASK;
		for (int k = 0; face < BATCH_TRIANGLES && k < 3; k++)
			__builtin_prefetch(&batch->pose->vertices[batch->triangles[face].corners[k]]);
	}
}

static void fill_waiting(struct finder *finder)
{
	const struct block *block = finder->block;
	int count = finder->waiting_count;
	if (count == 0)
		return;
	prefetch_corners(finder->waiting, count);
	make_room(finder, count);
	struct depth_triangle triangles[FACET_RUN];
	struct facet *facets = block->facets + finder->facet_count;
	for (int i = 0; i < count; i++)
		add_facet(&facets[i], &triangles[i], block, &finder->waiting[i]);
	fill_kernels()->fill_depth(&block->buffer, triangles, count);
	finder->facet_count += count;
	finder->waiting_count = 0;
}

/* Takes a batch's faces from the nearest up to the end of a slab. */
static void fill_slab(struct finder *finder, struct cursor *cursor, int slab)
{
	const struct batch *batch = cursor->batch;
	const struct occluders occluders = finder->block->occluders;
	const struct bin_entry *entry = cursor->next, *end = cursor->end;
	const bool is_slow = batch->cutoff > 0 || batch->translucent;
	if (is_slow)
		fill_waiting(finder);
	for (; entry != end && entry_slab(entry->value) >= slab; entry++) {
		struct waiting_face face = {batch, *entry};
		bool wanted = (bool)(entry->value & ENTRY_FILLS) & may_show(&occluders, entry);
		if (is_slow) {
			if (wanted)
				fill_slowly(finder, &face);
			continue;
		}
		finder->waiting[finder->waiting_count] = face;
		if ((finder->waiting_count += wanted) == FACET_RUN)
			fill_waiting(finder);
	}
	cursor->next = entry;
}

static int list_cursors(struct cursor *cursors, const struct block *block, bool translucent)
{
	const struct renderer *renderer = block->renderer;
	int count = 0;
	for (size_t i = 0; i < renderer->batches.count; i++) {
		const struct batch *batch = &renderer->batches.items[i];
		struct bin bin = bins_band(&batch->bins, block->band);
		if (batch->translucent == translucent && bin.right > block->buffer.area.x &&
		    bin.left < rect_right(block->buffer.area))
			cursors[count++] = (struct cursor){batch, bin.first, bin.end};
	}
	return count;
}

/* Opaque faces go from near to far, a slab at a time, so that most hidden ones are never set up. */
static void fill_batches(struct finder *finder, struct cursor *cursors)
{
	int count = list_cursors(cursors, finder->block, false);
	uint32_t unchecked = 1;
	for (int slab = SLABS - 1; slab >= 0; slab--) {
		for (struct cursor *cursor = cursors; cursor < cursors + count; cursor++)
			if (cursor->next != cursor->end && entry_slab(cursor->next->value) == slab)
				fill_slab(finder, cursor, slab);
		if (finder->facet_count + finder->waiting_count > unchecked + FACES_BEFORE_OCCLUDERS) {
			fill_waiting(finder);
			occluders_update(&finder->block->occluders, &finder->block->buffer);
			unchecked = finder->facet_count;
		}
	}
	fill_waiting(finder);
	if (finder->facet_count > unchecked + FACES_BEFORE_OCCLUDERS / 2)
		occluders_update(&finder->block->occluders, &finder->block->buffer);
	count = list_cursors(cursors, finder->block, true);
	for (int i = 0; i < count; i++)
		fill_slab(finder, &cursors[i], 0);
}

void find_visible_faces(struct block *block, struct scratch *scratch)
{
	size_t pixel_count = block->buffer.stride * block->buffer.area.height;
	memset(block->buffer.depths, 0, pixel_count * sizeof(*block->buffer.depths));
	memset(block->buffer.ids, 0, pixel_count * sizeof(*block->buffer.ids));

	occluders_init(&block->occluders, block->buffer.area, scratch);

	struct finder finder = {
		block,
		.facet_count = 1,
		.capacity = pixel_count + pixel_count / 4 + FACET_RUN + SPARE_FACETS,
	};
	pbr_shader_init(&finder.pbr, block, scratch);
	layers_init(block, scratch);
	finder.positions = scratch_take(scratch, block->buffer.stride * sizeof(uint32_t));
	finder.texels = scratch_take(scratch, block->buffer.stride * sizeof(uint32_t));
	finder.new_ids = scratch_take(scratch, finder.capacity * sizeof(*finder.new_ids));
	block->facets = scratch_take(scratch, finder.capacity * sizeof(*block->facets));
	block->facets[0] = (struct facet){.look = LOOK_OF_BACKGROUND};
	fill_batches(&finder,
	             scratch_take(scratch, block->renderer->batches.count * sizeof(struct cursor)));
	block->facet_count = finder.facet_count;
}
