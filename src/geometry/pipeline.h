#pragma once

/*
 * What the renderer's stages share. `prepare` poses each instance, projects its vertices and bins
 * its triangles and strokes by band. `draw` then works block by block: it finds the nearest
 * triangle at each pixel, shades only those in long rows, lays what is translucent over them,
 * smooths outlines, and adds strokes.
 */

#include "geometry/bins.h"
#include "geometry/clip.h"
#include "geometry/ground.h"
#include "geometry/kernels/fill.h"

/* How a surface gets its light. */
enum shading {
	SHADING_NO_FACES,
	SHADING_BLANK, /* faces only hide what lies behind them */
	SHADING_UNLIT,
	SHADING_FACE,
	SHADING_VERTEX,
	SHADING_PIXEL,
	SHADING_MIRROR,
	SHADING_PBR,
};

/* Like a plane's bit, this drops the faces whose corners all have it. Such a vertex is no point. */
#define OUTCODE_LEFT_OUT (1u << CLIP_PLANE_COUNT)

/* An instance in this frame. */
struct pose {
	const struct instance *instance;
	vec3s centre; /* with `radius`, a sphere round the mesh in its own space */
	float radius;
	/* Each is kept by itself, so that a pass over the vertices reads no more than it needs. */
	float *positions; /* in three rows, `stride` apart */
	ptrdiff_t stride;
	struct screen_vertex *vertices; /* only those whose outcode is 0 */
	quad *lights;                   /* with SHADING_VERTEX; see fit_job */
	uint8_t *outcodes;
	uint8_t *facings; /* of its triangles */

	bool visible;
	bool needs_clipping;
	bool mirrored;
	bool seen_from_outside; /* so that its closed surfaces hide their backs */
	bool hides_backs;       /* its front faces hide all its back faces */
	enum shading shading;
	struct stroke_style stroke;
	mat4s to_view;
	/* To where it is lit: the environment's space if its shading is physical, else the camera's. */
	mat4s to_light, normals_to_light;
	float nearest, farthest; /* the sphere's distances */
};

/* Part of a triangle that was clipped or split. */
struct piece {
	uint32_t triangle;
	struct screen_vertex corners[3];
	float weights[3][3]; /* of each corner: its share of each of the triangle's */
};

static inline int entry_slab(uint32_t value)
{
	return (int)(value >> (32 - SLAB_BITS));
}

/* In its band, the face is nowhere nearer than this. */
static inline int32_t entry_nearest_depth(uint32_t value)
{
	int nearness = (int)(value >> ENTRY_NEARNESS_SHIFT);
	return nearness == MOST_NEARNESS ? INT32_MAX
	                                 : (int32_t)DEPTH_FARTHEST + ((nearness + 1) << NEARNESS_SHIFT);
}

static inline uint32_t entry_outlines(uint32_t value)
{
	return value >> ENTRY_OUTLINE_SHIFT & 7;
}

/* Triangles of one part of one instance, which one worker prepares. */
struct batch {
	const struct pose *pose;
	const struct material *material;
	const struct mesh_triangle *triangles;
	uint32_t triangle_count;
	uint32_t look;            /* one more than the index of its part's first batch */
	uint32_t name;            /* of its first face */
	uint32_t shell_triangles; /* how many of them have EDGE_SHELL */

	/* In this frame. */
	bool culls_back, culls_shells, translucent;
	int cutoff; /* the least alpha that is not a hole */
	ARRAY_OF(struct piece) pieces;
	struct bins bins; /* each from the nearest slab to the farthest */
};

/* Vertices of one instance, which one worker projects. */
struct vertex_batch {
	const struct pose *pose;
	uint32_t first, count;
};

struct stroke_end {
	float x, y; /* in pixels */
	float depth;
	float clarity; /* what depth cueing leaves of it, from 0 to 1 */
	uint32_t color;
};

/* A line, or a point if its ends are the same. */
struct stroke {
	struct stroke_end ends[2];
	const struct stroke_style *style;
};

struct strokes {
	ARRAY_OF(struct stroke) all;
	ARRAY_OF(struct bin_item) sorted;
	struct bins bins;
};

struct renderer {
	struct size canvas, full_canvas;
	size_t pose_count;
	struct pose *poses;
	ARRAY_OF(struct vertex_batch) vertex_batches;
	ARRAY_OF(struct batch) batches;

	struct render_params params;
	struct lens lens;
	struct light_rig rig;
	mat4s to_environment;    /* from the camera's space */
	float nearest, farthest; /* the distances between which depth cueing fades */
	struct rect reach;       /* the viewport, and the margin that drawing it needs */
	uint32_t background;     /* a colour or an index */
	struct ground ground;
	struct strokes strokes;
};

static inline struct clip_point pose_project(const struct renderer *renderer,
                                             const struct pose *pose, uint32_t vertex)
{
	vec3s position = vector_of(pose->instance->mesh->vertices[vertex].position);
	return lens_project(&renderer->lens, transform_point(&pose->to_view, position));
}

/* From 0 for the scene's nearest things to 1 for its farthest. */
static inline float renderer_depth_share(const struct renderer *renderer, float distance)
{
	return clamp_float((distance - renderer->nearest) / (renderer->farthest - renderer->nearest), 0,
	                   1);
}

/* `color`, times that of the ramp at a depth on the screen. */
static inline uint32_t renderer_depth_color(const struct renderer *renderer,
                                            const struct ramp *ramp, uint32_t color, float depth)
{
	float share = renderer_depth_share(renderer, lens_distance(&renderer->lens, depth));
	return color_product(color, ramp_at(ramp, share));
}

/* From 1 for the nearest things down to what the instance's depth cue leaves of the farthest. */
static inline float pose_clarity(const struct renderer *renderer, const struct pose *pose,
                                 float distance)
{
	return 1 - pose->instance->depth_cue * renderer_depth_share(renderer, distance);
}

/* The tolerance to which faces are split. */
static inline float params_split_pixels(const struct render_params *params)
{
	return params->mapper.mapping == MAPPING_TRIANGLES ? params->mapper.tolerance_pixels : INFINITY;
}

static inline const struct batch *batch_named(const struct renderer *renderer, uint32_t name)
{
	return &renderer->batches.items[name >> FACE_BITS];
}

/* Of an id that is not the background's: one of the batches that have its look. */
static inline const struct batch *batch_of_id(const struct renderer *renderer, uint32_t id)
{
	return &renderer->batches.items[(id >> ID_LOOK_SHIFT) - 1];
}

static inline uint8_t *batch_facings(const struct batch *batch)
{
	return batch->pose->facings + (batch->triangles - batch->pose->instance->mesh->triangles);
}

static inline const struct piece *batch_piece(const struct batch *batch, uint32_t face)
{
	return face < BATCH_TRIANGLES ? NULL : &batch->pieces.items[face - BATCH_TRIANGLES];
}

static inline void batch_corners(const struct batch *batch, uint32_t face,
                                 const struct screen_vertex *corners[3])
{
	const struct piece *piece = batch_piece(batch, face);
	for (int k = 0; k < 3; k++)
		corners[k] =
			piece ? &piece->corners[k] : &batch->pose->vertices[batch->triangles[face].corners[k]];
}

static inline bool material_is_mapped(const struct material *material)
{
	return material->texture || material->slopes;
}

static inline bool material_shows_inside(const struct material *material)
{
	return material->alpha == TEXELS_CUTOUT || material->transparency > 0 ||
	       material->pbr.flags & MATERIAL_BLENDED || material->pbr.cutoff > 0;
}

/* From the camera's space. A mirror floor's reflections are lit from below. */
static inline mat4s pose_view_to_light(const struct renderer *renderer, const struct pose *pose)
{
	mat4s turn = pose->shading == SHADING_PBR ? renderer->to_environment : glms_mat4_identity();
	for (int k = 0; pose->shading == SHADING_PBR && pose->instance->is_reflection && k < 3; k++)
		turn.col[k].y = -turn.col[k].y;
	turn.col[3] = (vec4s){{0, 0, 0, 1}};
	return turn;
}

static inline bool pose_culls_back(const struct pose *pose)
{
	return pose->instance->cull == CULL_AUTO ? pose->hides_backs
	                                         : pose->instance->cull == CULL_BACK;
}

static inline float pose_opacity(const struct pose *pose)
{
	return pose->instance->opacity > 0 ? pose->instance->opacity : 1;
}

/* The stages of `prepare`. */
void project_vertices(const struct renderer *renderer, const struct vertex_batch *batch);
void find_batch_facings(const struct batch *batch);
void bin_faces(const struct renderer *renderer, struct batch *batch, struct scratch scratch);
void bin_strokes(struct renderer *renderer, struct scratch scratch);
void strokes_finish(struct strokes *strokes);
