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

static void project_some(const struct renderer *renderer, const struct pose *pose, uint32_t first,
                         int count)
{
	const struct lens lens = renderer->lens;
	const mat4s to_view = pose->to_view, normals_to_view = pose->normals_to_view;
	const struct mesh_vertex *in = pose->instance->mesh->vertices + first;
	struct projected_vertex *restrict out = pose->vertices + first;
	const float faded_below = renderer->params.mirror.height - renderer->params.mirror.depth;
	struct lit_points points;
	for (int i = 0; i < count; i++) {
		vec3s position = transform_point(&to_view, vector_of(in[i].position));
		vec3s normal = transform_direction(&normals_to_view, vector_of(in[i].normal));
		struct clip_point point = lens_project(&lens, position);
		out[i] = (struct projected_vertex){
			lens_screen(&lens, point),
			{normal.x, normal.y, normal.z},
		};
		pose->outcodes[first + i] =
			pose->needs_clipping ? lens_outcode(&lens, point, GUARD_PIXELS) : 0;
		if (pose->instance->is_reflection &&
		    transform_point(&pose->instance->placement, vector_of(in[i].position)).y < faded_below)
			pose->outcodes[first + i] |= OUTCODE_FADED;
		if (pose->shading == SHADING_VERTEX)
			lit_points_set(&points, i, &lens, position, normal);
	}
	if (pose->shading == SHADING_VERTEX)
		light_vertices(renderer, pose, &points, out, count);
}

void project_vertices(const struct renderer *renderer, const struct vertex_batch *batch)
{
	for (uint32_t done = 0; batch->pose->visible && done < batch->count; done += LIT_POINTS_MAX)
		project_some(renderer, batch->pose, batch->first + done,
		             min_int(LIT_POINTS_MAX, batch->count - done));
}
