/* Culls, clips and bins triangles, and finds which of their edges are outlines. */

#include <string.h>

#include "geometry/pipeline.h"

#define MAX_PIECES (FACE_MASK + 1 - BATCH_TRIANGLES)
/* Shorter creases lie so close together that smoothing them would only blur. */
#define LEAST_CREASE_SUBPIXELS (3 * SUBPIXELS)

struct binner {
	const struct renderer *renderer;
	struct batch *batch;
	struct rect reach;
	bool outlines;
	struct bin_item *items;
	size_t count;

	/* Of the triangle that is being cut into pieces. */
	uint32_t triangle;
	bool from_behind;
	uint32_t outline_edges;
};

static ALWAYS_INLINE void add_face(struct binner *binner, uint32_t face, uint32_t outline_edges,
                                   struct screen_point a, struct screen_point b,
                                   struct screen_point c, int64_t area)
{
	struct rect box = pixels_around(a, b, c);
	bool fills = (area != 0) & (box.width > 0) & (box.height > 0);
	/* Smoothing reads and changes the pixels on both sides of an edge. */
	int margin = binner->outlines;
	int left = max_int(box.x - margin, binner->reach.x);
	int top = max_int(box.y - margin, binner->reach.y);
	int right = min_int(rect_right(box) + margin, rect_right(binner->reach));
	int bottom = min_int(rect_bottom(box) + margin, rect_bottom(binner->reach));
	uint32_t value = face | (fills ? ENTRY_FILLS : 0) | outline_edges << ENTRY_OUTLINE_SHIFT;
	binner->items[binner->count] = (struct bin_item){value, left, right, top, bottom};
	binner->count += (value != face) & (left < right) & (top < bottom);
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
	*piece = (struct piece){binner->triangle, binner->from_behind};
	for (int k = 0; k < 3; k++) {
		piece->corners[k] = lens_screen(&binner->renderer->lens, corners[k].point);
		memcpy(piece->weights[k], corners[k].weights, sizeof(piece->weights[k]));
	}
	struct screen_point a = piece->corners[0].at, b = piece->corners[1].at;
	struct screen_point c = piece->corners[2].at;
	add_face(binner, BATCH_TRIANGLES + index, inherited_outlines(corners, binner->outline_edges), a,
	         b, c, signed_area(a, b, c));
	batch->pieces.count += binner->count - listed;
}

/* The edges where the surface ends, creases or turns away from the viewer. */
static uint32_t find_outlines(const struct batch *batch, const struct mesh_triangle *triangle,
                              bool counter_clockwise)
{
	const struct pose *pose = batch->pose;
	bool faceted = pose->shading == SHADING_FACE ||
	               (pose->shading == SHADING_PBR && batch->material->pbr.flags & MATERIAL_FACETED);
	uint32_t outlines = 0;
	for (int k = 0; k < 3; k++) {
		uint32_t edge = triangle->edges[k];
		struct screen_point from = pose->vertices[triangle->corners[k]].screen.at;
		struct screen_point to = pose->vertices[triangle->corners[(k + 1) % 3]].screen.at;
		const struct projected_vertex *beyond = &pose->vertices[edge & EDGE_VERTEX];
		bool turns_away = (signed_area(to, from, beyond->screen.at) < 0) != counter_clockwise;
		bool outline;
		if (edge & EDGE_OPEN || pose->outcodes[edge & EDGE_VERTEX])
			outline = true;
		else if (turns_away)
			outline = batch->culls_back || counter_clockwise;
		else
			outline = edge & (faceted ? EDGE_SHARP | EDGE_WIRE : EDGE_SHARP) &&
			          abs(to.x - from.x) + abs(to.y - from.y) >= LEAST_CREASE_SUBPIXELS;
		outlines |= (uint32_t)outline << k;
	}
	return outlines;
}

static void cut_into_pieces(struct binner *binner, uint32_t index, bool clipped, int64_t area)
{
	const struct renderer *renderer = binner->renderer;
	const struct pose *pose = binner->batch->pose;
	const struct mesh_triangle *triangle = &binner->batch->triangles[index];
	struct clip_point points[3];
	for (int k = 0; k < 3; k++)
		points[k] = pose_project(renderer, pose, triangle->corners[k]);
	bool counter_clockwise = clipped ? faces_viewer(points) : area < 0;
	binner->triangle = index;
	binner->from_behind = counter_clockwise == pose->mirrored;
	if (binner->from_behind && binner->batch->culls_back)
		return;
	binner->outline_edges = 0;
	if (binner->outlines && !clipped)
		binner->outline_edges = find_outlines(binner->batch, triangle, counter_clockwise);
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
	const struct pose *pose = batch->pose;
	bool splits = binner->renderer->params.mapper.mapping == MAPPING_TRIANGLES;
	for (uint32_t i = 0; i < batch->triangle_count; i++) {
		const struct mesh_triangle *triangle = &batch->triangles[i];
		const struct projected_vertex *a = &pose->vertices[triangle->corners[0]];
		const struct projected_vertex *b = &pose->vertices[triangle->corners[1]];
		const struct projected_vertex *c = &pose->vertices[triangle->corners[2]];
		int64_t area = signed_area(a->screen.at, b->screen.at, c->screen.at);
		uint8_t any_outside = 0, all_outside = UINT8_MAX;
		for (int k = 0; pose->needs_clipping && k < 3; k++) {
			any_outside |= pose->outcodes[triangle->corners[k]];
			all_outside &= pose->outcodes[triangle->corners[k]];
		}
		if (any_outside || splits) {
			if (!(any_outside & all_outside))
				cut_into_pieces(binner, i, any_outside, area);
		} else if (!batch->culls_back || (area < 0) != pose->mirrored) {
			add_face(binner, i, binner->outlines ? find_outlines(batch, triangle, area < 0) : 0,
			         a->screen.at, b->screen.at, c->screen.at, area);
		}
	}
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
}

void bin_faces(const struct renderer *renderer, struct batch *batch, struct scratch scratch)
{
	struct binner binner = {
		.renderer = renderer,
		.batch = batch,
		.reach = renderer->reach,
		.outlines = renderer->params.antialias,
		.items = scratch_take(&scratch, (FACE_MASK + 2) * sizeof(struct bin_item)),
	};
	batch->pieces.count = 0;
	choose_passes(batch);
	if (batch->pose->visible && batch->pose->shading != SHADING_NO_FACES)
		add_triangles(&binner);
	bins_fill(&batch->bins, binner.items, binner.count);
}
