/* Puts vertices on the screen, and finds which way each triangle then faces. */

#include "geometry/lit_points.h"

/* Like a plane's bit, it drops the faces whose corners all have it. */
#define OUTCODE_FADED (1u << CLIP_PLANE_COUNT)

/* Vertices belong to no part, so they are all as glossy as the first. */
static void light_vertices(const struct renderer *renderer, const struct pose *pose,
                           struct lit_points *points, struct projected_vertex *out, int count)
{
	lit_points_light(points, &renderer->rig, pose->instance->materials, count);
	for (int i = 0; i < count; i++)
		out[i].shade = (quad){points->diffuse[i], points->gloss[i]};
	if (pose_culls_back(pose))
		return;
	for (int axis = 0; axis < 3; axis++)
		for (int i = 0; i < count; i++)
			points->normal[axis][i] = -points->normal[axis][i];
	lit_points_light(points, &renderer->rig, pose->instance->materials, count);
	for (int i = 0; i < count; i++) {
		out[i].shade[2] = points->diffuse[i];
		out[i].shade[3] = points->gloss[i];
	}
}

/* The way for any projection, and for vertices that may lie anywhere. */
static void project_with_outcodes(const struct renderer *renderer, const struct pose *pose,
                                  uint32_t first, int count, struct lit_points *points)
{
	const struct lens lens = renderer->lens;
	const mat4s to_view = pose->to_view, normals_to_light = pose->normals_to_light;
	const struct mesh_vertex *in = pose->instance->mesh->vertices + first;
	struct projected_vertex *restrict out = pose->vertices + first;
	const float faded_below = renderer->params.mirror.height - renderer->params.mirror.depth;
	for (int i = 0; i < count; i++) {
		vec3s position = transform_point(&to_view, vector_of(in[i].position));
		vec3s normal = transform_direction(&normals_to_light, vector_of(in[i].normal));
		struct clip_point point = lens_project(&lens, position);
		out[i] = (struct projected_vertex){
			lens_screen(&lens, point),
			{normal.x, normal.y, normal.z},
		};
		pose->outcodes[first + i] = lens_outcode(&lens, point, GUARD_PIXELS);
		if (pose->instance->is_reflection &&
		    transform_point(&pose->instance->placement, vector_of(in[i].position)).y < faded_below)
			pose->outcodes[first + i] |= OUTCODE_FADED;
		if (pose->shading == SHADING_VERTEX)
			lit_points_set(points, i, &lens, position, normal);
	}
}

/* All projections but the fan are linear: the columns give a clip_point's four numbers. */
static struct quad_matrix clip_matrix(const struct lens *lens, const mat4s *to_view)
{
	struct lens for_directions = *lens;
	for_directions.focus = 0;
	struct quad_matrix matrix;
	for (int k = 0; k < 4; k++) {
		struct clip_point point =
			lens_project(k < 3 ? &for_directions : lens, glms_vec3(to_view->col[k]));
		bool has_w = k == 3 || lens->projection == PROJECTION_PERSPECTIVE;
		matrix.columns[k] = (quad){point.x, point.y, has_w ? point.w : 0, point.distance};
	}
	return matrix;
}

/* What lens_screen does, to the four members of a screen_vertex at once. */
static void project_unclipped(const struct lens *lens, const struct pose *pose, uint32_t first,
                              int count)
{
	/* Added to a number of subpixels, it rounds them into its own lowest bits. */
	const float whole = 0x1.8p23f;
	const quad per_point_q = {SUBPIXELS, SUBPIXELS}, per_q = {0, 0, 1, lens->depth_per_q};
	const quad per_point = {0, 0, 0, lens->depth_per_distance};
	const quad base = {whole, whole, 0, lens->depth_base};
	const quad centre = (quad){lens->centre_x, lens->centre_y} * SUBPIXELS;
	const quad reach = centre + (quad){GUARD_PIXELS, GUARD_PIXELS} * SUBPIXELS;
	const quad least = (quad){whole, whole, 1e-9f, DEPTH_FARTHEST / 2} - reach;
	const quad most = (quad){whole, whole, 1e9f, 1.5f * DEPTH_FARTHEST + DEPTH_RANGE} + reach;
	const quad_bits origin = (quad_bits)((quad){whole, whole} - centre);
	const struct quad_matrix to_clip = clip_matrix(lens, &pose->to_view);
	const struct quad_matrix for_normals = quad_matrix_of(&pose->normals_to_light);
	const struct mesh_vertex *in = pose->instance->mesh->vertices + first;
	struct projected_vertex *restrict out = pose->vertices + first;
	memset(pose->outcodes + first, 0, count);
	for (int i = 0; i < count; i++) {
		quad point = quad_turn(&to_clip, quad_load(in[i].position)) + to_clip.columns[3];
		quad screen = (point * per_point_q + per_q) / point[2] + point * per_point + base;
		/* Only the rounding of a model far from its own origin could put a vertex outside. */
		quad_bits inside = (screen >= least) & (screen <= most);
		quad_bits bits = (((quad_bits)screen & inside) | ((quad_bits)least & ~inside)) - origin;
		memcpy(&out[i].screen, &bits, sizeof(bits));
		out[i].shade = quad_turn(&for_normals, quad_load(in[i].normal));
	}
}

static void gather_lit_points(struct lit_points *restrict points, const struct lens *lens,
                              const struct projected_vertex *vertices, int count)
{
	float step = lens_eye_step(lens), x = lens->centre_x * step, y = lens->centre_y * step;
	for (int i = 0; i < count; i++) {
		for (int axis = 0; axis < 3; axis++)
			points->normal[axis][i] = vertices[i].shade[axis];
		points->to_eye[0][i] = (float)vertices[i].screen.at.x * (step / SUBPIXELS) - x;
		points->to_eye[1][i] = y - (float)vertices[i].screen.at.y * (step / SUBPIXELS);
	}
}

static void project_some(const struct renderer *renderer, const struct pose *pose, uint32_t first,
                         int count)
{
	struct lit_points points;
	if (pose->needs_clipping)
		project_with_outcodes(renderer, pose, first, count, &points);
	else
		project_unclipped(&renderer->lens, pose, first, count);
	if (pose->shading != SHADING_VERTEX)
		return;
	if (!pose->needs_clipping)
		gather_lit_points(&points, &renderer->lens, pose->vertices + first, count);
	light_vertices(renderer, pose, &points, pose->vertices + first, count);
}

void project_vertices(const struct renderer *renderer, const struct vertex_batch *batch)
{
	for (uint32_t done = 0; batch->pose->visible && done < batch->count; done += LIT_POINTS_MAX)
		project_some(renderer, batch->pose, batch->first + done,
		             min_int(LIT_POINTS_MAX, batch->count - done));
}

void find_batch_facings(const struct batch *batch)
{
	const struct pose *pose = batch->pose;
	if (!pose->visible || pose->shading == SHADING_NO_FACES)
		return;
	const struct mesh_triangle *triangles = batch->triangles;
	const uint32_t count = batch->triangle_count;
	uint8_t *restrict facings = batch_facings(batch);
	fill_kernels()->find_facings(facings, pose->vertices, triangles, (int)count);
	for (uint32_t i = 0; pose->needs_clipping && i < count; i++)
		for (int k = 0; k < 3; k++)
			facings[i] |= pose->outcodes[triangles[i].corners[k]] ? FACING_CLIPPED : 0;
}
