/* Lists the frame's points and lines, and bins them from the farthest to the nearest. */

#include <string.h>

#include "geometry/pipeline.h"
#include "pixel/color.h"

/* Strokes are sorted into this many steps of the scene's depth. */
#define SORT_STEPS 65536
/* A texture colours a vertex as if it were blurred to about this many levels from its last. */
#define TEXTURE_LEVELS_KEPT 7
/* Past this many strokes, `mapping = triangles` shows the remaining triangles uncut. */
#define MAX_CUT_STROKES (1 << 19)

struct lister {
	struct renderer *renderer;
	const struct pose *pose;
	const struct material *material;
	uint32_t colors[3]; /* of the corners of what is being clipped */
};

static uint32_t vertex_color(const struct lister *lister, uint32_t index)
{
	const struct material *material = lister->material;
	const struct mesh_vertex *vertex = &lister->pose->instance->mesh->vertices[index];
	uint32_t color =
		material->vertex_colors ? color_product(material->color, vertex->color) : material->color;
	if (!material->texture)
		return color;
	uint32_t texel;
	uint32_t position = texture_position((uint32_t)(int64_t)(vertex->uv[0] * 65536),
	                                     (uint32_t)(int64_t)(vertex->uv[1] * -65536));
	uint8_t lod = max_int(material->texture->level_count - TEXTURE_LEVELS_KEPT - 1, 0) * LOD_ONE;
	texture_sample(material->texture, FILTER_MIPMAP, &texel, &position, &lod, 1);
	return material_textured(material, texel, color);
}

static struct stroke_end end_at(const struct lister *lister, const struct clip_corner *corner)
{
	const struct renderer *renderer = lister->renderer;
	struct screen_vertex screen = lens_screen(&renderer->lens, corner->point);
	float early = corner->weights[0] + corner->weights[1];
	uint32_t color = color_mix(lister->colors[0], lister->colors[1],
	                           (int)(256 * clamp_float(corner->weights[1] / early, 0, 1)));
	return (struct stroke_end){
		(float)screen.at.x / SUBPIXELS,
		(float)screen.at.y / SUBPIXELS,
		screen.depth,
		pose_clarity(renderer, lister->pose, corner->point.distance),
		color_mix(color, lister->colors[2], (int)(256 * clamp_float(corner->weights[2], 0, 1))),
	};
}

static struct rect stroke_reach(const struct renderer *renderer, const struct stroke *stroke)
{
	const struct stroke_end *a = &stroke->ends[0], *b = &stroke->ends[1];
	float margin = max_float(stroke->style->width_pixels, 1) / 2 + 0.5f;
	int left = (int)(min_float(a->x, b->x) - margin), top = (int)(min_float(a->y, b->y) - margin);
	int right = (int)(max_float(a->x, b->x) + margin + 1);
	int bottom = (int)(max_float(a->y, b->y) + margin + 1);
	return rect_intersection((struct rect){left, top, right - left, bottom - top}, renderer->reach);
}

/* If memory runs out, the stroke is left out. */
static void add_stroke(struct lister *lister, const struct clip_corner *from,
                       const struct clip_corner *to)
{
	struct strokes *strokes = &lister->renderer->strokes;
	struct stroke stroke = {{end_at(lister, from), end_at(lister, to)}, &lister->pose->stroke};
	if (!rect_empty(stroke_reach(lister->renderer, &stroke)))
		(void)ARRAY_APPEND(strokes->all, stroke);
}

static void add_line(struct lister *lister, uint32_t from, uint32_t to)
{
	struct clip_corner ends[] = {{pose_project(lister->renderer, lister->pose, from), {1, 0}},
	                             {pose_project(lister->renderer, lister->pose, to), {0, 1}}};
	if (!clip_line(&lister->renderer->lens, ends))
		return;
	lister->colors[0] = vertex_color(lister, from);
	lister->colors[1] = to == from ? lister->colors[0] : vertex_color(lister, to);
	add_stroke(lister, &ends[0], &ends[1]);
}

static bool shows_front(const struct lister *lister, const struct mesh_triangle *triangle)
{
	struct clip_point points[3];
	for (int k = 0; k < 3; k++)
		points[k] = pose_project(lister->renderer, lister->pose, triangle->corners[k]);
	return faces_viewer(points) != lister->pose->mirrored;
}

static void add_edges(struct lister *lister, const struct mesh_triangle *triangle)
{
	const struct mesh_triangle *all = lister->pose->instance->mesh->triangles;
	const uint32_t *corners = triangle->corners;
	bool shown = !pose_culls_back(lister->pose) || shows_front(lister, triangle);
	for (int k = 0; k < 3; k++) {
		uint32_t edge = triangle->edges[k], from = corners[k], to = corners[(k + 1) % 3];
		if (edge & EDGE_WIRE &&
		    (shown || (!(edge & EDGE_OPEN) && shows_front(lister, &all[edge & EDGE_NEIGHBOUR]))))
			add_line(lister, from, to);
	}
}

static void add_piece_edges(void *context, const struct clip_corner corners[3])
{
	for (int k = 0; k < 3; k++)
		add_stroke(context, &corners[k], &corners[(k + 1) % 3]);
}

/* Shows how `mapping = triangles` cuts the triangle up. */
static void add_pieces(struct lister *lister, const struct mesh_triangle *triangle)
{
	const struct renderer *renderer = lister->renderer;
	if (renderer->strokes.all.count >= MAX_CUT_STROKES) {
		add_edges(lister, triangle);
		return;
	}
	struct clip_point points[3];
	for (int k = 0; k < 3; k++) {
		points[k] = pose_project(renderer, lister->pose, triangle->corners[k]);
		lister->colors[k] = vertex_color(lister, triangle->corners[k]);
	}
	if (!pose_culls_back(lister->pose) || faces_viewer(points) != lister->pose->mirrored)
		clip_triangle(&renderer->lens, points, params_split_pixels(&renderer->params),
		              add_piece_edges, lister);
}

/* Each vertex once, in the material of the first face that has it. It marks the outcodes. */
static void add_corners(struct lister *lister, const struct mesh_triangle *triangle)
{
	for (int k = 0; k < 3; k++) {
		uint32_t vertex = triangle->corners[k];
		uint8_t *outcode = &lister->pose->outcodes[vertex];
		if (!(*outcode & OUTCODE_LEFT_OUT))
			add_line(lister, vertex, vertex);
		*outcode |= OUTCODE_LEFT_OUT;
	}
}

static void add_batch(struct renderer *renderer, const struct batch *batch)
{
	struct lister lister = {renderer, batch->pose, batch->material};
	void (*add)(struct lister *, const struct mesh_triangle *) = add_edges;
	if (batch->pose->instance->style == STYLE_POINTS)
		add = add_corners;
	else if (renderer->params.mapper.mapping == MAPPING_TRIANGLES)
		add = add_pieces;
	for (uint32_t i = 0; i < batch->triangle_count; i++)
		add(&lister, &batch->triangles[i]);
}

/* Loose lines show in every style, as does a mesh of points alone. */
static void add_loose(struct renderer *renderer, const struct pose *pose)
{
	const struct mesh *mesh = pose->instance->mesh;
	struct material material = pose->instance->materials[0];
	if (mesh->header.triangle_count > 0 && material.vertex_colors)
		material = (struct material){.color = COLOR_WHITE, .vertex_colors = true};
	struct lister lister = {renderer, pose, &material};
	if (mesh->header.triangle_count == 0 &&
	    (mesh->header.line_count == 0 || pose->instance->style == STYLE_POINTS)) {
		for (uint32_t i = 0; i < mesh->header.vertex_count; i++)
			add_line(&lister, i, i);
		return;
	}
	for (uint32_t i = 0; i < mesh->header.line_count; i++)
		add_line(&lister, mesh->lines[i].ends[0], mesh->lines[i].ends[1]);
}

static int sort_step(const struct stroke *stroke)
{
	float depth = (stroke->ends[0].depth + stroke->ends[1].depth) / 2;
	return (int)clamp_float((depth - DEPTH_FARTHEST) * (SORT_STEPS / DEPTH_RANGE), 0,
	                        SORT_STEPS - 1);
}

/* A counting sort. Returns how many items it made. */
static size_t sort_strokes(struct renderer *renderer, struct scratch scratch)
{
	struct strokes *strokes = &renderer->strokes;
	size_t count = strokes->all.count;
	if (count == 0 || !ARRAY_RESERVE(strokes->sorted, count))
		return 0;
	size_t bytes = (SORT_STEPS + 1) * sizeof(uint32_t);
	uint32_t *next = memset(scratch_take(&scratch, bytes), 0, bytes);
	for (size_t i = 0; i < count; i++)
		next[sort_step(&strokes->all.items[i]) + 1]++;
	for (int step = 0; step < SORT_STEPS; step++)
		next[step + 1] += next[step];
	for (size_t i = 0; i < count; i++) {
		const struct stroke *stroke = &strokes->all.items[i];
		strokes->sorted.items[next[sort_step(stroke)]++] =
			bin_item_for(i, stroke_reach(renderer, stroke));
	}
	return count;
}

void bin_strokes(struct renderer *renderer, struct scratch scratch)
{
	struct strokes *strokes = &renderer->strokes;
	strokes->all.count = 0;
	for (size_t i = 0; i < renderer->batches.count; i++) {
		const struct batch *batch = &renderer->batches.items[i];
		if (batch->pose->visible && batch->pose->shading <= SHADING_BLANK)
			add_batch(renderer, batch);
	}
	for (size_t i = 0; i < renderer->pose_count; i++)
		if (renderer->poses[i].visible)
			add_loose(renderer, &renderer->poses[i]);
	size_t count = sort_strokes(renderer, scratch);
	bins_fill(&strokes->bins, strokes->sorted.items, count);
}

void strokes_finish(struct strokes *strokes)
{
	bins_finish(&strokes->bins);
	free(strokes->sorted.items);
	free(strokes->all.items);
}
