/* Puts vertices on the screen, and finds which way each triangle then faces. */

#include "geometry/lit_points.h"

/* Vertices belong to no part, so they are all as glossy as the first. */
static void light_vertices(const struct renderer *renderer, const struct pose *pose, uint32_t first,
                           int count)
{
	struct lit_points points;
	const struct mesh_vertex *in = pose->instance->mesh->vertices + first;
	const float *x = pose->positions + first, *y = x + pose->stride, *z = y + pose->stride;
	const struct lens lens = renderer->lens;
	const mat4s to_view = pose->to_view, for_normals = pose->normals_to_light;
	float normals[3][LIT_POINTS_MAX];
	for (int i = 0; i < count; i++)
		for (int axis = 0; axis < 3; axis++)
			normals[axis][i] = in[i].normal[axis];
	for (int i = 0; i < count; i++)
		lit_points_set(&points, i, &lens, transform_point(&to_view, (vec3s){{x[i], y[i], z[i]}}),
		               transform_direction(&for_normals,
		                                   (vec3s){{normals[0][i], normals[1][i], normals[2][i]}}));

	quad *out = pose->lights + first;
	lit_points_light(&points, &renderer->rig, pose->instance->materials, count);
	for (int i = 0; i < count; i++)
		out[i] = (quad){points.diffuse[i], points.gloss[i]};
	if (pose_culls_back(pose))
		return;
	for (int axis = 0; axis < 3; axis++)
		for (int i = 0; i < count; i++)
			points.normal[axis][i] = -points.normal[axis][i];
	lit_points_light(&points, &renderer->rig, pose->instance->materials, count);
	for (int i = 0; i < count; i++) {
		out[i][2] = points.diffuse[i];
		out[i][3] = points.gloss[i];
	}
}

/* The way for any projection, and for vertices that may lie anywhere. */
static void project_with_outcodes(const struct renderer *renderer, const struct pose *pose,
                                  uint32_t first, int count)
{
	const struct lens lens = renderer->lens;
	const mat4s to_view = pose->to_view;
	const struct mesh_vertex *in = pose->instance->mesh->vertices + first;
	struct screen_vertex *restrict out = pose->vertices + first;
	const float faded_below = renderer->params.mirror.height - renderer->params.mirror.depth;
	for (int i = 0; i < count; i++) {
		vec3s position = transform_point(&to_view, vector_of(in[i].position));
		struct clip_point point = lens_project(&lens, position);
		out[i] = lens_screen(&lens, point);
		pose->outcodes[first + i] = lens_outcode(&lens, point, GUARD_PIXELS);
		if (pose->instance->is_reflection &&
		    transform_point(&pose->instance->placement, vector_of(in[i].position)).y < faded_below)
			pose->outcodes[first + i] |= OUTCODE_LEFT_OUT;
	}
}

/* All projections but the fan are linear, so the points of a matrix's columns describe them. */
static void project_unclipped(const struct lens *lens, const struct pose *pose, uint32_t first,
                              int count)
{
	struct projection_job job = {
		.depth_per_q = lens->depth_per_q,
		.centre = {lens->centre_x * SUBPIXELS, lens->centre_y * SUBPIXELS}};
	struct lens for_directions = *lens;
	for_directions.focus = 0;
	for (int k = 0; k < 4; k++) {
		struct clip_point point =
			lens_project(k < 3 ? &for_directions : lens, glms_vec3(pose->to_view.col[k]));
		job.subpixels[0][k] = point.x * SUBPIXELS;
		job.subpixels[1][k] = point.y * SUBPIXELS;
		job.w[k] = k == 3 || lens->projection == PROJECTION_PERSPECTIVE ? point.w : 0;
		job.depth[k] = point.distance * lens->depth_per_distance + (k == 3 ? lens->depth_base : 0);
	}
	memset(pose->outcodes + first, 0, count);
	fill_kernels()->project(pose->vertices + first, pose->positions + first, pose->stride, &job,
	                        count);
}

void project_vertices(const struct renderer *renderer, const struct vertex_batch *batch)
{
	const struct pose *pose = batch->pose;
	if (!pose->visible)
		return;
	if (pose->needs_clipping)
		project_with_outcodes(renderer, pose, batch->first, (int)batch->count);
	else
		project_unclipped(&renderer->lens, pose, batch->first, (int)batch->count);
	for (uint32_t done = 0; pose->shading == SHADING_VERTEX && done < batch->count;
	     done += LIT_POINTS_MAX)
		light_vertices(renderer, pose, batch->first + done,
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
