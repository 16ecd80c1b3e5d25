/* Culls, clips and bins triangles, and finds which of their edges are outlines. */

#include <string.h>

#include "geometry/pipeline.h"

#define MAX_PIECES (FACE_MASK + 1 - BATCH_TRIANGLES)
#define TALL_ROWS (2 * BAND_ROWS)
#define MAX_BAND_ITEMS 300000
/* Shorter creases lie so close together that smoothing them would only blur. */
#define LEAST_CREASE_SUBPIXELS (3 * SUBPIXELS)

struct binner {
	const struct renderer *renderer;
	struct batch *batch;
	struct rect reach;
	bool outlines;
	uint32_t creases;        /* the flags of the edges across which shading jumps */
	uint32_t least_nearness; /* details come forward, and so are never taken as hidden */
	struct bin_item *items;
	size_t count;
	size_t band_items; /* once there are this many, no more faces are listed by band */

	/* Of the triangle that is being cut into pieces. */
	uint32_t triangle;
	uint32_t outline_edges;
};

static ALWAYS_INLINE uint32_t nearness_bits(const struct binner *binner, float depth)
{
	return (nearness_of((int32_t)(depth + DEPTH_SLACK)) | binner->least_nearness)
	       << ENTRY_NEARNESS_SHIFT;
}

/* A face's corners from the top down, as x and y in pixels and depth. */
struct tall_face {
	quad top, middle, bottom;
	quad whole, upper, lower; /* the change of each along its edges, from one row to the next */
};

static quad slope_between(quad from, quad to)
{
	return (to - from) / max_float(to[1] - from[1], 1.0f / SUBPIXELS);
}

static struct tall_face tall_face_of(const struct screen_vertex *const corners[3])
{
	quad sorted[3];
	for (int k = 0; k < 3; k++) {
		int place = k;
		quad own = {(float)corners[k]->at.x / SUBPIXELS, (float)corners[k]->at.y / SUBPIXELS,
		            corners[k]->depth};
		for (; place > 0 && sorted[place - 1][1] > own[1]; place--)
			sorted[place] = sorted[place - 1];
		sorted[place] = own;
	}
	return (struct tall_face){sorted[0],
	                          sorted[1],
	                          sorted[2],
	                          slope_between(sorted[0], sorted[2]),
	                          slope_between(sorted[0], sorted[1]),
	                          slope_between(sorted[1], sorted[2])};
}

/* A long face, as CAD models are made of, is listed in each band with the columns and depth it has
 * there. */
static void add_by_band(struct binner *binner, struct bin_item whole,
                        const struct screen_vertex *const corners[3])
{
	const float margin = 2; /* for smoothing, and for rounding */
	struct tall_face face = tall_face_of(corners);
	for (int top = whole.top, bottom; top < whole.bottom; top = bottom) {
		int band_top = top & -BAND_ROWS;
		bottom = min_int(band_top + BAND_ROWS, whole.bottom);
		float from = clamp_float(band_top - margin, face.top[1], face.bottom[1]);
		float to = clamp_float(band_top + BAND_ROWS + margin, face.top[1], face.bottom[1]);
		float bend = clamp_float(face.middle[1], from, to);
		const quad points[] = {
			face.top + face.whole * (from - face.top[1]),
			face.top + face.whole * (to - face.top[1]),
			face.middle +
				(from < face.middle[1] ? face.upper : face.lower) * (from - face.middle[1]),
			face.middle + (to < face.middle[1] ? face.upper : face.lower) * (to - face.middle[1]),
			face.middle +
				(bend < face.middle[1] ? face.upper : face.lower) * (bend - face.middle[1]),
		};
		float left = points[0][0], right = left, depth = points[0][2];
		for (size_t k = 1; k < LENGTH_OF(points); k++) {
			left = min_float(left, points[k][0]);
			right = max_float(right, points[k][0]);
			// NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of vectors
			depth = max_float(depth, points[k][2]);
		}
		struct bin_item item = {whole.value | nearness_bits(binner, depth),
		                        clamp_int((int)(left - 1), whole.left, whole.right),
		                        clamp_int((int)(right + margin), whole.left, whole.right), top,
		                        bottom};
		binner->items[binner->count] = item;
		binner->count += item.left < item.right;
	}
}

static ALWAYS_INLINE void add_face(struct binner *binner, uint32_t face, uint32_t outline_edges,
                                   const struct screen_vertex *a, const struct screen_vertex *b,
                                   const struct screen_vertex *c, bool has_area)
{
	struct rect box = pixels_around(a->at, b->at, c->at);
	bool fills = has_area & (box.width > 0) & (box.height > 0);
	/* Smoothing reads and changes the pixels on both sides of an edge. */
	int margin = binner->outlines;
	int left = max_int(box.x - margin, binner->reach.x);
	int top = max_int(box.y - margin, binner->reach.y);
	int right = min_int(rect_right(box) + margin, rect_right(binner->reach));
	int bottom = min_int(rect_bottom(box) + margin, rect_bottom(binner->reach));
	uint32_t value = face | (fills ? ENTRY_FILLS : 0) | outline_edges << ENTRY_OUTLINE_SHIFT;
	bool is_listed = (value != face) & (left < right) & (top < bottom);
	struct bin_item item = {value, left, right, top, bottom};
	if (box.height > TALL_ROWS && is_listed && binner->count < binner->band_items) {
		add_by_band(binner, item, (const struct screen_vertex *[]){a, b, c});
		return;
	}
	item.value |= nearness_bits(binner, max_float(max_float(a->depth, b->depth), c->depth));
	binner->items[binner->count] = item;
	binner->count += is_listed;
}

/* A piece's edge lies on the triangle's where neither end owes anything to the opposite corner. */
static uint32_t inherited_outlines(const struct clip_corner corners[3], uint32_t outline_edges)
{
	uint32_t inherited = 0;
	for (int edge = 0; edge < 3; edge++)
		for (int k = 0, opposite = (edge + 2) % 3; k < 3 && outline_edges >> edge & 1; k++)
			if (corners[k].weights[opposite] == 0 && corners[(k + 1) % 3].weights[opposite] == 0)
				inherited |= 1u << k;
	return inherited;
}

static void add_piece(void *context, const struct clip_corner corners[3])
{
	struct binner *binner = context;
	struct batch *batch = binner->batch;
	size_t index = batch->pieces.count, listed = binner->count;
	if (index == MAX_PIECES || !ARRAY_RESERVE(batch->pieces, index + 1))
		return;
	struct piece *piece = &batch->pieces.items[index];
	*piece = (struct piece){binner->triangle};
	for (int k = 0; k < 3; k++) {
		piece->corners[k] = lens_screen(&binner->renderer->lens, corners[k].point);
		memcpy(piece->weights[k], corners[k].weights, sizeof(piece->weights[k]));
	}
	struct screen_point a = piece->corners[0].at, b = piece->corners[1].at;
	struct screen_point c = piece->corners[2].at;
	add_face(binner, BATCH_TRIANGLES + index, inherited_outlines(corners, binner->outline_edges),
	         &piece->corners[0], &piece->corners[1], &piece->corners[2], signed_area(a, b, c) != 0);
	batch->pieces.count += binner->count > listed;
}

static uint32_t long_edges(const struct pose *pose, const struct mesh_triangle *triangle)
{
	uint32_t edges = 0;
	for (int k = 0; k < 3; k++) {
		struct screen_point from = pose->vertices[triangle->corners[k]].screen.at;
		struct screen_point to = pose->vertices[triangle->corners[(k + 1) % 3]].screen.at;
		edges |= (uint32_t)(abs(to.x - from.x) + abs(to.y - from.y) >= LEAST_CREASE_SUBPIXELS) << k;
	}
	return edges;
}

/* A bit for each of three bytes that is not 0. */
static ALWAYS_INLINE uint32_t edge_bits(uint32_t bytes)
{
	return (uint32_t)((bytes & 0xff) != 0) | ((bytes & 0xff00) != 0) << 1 | (bytes > 0xffff) << 2;
}

static ALWAYS_INLINE bool culls_back_of(const struct batch *batch,
                                        const struct mesh_triangle *triangle)
{
	return batch->culls_back | (batch->culls_solids & (bool)(triangle->edges[0] & EDGE_SOLID));
}

/* The edges where the surface ends, creases or turns away from the viewer. */
static ALWAYS_INLINE uint32_t find_outlines(const struct binner *binner,
                                            const struct mesh_triangle *triangle, uint32_t facing)
{
	/* Each has a byte for every edge. Most triangles are done with at the first test. */
	const uint32_t each = 0x010101;
	const struct pose *pose = binner->batch->pose;
	uint32_t beyond = 0, flags = 0;
	for (int k = 0; k < 3; k++) {
		beyond |= (uint32_t)pose->facings[triangle->edges[k] & EDGE_NEIGHBOUR] << 8 * k;
		flags |= triangle->edges[k] >> EDGE_FLAG_SHIFT << 8 * k;
	}
	uint32_t turns = (beyond ^ facing * each) & each * FACING_COUNTER_CLOCKWISE;
	uint32_t ends =
		(flags & each * (EDGE_OPEN >> EDGE_FLAG_SHIFT)) | (beyond & each * FACING_CLIPPED);
	uint32_t creases = flags & each * (binner->creases >> EDGE_FLAG_SHIFT);
	if (!(turns | ends | creases))
		return 0;

	/* Of the two faces at a turn, one smooths it. */
	bool has_turns = culls_back_of(binner->batch, triangle) || facing & FACING_COUNTER_CLOCKWISE;
	uint32_t outlines = edge_bits(ends | (has_turns ? turns : 0));
	return creases
	           ? outlines | (edge_bits(creases) & ~edge_bits(turns) & long_edges(pose, triangle))
	           : outlines;
}

static void cut_into_pieces(struct binner *binner, uint32_t index, uint32_t facing)
{
	const struct renderer *renderer = binner->renderer;
	const struct pose *pose = binner->batch->pose;
	const struct mesh_triangle *triangle = &binner->batch->triangles[index];
	const uint32_t *corners = triangle->corners;
	bool clipped = facing & FACING_CLIPPED;
	if (clipped &&
	    pose->outcodes[corners[0]] & pose->outcodes[corners[1]] & pose->outcodes[corners[2]])
		return;
	struct clip_point points[3];
	for (int k = 0; k < 3; k++)
		points[k] = pose_project(renderer, pose, corners[k]);
	bool counter_clockwise = clipped ? faces_viewer(points) : facing & FACING_COUNTER_CLOCKWISE;
	binner->triangle = index;
	if (counter_clockwise == pose->mirrored && culls_back_of(binner->batch, triangle))
		return;
	binner->outline_edges = 0;
	if (binner->outlines && !clipped)
		binner->outline_edges = find_outlines(binner, triangle, facing);
	/* Which way a clipped triangle's neighbours face is unknown; only diagonals are surely flat. */
	for (int k = 0; binner->outlines && clipped && k < 3; k++)
		binner->outline_edges |= (uint32_t)((triangle->edges[k] & (EDGE_SHARP | EDGE_WIRE)) != 0)
		                         << k;
	clip_triangle(&renderer->lens, points, params_split_pixels(&renderer->params), add_piece,
	              binner);
}

static void add_triangles(struct binner *binner)
{
	const struct batch *batch = binner->batch;
	const struct projected_vertex *vertices = batch->pose->vertices;
	const uint8_t *facings = batch_facings(batch);
	const uint32_t front = batch->pose->mirrored ? 0 : FACING_COUNTER_CLOCKWISE;
	const bool splits = binner->renderer->params.mapper.mapping == MAPPING_TRIANGLES;

	/* Which way a face turns is hard to predict, so those that are left are listed first. */
	uint16_t kept[BATCH_TRIANGLES];
	int count = 0;
	for (uint32_t i = 0; i < batch->triangle_count; i++) {
		kept[count] = i;
		count += ((facings[i] & (FACING_COUNTER_CLOCKWISE | FACING_CLIPPED)) !=
		          (front ^ FACING_COUNTER_CLOCKWISE)) |
		         !culls_back_of(batch, &batch->triangles[i]);
	}
	for (const uint16_t *index = kept; index < kept + count; index++) {
		// NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): all were listed
		const struct mesh_triangle *triangle = &batch->triangles[*index];
		uint32_t facing = facings[*index];
		if (facing & FACING_CLIPPED || splits)
			cut_into_pieces(binner, *index, facing);
		else
			add_face(binner, *index, binner->outlines ? find_outlines(binner, triangle, facing) : 0,
			         &vertices[triangle->corners[0]].screen, &vertices[triangle->corners[1]].screen,
			         &vertices[triangle->corners[2]].screen, !(facing & FACING_EDGE_ON));
	}
}

static void sort_by_slab(struct bin_item *restrict out, const struct bin_item *items, size_t count)
{
	uint32_t starts[SLABS] = {0};
	for (size_t i = 0; i < count; i++)
		starts[entry_slab(items[i].value)]++;
	for (uint32_t slab = SLABS, start = 0; slab-- > 0;) {
		uint32_t size = starts[slab];
		starts[slab] = start;
		start += size;
	}
	for (size_t i = 0; i < count; i++)
		out[starts[entry_slab(items[i].value)]++] = items[i];
}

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

static uint32_t creases_of(const struct batch *batch)
{
	enum shading shading = batch->pose->shading;
	bool faceted = shading == SHADING_FACE ||
	               (shading == SHADING_PBR && batch->material->pbr.flags & MATERIAL_FACETED);
	return faceted ? EDGE_SHARP | EDGE_WIRE : EDGE_SHARP;
}

static bool is_see_through(const struct batch *batch)
{
	const struct pbr_material *pbr = &batch->material->pbr;
	if (batch->pose->shading == SHADING_PBR)
		return pbr->flags & MATERIAL_BLENDED || pbr->factors.transmission > 0;
	return batch->pose->shading != SHADING_BLANK && batch->material->transparency > 0;
}

static void choose_passes(struct batch *batch)
{
	const struct pose *pose = batch->pose;
	bool one_sided =
		pose->instance->style == STYLE_PBR && batch->material->pbr.flags & MATERIAL_ONE_SIDED;
	batch->translucent =
		is_see_through(batch) || (pose->shading != SHADING_BLANK && pose_opacity(pose) < 1);
	batch->culls_back = pose_culls_back(pose) || (one_sided && pose->instance->cull == CULL_AUTO);
	batch->culls_solids = pose->instance->cull == CULL_AUTO && pose->seen_from_outside &&
	                      !batch->translucent && !material_shows_inside(batch->material);
	batch->cutoff = cutoff_of(batch);
}

void bin_faces(const struct renderer *renderer, struct batch *batch, struct scratch scratch)
{
	struct binner binner = {
		.renderer = renderer,
		.batch = batch,
		.reach = renderer->reach,
		.outlines = renderer->params.antialias,
		.creases = creases_of(batch),
		.least_nearness = batch->pose->instance->is_detail ? MOST_NEARNESS : 0,
		/* In the painter's order a face has one depth all over. */
		.band_items = renderer->params.visibility == VISIBILITY_SORT ? 0 : MAX_BAND_ITEMS,
		.items =
			scratch_take(&scratch, (FACE_MASK + 2 + MAX_BAND_ITEMS + CANVAS_MAX_SIDE / BAND_ROWS) *
	                                   sizeof(struct bin_item)),
	};
	batch->pieces.count = 0;
	choose_passes(batch);
	/* Reflections are faded before the layers are laid, so glass has none. */
	if (batch->pose->visible && !(batch->translucent && batch->pose->instance->is_reflection) &&
	    batch->pose->shading != SHADING_NO_FACES)
		add_triangles(&binner);
	struct bin_item *sorted = scratch_take(&scratch, binner.count * sizeof(*sorted));
	sort_by_slab(sorted, binner.items, binner.count);
	bins_fill(&batch->bins, sorted, binner.count);
}
