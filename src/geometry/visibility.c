/* Finds the nearest face at each pixel of a block. */

#include <string.h>

#include "geometry/facet.h"
#include "geometry/kernels/depth_plane.h"
#include "geometry/pbr_shade.h"
#include "pixel/kernels.h"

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
static float depth_offset(const struct pose *pose, struct depth_slopes slopes)
{
	double pixels = pose->instance->is_detail ? 0.25 : pose->stroke.width_pixels / 2 + 1;
	double offset = fmin(LEAST_OFFSET + pixels * (fabs(slopes.dx) + fabs(slopes.dy)), MOST_OFFSET);
	return (float)(pose->shading == SHADING_BLANK ? -offset : offset);
}

static bool has_moved_depths(const struct renderer *renderer, const struct pose *pose)
{
	return pose_is_ranked(renderer, pose) || pose->instance->is_detail ||
	       pose->shading == SHADING_BLANK;
}

/* Points the corners to copies that have the depths by which the face competes. */
static void move_depths(const struct screen_vertex *corners[3], struct screen_vertex copies[3],
                        const struct renderer *renderer, const struct pose *pose)
{
	bool ranked = pose_is_ranked(renderer, pose);
	float amount =
		ranked ? face_rank(renderer, pose, corners) : depth_offset(pose, depth_slopes_of(corners));
	for (int k = 0; k < 3; k++) {
		copies[k] = *corners[k];
		copies[k].depth = ranked ? amount : copies[k].depth + amount;
		corners[k] = &copies[k];
	}
}

/* How many faces are filled at a time. */
#define FACE_RUN 64
/* Finding the occluders costs as much as filling a face for every so many columns, or less. */
#define COLUMNS_PER_FACE 8
/* More than the pixels could show at once, since translucent faces lie several deep. */
#define SPARE_FACETS 4096

/* A batch's entries for the block that have yet to be looked at. */
struct cursor {
	const struct batch *batch;
	const struct bin_entry *next, *end;
};

struct finder {
	struct block *block;
	struct scratch scratch;
	uint32_t capacity; /* for facets */
	int waiting_count;
	struct depth_face waiting[FACE_RUN + FILL_SLACK];
	struct screen_vertex moved[FACE_RUN][3];
	int unchecked; /* faces that have been filled since the occluders were found */

	/* For faces with holes. */
	uint32_t *ids, *positions, *texels;
	float *unused_shades;
	struct pbr_shader pbr;
};

/* A face that is filled row by row, since it has holes or is translucent. */
struct slow_fill {
	struct finder *finder;
	const struct batch *batch;
	struct depth_plane plane;
	uint32_t id;
	bool is_fitted, shows;
};

/* Leaves the alpha of some of the face's pixels in the finder's texels. */
static void find_alphas(struct slow_fill *fill, int x, int y, int count)
{
	struct finder *finder = fill->finder;
	const struct block *block = finder->block;
	const struct stretch stretch = {finder->ids, x, y, count};
	if (!fill->is_fitted)
		fit_facet(block, fill->id & ID_FACET, finder->scratch);
	fill->is_fitted = true;
	pixel_kernels()->fill(finder->ids, fill->id, count + FILL_SLACK);
	if (fill->batch->pose->shading == SHADING_PBR) {
		if (finder->pbr.batch != fill->batch)
			pbr_shader_begin(&finder->pbr, fill->batch);
		pbr_shader_find_alphas(&finder->pbr, finder->texels, stretch);
		return;
	}
	fill_kernels()->sweep(&(struct sweep_rows){finder->positions, .shades = finder->unused_shades},
	                      block->planes, &stretch);
	bool nearest = block->renderer->params.filter == FILTER_NEAREST;
	texture_sample(fill->batch->material->texture, nearest ? FILTER_NEAREST : FILTER_BILINEAR,
	               finder->texels, finder->positions, NULL, count);
}

static void fill_slow_span(void *context, int y, int left, int right)
{
	struct slow_fill *fill = context;
	struct block *block = fill->finder->block;
	const struct depth_plane plane = fill->plane;
	ptrdiff_t row = depth_buffer_offset(&block->buffer, 0, y);
	const int cutoff = fill->batch->cutoff;
	while (left < right &&
	       (int32_t)depth_plane_at(plane, left, y) <= block->buffer.depths[row + left])
		left++;
	if (left >= right)
		return;
	if (cutoff > 0)
		find_alphas(fill, left, y, right - left);
	struct depth_row pixels = {
		row + left, right - left,        cutoff, depth_plane_at(plane, left, y), plane.dx,
		fill->id,   fill->finder->texels};
	fill->shows |= fill_kernels()->fill_row(
		&block->buffer, fill->batch->translucent ? &block->layers : NULL, &pixels);
}

/* Keeps only the facets that show, of which there is at most one for each pixel. */
static void drop_hidden_facets(struct block *block, struct scratch scratch)
{
	size_t pixel_count = block->buffer.stride * block->buffer.area.height;
	size_t bytes = block->facet_count * sizeof(uint16_t);
	uint16_t *numbers = memset(scratch_take(&scratch, bytes), 0, bytes), kept = 1;
	uint32_t *ids = block->buffer.ids;
	for (size_t i = 0; i < pixel_count; i++)
		numbers[ids[i] & ID_FACET] = ids[i] & ID_FACET;
	for (uint32_t facet = 1; facet < block->facet_count; facet++) {
		if (numbers[facet]) {
			block->facets[kept] = block->facets[facet];
			numbers[facet] = kept++;
		}
	}
	for (size_t i = 0; i < pixel_count; i++)
		ids[i] = (ids[i] & ~ID_FACET) | numbers[ids[i] & ID_FACET];
	block->facet_count = kept;
}

static void make_room(struct finder *finder, int count)
{
	if (finder->block->facet_count + count > finder->capacity - SPARE_FACETS)
		drop_hidden_facets(finder->block, finder->scratch);
}

static void fill_slowly(struct finder *finder, const struct batch *batch, uint32_t face)
{
	struct block *block = finder->block;
	if (!batch->translucent)
		make_room(finder, 1);
	if (block->facet_count == finder->capacity)
		return;
	const struct screen_vertex *corners[3];
	struct screen_vertex moved[3];
	batch_corners(batch, face, corners);
	if (has_moved_depths(block->renderer, batch->pose))
		move_depths(corners, moved, block->renderer, batch->pose);
	struct slow_fill fill = {finder, batch, depth_plane_of(corners),
	                         batch->look << ID_LOOK_SHIFT | block->facet_count};
	block->facets[block->facet_count] =
		(struct facet){batch->name | face, {fill.plane.dx, fill.plane.dy}};
	scan_triangle((struct screen_point[]){corners[0]->at, corners[1]->at, corners[2]->at},
	              block->buffer.area, fill_slow_span, &fill);
	block->facet_count += fill.shows;
	finder->unchecked++;
}

static void fill_waiting(struct finder *finder)
{
	struct block *block = finder->block;
	if (finder->waiting_count == 0)
		return;
	make_room(finder, finder->waiting_count);
	block->facet_count = fill_kernels()->fill_depth(
		&block->buffer, block->facets, block->facet_count, finder->waiting, finder->waiting_count);
	finder->unchecked += finder->waiting_count;
	finder->waiting_count = 0;
}

/* The finder has room for them. */
static void add_waiting(struct finder *finder, const struct batch *given,
                        const struct bin_entry *entries, int count)
{
	const struct batch batch = *given;
	const struct renderer *renderer = finder->block->renderer;
	struct depth_face *restrict faces = finder->waiting + finder->waiting_count;
	for (int i = 0; i < count; i++) {
		uint32_t face = entries[i].value & FACE_MASK;
		batch_corners(&batch, face, faces[i].corners);
		/* Faces lie all over their mesh's memory; asked for together, corners arrive together. */
		for (int k = 0; k < 3; k++)
			__builtin_prefetch(faces[i].corners[k]);
		faces[i].name = batch.name | face;
		faces[i].look = batch.look << ID_LOOK_SHIFT;
		faces[i].left = entries[i].left;
		faces[i].right = entries[i].right;
	}
	for (int i = 0; has_moved_depths(renderer, batch.pose) && i < count; i++)
		move_depths(faces[i].corners, finder->moved[finder->waiting_count + i], renderer,
		            batch.pose);
	if ((finder->waiting_count += count) == FACE_RUN)
		fill_waiting(finder);
}

/* Takes a batch's faces from the nearest up to the end of a slab. */
static void fill_slab(struct finder *finder, struct cursor *cursor, int slab)
{
	const struct batch *batch = cursor->batch;
	const struct occluders occluders = finder->block->occluders;
	const struct bin_entry *entry = cursor->next, *end = cursor->end;
	const uint32_t least = (uint32_t)slab << (32 - SLAB_BITS);
	const bool is_slow = batch->cutoff > 0 || batch->translucent;
	if (is_slow)
		fill_waiting(finder);
	while (entry != end && entry->value >= least) {
		/* Whether a face may show is hard to predict, so those that may are listed first. */
		struct bin_entry wanted[FACE_RUN];
		int count = 0, room = FACE_RUN - finder->waiting_count;
		for (; count < room && entry != end && entry->value >= least; entry++) {
			wanted[count] = *entry;
			count += may_show(&occluders, entry) & (bool)(entry->value & ENTRY_FILLS);
		}
		for (int i = 0; is_slow && i < count; i++)
			fill_slowly(finder, batch, wanted[i].value & FACE_MASK);
		if (!is_slow)
			add_waiting(finder, batch, wanted, count);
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

static void find_occluders(struct finder *finder)
{
	fill_waiting(finder);
	occluders_update(&finder->block->occluders, &finder->block->buffer);
	finder->unchecked = 0;
}

/* Opaque faces go from near to far, a slab at a time, so that most hidden ones are never set up. */
static void fill_batches(struct finder *finder, struct cursor *cursors)
{
	const int enough = finder->block->buffer.area.width / COLUMNS_PER_FACE + FILL_SLACK;
	int count = list_cursors(cursors, finder->block, false);
	for (int slab = SLABS - 1; slab >= 0; slab--) {
		ptrdiff_t left = 0;
		for (struct cursor *cursor = cursors; cursor < cursors + count; cursor++) {
			if (cursor->next != cursor->end && entry_slab(cursor->next->value) == slab)
				fill_slab(finder, cursor, slab);
			left += cursor->end - cursor->next;
		}
		if (left == 0)
			break;
		if (left > enough && finder->unchecked + finder->waiting_count > enough)
			find_occluders(finder);
	}
	fill_waiting(finder);
	count = list_cursors(cursors, finder->block, true);
	if ((count > 0 || finder->block->renderer->params.antialias) && finder->unchecked > enough)
		find_occluders(finder);
	for (int i = 0; i < count; i++)
		fill_slab(finder, &cursors[i], 0);
}

void find_visible_faces(struct block *block, struct scratch *scratch)
{
	size_t pixel_count = block->buffer.stride * block->buffer.area.height;
	size_t row_bytes = block->buffer.stride * sizeof(uint32_t);
	uint32_t capacity = pixel_count + pixel_count / 4 + FACE_RUN + SPARE_FACETS;
	assert(capacity <= ID_FACET);
	memset(block->buffer.depths, 0, pixel_count * sizeof(*block->buffer.depths));
	memset(block->buffer.ids, 0, pixel_count * sizeof(*block->buffer.ids));
	block->occluders = occluders_for(&block->buffer, scratch);
	layers_init(block, scratch);
	block->facets = scratch_take(scratch, capacity * sizeof(*block->facets));
	block->planes = scratch_take(scratch, capacity * sizeof(*block->planes));
	block->bodies = scratch_take(scratch, capacity * sizeof(*block->bodies));
	/* The last vector of a stretch may read the background's. */
	block->planes[0] = block->bodies[0] = (struct face_planes){0};
	block->facet_count = 1;

	struct scratch own = *scratch;
	struct finder *finder = scratch_take(&own, sizeof(*finder));
	struct cursor *cursors = scratch_take(&own, block->renderer->batches.count * sizeof(*cursors));
	finder->block = block;
	finder->capacity = capacity;
	finder->waiting_count = finder->unchecked = 0;
	finder->ids = scratch_take(&own, row_bytes);
	finder->positions = scratch_take(&own, row_bytes);
	finder->texels = scratch_take(&own, row_bytes);
	finder->unused_shades = scratch_take(&own, row_bytes);
	pbr_shader_init(&finder->pbr, block, &own);
	finder->scratch = own;
	fill_batches(finder, cursors);
}
