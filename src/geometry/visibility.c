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
#define FACES_BEFORE_OCCLUDERS 48
/* More than the pixels could show at once, since translucent faces lie several deep. */
#define SPARE_FACETS 4096

struct finder {
	struct block *block;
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
	int cutoff; /* the least alpha that is not a hole */
	bool shows;
};

static int cutoff_of(const struct batch *batch)
{
	const struct material *material = batch->material;
	if (batch->pose->shading != SHADING_PBR)
		return material->alpha == TEXELS_CUTOUT ? material->cutoff : 0;
	/* What is quite clear would only use up a layer. */
	const struct pbr_map *map = &material->pbr.maps[MAP_COLOR];
	bool has_gaps = material->pbr.flags & MATERIAL_BLENDED && map->texture && !map->opaque;
	return max_int((int)lroundf(255 * material->pbr.cutoff), has_gaps);
}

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
	while (left < right &&
	       (int32_t)depth_triangle_at(&triangle, left, y) <= block->buffer.depths[row + left])
		left++;
	if (left < right && fill->cutoff > 0)
		find_alphas(fill->finder, fill->facet, left, y, right - left);
	for (int x = left; x < right; x++) {
		int32_t depth = (int32_t)depth_triangle_at(&triangle, x, y);
		if (depth <= block->buffer.depths[row + x] ||
		    (fill->cutoff > 0 && color_alpha(fill->finder->texels[x - left]) < fill->cutoff))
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

static void fill_slowly(struct finder *finder, const struct batch *batch, uint32_t face, int cutoff)
{
	const struct block *block = finder->block;
	struct depth_triangle triangle;
	struct slow_fill fill = {finder, &triangle, &block->facets[finder->facet_count], cutoff};
	set_up(&triangle, block->renderer, batch, face, finder->facet_count);
	facet_init(fill.facet, batch, face);
	scan_triangle(triangle.corners, block->buffer.area, fill_slow_span, &fill);
	finder->facet_count += fill.shows;
}

static void fill_faces(struct finder *finder, const struct batch *batch,
                       const struct bin_entry *faces, int count)
{
	const struct block *block = finder->block;
	if (finder->facet_count + count > finder->capacity - SPARE_FACETS && !batch->translucent)
		drop_hidden_facets(finder);
	int cutoff = cutoff_of(batch);
	if (cutoff > 0 || batch->translucent) {
		for (int i = 0; i < count && finder->facet_count < finder->capacity; i++)
			fill_slowly(finder, batch, faces[i].value & FACE_MASK, cutoff);
		return;
	}

	uint32_t first_id = finder->facet_count;
	finder->facet_count += count;
	struct depth_triangle triangles[FACET_RUN];
	for (int i = 0; i < count; i++) {
		set_up(&triangles[i], block->renderer, batch, faces[i].value & FACE_MASK, first_id + i);
		triangles[i].left = (int16_t)faces[i].left;
		triangles[i].right = (int16_t)faces[i].right;
		facet_init(&block->facets[first_id + i], batch, faces[i].value & FACE_MASK);
	}
	fill_kernels()->fill_depth(&block->buffer, triangles, count);
}

/* Faces lie all over their mesh's memory; asked for together, their corners arrive together. */
static void prefetch_corners(const struct batch *batch, const struct bin_entry *faces, int count)
{
	const struct mesh_vertex *vertices = batch->pose->instance->mesh->vertices;
	for (int i = 0; i < count; i++) {
		uint32_t face = faces[i].value & FACE_MASK;
		for (int k = 0; face < BATCH_TRIANGLES && k < 3; k++) {
			uint32_t vertex = batch->triangles[face].corners[k];
			__builtin_prefetch(&batch->pose->vertices[vertex]);
			__builtin_prefetch(vertices[vertex].uv);
		}
	}
}

/* Those of its faces that lie in the slabs. */
static void fill_batch(struct finder *finder, const struct batch *batch, uint32_t slabs)
{
	struct rect area = finder->block->buffer.area;
	struct bin bin = bins_band(&batch->bins, finder->block->band);
	if (!(bin.slabs & slabs) || bin.right <= area.x || bin.left >= rect_right(area))
		return;
	for (const struct bin_entry *entry = bin.first; entry != bin.end;) {
		int found = 0, count = 0;
		struct bin_entry faces[FACET_RUN];
		for (; entry != bin.end && found < FACET_RUN; entry++) {
			faces[found] = *entry;
			found += slabs >> bin_slab(entry->value) & (bool)(entry->value & ENTRY_FILLS) &
			         bin_entry_meets(entry, area);
		}
		for (int i = 0; i < found; i++) {
			faces[count] = faces[i];
			count += !block_hides(finder->block, &faces[i]);
		}
		prefetch_corners(batch, faces, count);
		fill_faces(finder, batch, faces, count);
	}
}

/* Opaque faces go from near to far, a slab at a time, so that most hidden ones are never set up. */
static void fill_batches(struct finder *finder)
{
	const struct renderer *renderer = finder->block->renderer;
	const struct batch *first = renderer->batches.items, *end = first + renderer->batches.count;
	uint32_t slabs = 0, unchecked = 1;
	for (const struct batch *batch = first; batch < end; batch++)
		slabs |= bins_band(&batch->bins, finder->block->band).slabs;
	for (int slab = BIN_SLABS - 1; slab >= 0; slab--) {
		for (const struct batch *batch = first; slabs >> slab & 1 && batch < end; batch++)
			if (!batch->translucent)
				fill_batch(finder, batch, 1u << slab);
		if (finder->facet_count > unchecked + FACES_BEFORE_OCCLUDERS) {
			find_occluders(finder->block);
			unchecked = finder->facet_count;
		}
	}
	for (const struct batch *batch = first; batch < end; batch++)
		if (batch->translucent)
			fill_batch(finder, batch, UINT32_MAX);
}

void find_visible_faces(struct block *block, struct scratch *scratch)
{
	size_t pixel_count = block->buffer.stride * block->buffer.area.height;
	memset(block->buffer.depths, 0, pixel_count * sizeof(*block->buffer.depths));
	memset(block->buffer.ids, 0, pixel_count * sizeof(*block->buffer.ids));

	size_t occluder_bytes = block->buffer.stride / OCCLUDER_COLUMNS * sizeof(*block->occluders);
	block->occluders = memset(scratch_take(scratch, occluder_bytes), 0, occluder_bytes);

	struct finder finder = {block, 1, pixel_count + pixel_count / 4 + FACET_RUN + SPARE_FACETS};
	pbr_shader_init(&finder.pbr, block, scratch);
	layers_init(block, scratch);
	finder.positions = scratch_take(scratch, block->buffer.stride * sizeof(uint32_t));
	finder.texels = scratch_take(scratch, block->buffer.stride * sizeof(uint32_t));
	finder.new_ids = scratch_take(scratch, finder.capacity * sizeof(*finder.new_ids));
	block->facets = scratch_take(scratch, finder.capacity * sizeof(*block->facets));
	block->facets[0] = (struct facet){.look = LOOK_OF_BACKGROUND};
	fill_batches(&finder);
	block->facet_count = finder.facet_count;
}
