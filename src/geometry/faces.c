/* Culls, clips and bins triangles, and finds which of their edges are outlines. */

#include <string.h>

#include "geometry/tall_face.h"

#define MAX_PIECES (FACE_MASK + 1 - BATCH_TRIANGLES)
#define MAX_BAND_ITEMS 300000

struct binner {
	const struct renderer *renderer;
	struct batch *batch;
	struct bin_job job;
	struct bin_item *items;
	size_t count;
	size_t band_items; /* once there are this many, no more faces are listed by band */

	/* Of the triangle that is being cut into pieces. */
	uint32_t triangle;
	uint32_t outline_edges;
};

static ALWAYS_INLINE void add_item(struct binner *binner, struct bin_item item)
{
	if (item.bottom - item.top > TALL_ROWS && binner->count < binner->band_items) {
		const struct screen_vertex *corners[3];
		batch_corners(binner->batch, item.value & FACE_MASK, corners);
		binner->count += tall_face_list(binner->items + binner->count, item, corners,
		                                binner->job.least_nearness);
	} else {
		binner->items[binner->count++] = item;
	}
}

/* The kernel measures the piece as a mesh of one triangle, whose outlines are open edges. */
static void measure_piece(struct face_measures *measures, const struct binner *binner,
                          const struct piece *piece, uint32_t outlines)
{
	const uint8_t facing =
		signed_area(piece->corners[0].at, piece->corners[1].at, piece->corners[2].at) < 0;
	struct mesh_triangle triangle = {{0, 1, 2}};
	for (int k = 0; k < 3; k++)
		triangle.edges[k] = outlines >> k & 1 ? EDGE_OPEN : 0;
	struct bin_job job = binner->job;
	job.vertices = piece->corners;
	job.triangles = &triangle;
	job.facings = &facing;
	fill_kernels()->measure_faces(measures, &job, (uint16_t[FILL_SLACK]){0}, 1);
}

static ALWAYS_INLINE struct bin_item item_of(const struct face_measures *measures, int index,
                                             uint32_t face)
{
	uint32_t columns = measures->columns[index], rows = measures->rows[index];
	return (struct bin_item){measures->values[index] | face, (uint16_t)columns, columns >> 16,
	                         (uint16_t)rows, rows >> 16};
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
	struct face_measures measures;
	measure_piece(&measures, binner, piece, inherited_outlines(corners, binner->outline_edges));
	if (measures.values[0])
		add_item(binner, item_of(&measures, 0, BATCH_TRIANGLES + index));
	batch->pieces.count += binner->count > listed;
}

static ALWAYS_INLINE bool culls_back_of(const struct batch *batch,
                                        const struct mesh_triangle *triangle)
{
	return batch->culls_back | (batch->culls_shells & (bool)(triangle->edges[0] & EDGE_SHELL));
}

static void cut_into_pieces(struct binner *binner, uint32_t index, uint32_t facing,
                            uint32_t outlines)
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
	binner->outline_edges = clipped ? 0 : outlines;
	/* Which way a clipped triangle's neighbours face is unknown; only diagonals are surely flat. */
	for (int k = 0; binner->job.outlines && clipped && k < 3; k++)
		binner->outline_edges |= (uint32_t)((triangle->edges[k] & (EDGE_SHARP | EDGE_WIRE)) != 0)
		                         << k;
	clip_triangle(&renderer->lens, points, params_split_pixels(&renderer->params), add_piece,
	              binner);
}

static void add_triangles(struct binner *binner)
{
	const struct batch *batch = binner->batch;
	const uint8_t *facings = batch_facings(batch);
	const uint32_t front = batch->pose->mirrored ? 0 : FACING_COUNTER_CLOCKWISE;
	const bool splits = binner->renderer->params.mapper.mapping == MAPPING_TRIANGLES;
	const bool may_cut = splits || batch->pose->needs_clipping;

	/* Which way a face turns is hard to predict, so those that are left are listed first. */
	uint16_t kept[BATCH_TRIANGLES + FILL_SLACK];
	int count = 0;
	const uint32_t back = front ^ FACING_COUNTER_CLOCKWISE,
				   hidden = batch->culls_back ? back : UINT32_MAX;
	const bool by_triangle = batch->culls_shells && !batch->culls_back;
	for (uint32_t i = 0, end = batch->triangle_count; i < end; i++) {
		uint32_t facing = facings[i] & (FACING_COUNTER_CLOCKWISE | FACING_CLIPPED);
		kept[count] = i;
		count += by_triangle ? (facing != back) | !(batch->triangles[i].edges[0] & EDGE_SHELL)
		                     : facing != hidden;
	}
	memset(kept + count, 0, FILL_SLACK * sizeof(*kept));
	for (int first = 0; first < count; first += MEASURED_FACES) {
		struct face_measures measures;
		int some = min_int(count - first, MEASURED_FACES);
		fill_kernels()->measure_faces(&measures, &binner->job, kept + first, some);
		for (int i = 0; i < some; i++) {
			uint32_t face = kept[first + i];
			if (may_cut && (facings[face] & FACING_CLIPPED || splits))
				cut_into_pieces(binner, face, facings[face], entry_outlines(measures.values[i]));
			else if (measures.values[i])
				add_item(binner, item_of(&measures, i, face));
		}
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
	batch->culls_shells = batch->shell_triangles > 0 && pose->instance->cull == CULL_AUTO &&
	                      pose->seen_from_outside && !batch->translucent &&
	                      !material_shows_inside(batch->material);
	batch->culls_back |= batch->culls_shells && batch->shell_triangles == batch->triangle_count;
	batch->cutoff = cutoff_of(batch);
}

void bin_faces(const struct renderer *renderer, struct batch *batch, struct scratch scratch)
{
	const struct pose *pose = batch->pose;
	batch->pieces.count = 0;
	choose_passes(batch);
	struct binner binner = {
		.renderer = renderer,
		.batch = batch,
		.job = {pose->vertices, batch->triangles, pose->facings, renderer->reach,
	            renderer->params.antialias, batch->culls_back, batch->culls_shells,
	            creases_of(batch), pose->instance->is_detail ? MOST_NEARNESS : 0},
		/* In the painter's order a face has one depth all over. */
		.band_items = renderer->params.visibility == VISIBILITY_SORT ? 0 : MAX_BAND_ITEMS,
		.items =
			scratch_take(&scratch, (FACE_MASK + 2 + MAX_BAND_ITEMS + CANVAS_MAX_SIDE / BAND_ROWS) *
	                                   sizeof(struct bin_item)),
	};
	/* Reflections are faded before the layers are laid, so glass has none. */
	if (batch->pose->visible && !(batch->translucent && batch->pose->instance->is_reflection) &&
	    batch->pose->shading != SHADING_NO_FACES)
		add_triangles(&binner);
	struct bin_item *sorted = scratch_take(&scratch, binner.count * sizeof(*sorted));
	sort_by_slab(sorted, binner.items, binner.count);
	bins_fill(&batch->bins, sorted, binner.count);
}
