#include "geometry/renderer.h"

#include "geometry/lighting/studio.h"
#include "geometry/pipeline.h"

#define BATCH_VERTICES 4096

static bool add_batches(struct renderer *renderer, const struct pose *pose, struct error *error)
{
	const struct mesh *mesh = pose->instance->mesh;
	for (uint32_t first = 0; first < mesh->header.vertex_count; first += BATCH_VERTICES) {
		struct vertex_batch batch = {pose, first,
		                             min_int(BATCH_VERTICES, mesh->header.vertex_count - first)};
		if (!ARRAY_APPEND(renderer->vertex_batches, batch))
			return error_no_memory(error);
	}
	const struct mesh_triangle *next = mesh->triangles;
	for (uint32_t part = 0; part < mesh->header.part_count; part++) {
		uint32_t look = renderer->batches.count + 1;
		for (int left = mesh->parts[part].triangle_count; left > 0; left -= BATCH_TRIANGLES) {
			struct batch batch = {pose, &pose->instance->materials[part],
			                      next, min_int(left, BATCH_TRIANGLES),
			                      look, (uint32_t)renderer->batches.count << FACE_BITS};
			if (renderer->batches.count == MAX_BATCHES)
				return error_set(error, "the scene has more than %u parts of up to %d triangles",
				                 MAX_BATCHES, BATCH_TRIANGLES);
			for (uint32_t i = 0; i < batch.triangle_count; i++)
				batch.shell_triangles += (next[i].edges[0] & EDGE_SHELL) != 0;
			if (!ARRAY_APPEND(renderer->batches, batch))
				return error_no_memory(error);
			next += batch.triangle_count;
		}
	}
	return true;
}

/* Takes the positions from the mesh, and measures them. */
static void read_positions(struct pose *pose)
{
	const struct mesh *mesh = pose->instance->mesh;
	float most = 0;
	for (uint32_t i = 0; i < mesh->header.vertex_count; i++) {
		most = max_float(most,
		                 glms_vec3_distance2(vector_of(mesh->vertices[i].position), pose->centre));
		for (int axis = 0; axis < 3; axis++)
			pose->positions[axis * pose->stride + i] = mesh->vertices[i].position[axis];
	}
	pose->radius = sqrtf(most);
}

static bool pose_init(struct pose *pose, const struct instance *instance, struct error *error)
{
	const struct mesh *mesh = instance->mesh;
	pose->instance = instance;
	pose->centre = mesh_middle(mesh);
	pose->stride = (ptrdiff_t)mesh->header.vertex_count + FILL_SLACK;
	pose->positions = allocate(pose->stride, 3 * sizeof(*pose->positions), error);
	pose->lights = allocate(mesh->header.vertex_count, sizeof(*pose->lights), error);
	pose->vertices = allocate(mesh->header.vertex_count, sizeof(*pose->vertices), error);
	pose->outcodes = allocate(mesh->header.vertex_count, sizeof(*pose->outcodes), error);
	pose->facings = allocate(mesh->header.triangle_count + 1, sizeof(*pose->facings), error);
	if (!pose->positions || !pose->lights || !pose->vertices || !pose->outcodes || !pose->facings)
		return false;
	read_positions(pose);
	return true;
}

struct renderer *renderer_create(const struct instance *instances, size_t count, struct size canvas,
                                 struct error *error)
{
	struct renderer *renderer = allocate(1, sizeof(*renderer), error);
	if (!renderer)
		return NULL;
	renderer->canvas = renderer->full_canvas = canvas;
	renderer->poses = allocate(count + 1, sizeof(*renderer->poses), error);
	bool ok = renderer->poses;
	for (size_t i = 0; ok && i < count; i++) {
		struct pose *pose = &renderer->poses[renderer->pose_count++];
		ok = pose_init(pose, &instances[i], error) && add_batches(renderer, pose, error);
	}
	if (!ok) {
		renderer_destroy(renderer);
		return NULL;
	}
	return renderer;
}

void renderer_destroy(struct renderer *renderer)
{
	if (!renderer)
		return;
	strokes_finish(&renderer->strokes);
	for (size_t i = 0; i < renderer->batches.count; i++) {
		bins_finish(&renderer->batches.items[i].bins);
		free(renderer->batches.items[i].pieces.items);
	}
	free(renderer->batches.items);
	free(renderer->vertex_batches.items);
	for (size_t i = 0; i < renderer->pose_count; i++) {
		free(renderer->poses[i].facings);
		free(renderer->poses[i].outcodes);
		free(renderer->poses[i].vertices);
		free(renderer->poses[i].lights);
		free(renderer->poses[i].positions);
	}
	free(renderer->poses);
	free(renderer);
}

void renderer_shrink(struct renderer *renderer, struct size canvas)
{
	renderer->canvas = canvas;
}

static bool any_material(const struct instance *instance, bool (*test)(const struct material *))
{
	for (uint32_t part = 0; part < instance->mesh->header.part_count; part++)
		if (test(&instance->materials[part]))
			return true;
	return false;
}

static bool is_bumpy(const struct material *material)
{
	return material->slopes;
}

static enum shading shading_for(const struct instance *instance, const struct render_params *params)
{
	switch (instance->style) {
	case STYLE_POINTS:
	case STYLE_WIRE:
		return SHADING_NO_FACES;
	case STYLE_HIDDEN_LINE:
		return SHADING_BLANK;
	case STYLE_CHROME:
		return instance->materials->sphere_map ? SHADING_MIRROR : SHADING_PBR;
	default:
		if (params->lamps == LAMPS_NONE)
			return SHADING_UNLIT;
		/* Light tables and the classic mappers belong to the classic styles. */
		if (instance->style == STYLE_PBR && !params->palette &&
		    params->mapper.mapping == MAPPING_EXACT)
			return SHADING_PBR;
		if (instance->style == STYLE_PHONG || instance->style == STYLE_PBR ||
		    any_material(instance, is_bumpy))
			return SHADING_PIXEL;
		return instance->style == STYLE_FLAT ? SHADING_FACE : SHADING_VERTEX;
	}
}

static void place(struct pose *pose, const mat4s *view, const struct renderer *renderer)
{
	if (pose->instance->deforms)
		read_positions(pose);
	pose->to_view = glms_mat4_mul(*view, pose->instance->placement);
	pose->mirrored = transform_mirrors(&pose->to_view);
	pose->shading = shading_for(pose->instance, &renderer->params);
	pose->to_light = glms_mat4_mul(pose_view_to_light(renderer, pose), pose->to_view);
	pose->normals_to_light = transform_for_normals(&pose->to_light);
	float distance = -transform_point(&pose->to_view, pose->centre).z;
	float radius = pose->radius * transform_stretch(&pose->to_view);
	pose->nearest = distance - radius;
	pose->farthest = distance + radius;
	pose->visible = !pose->instance->hidden && pose->farthest > 0 && isfinite(pose->farthest);
}

/* By the box round its bounding sphere. */
static void cull_whole(const struct lens *lens, struct pose *pose, enum visibility visibility)
{
	vec3s centre = transform_point(&pose->to_view, pose->centre);
	float radius = (pose->farthest - pose->nearest) / 2;
	uint32_t off_canvas = UINT32_MAX, past_guard = 0;
	for (int bits = 0; bits < 8; bits++) {
		vec3s corner = centre;
		for (int axis = 0; axis < 3; axis++)
			corner.raw[axis] += bits >> axis & 1 ? radius : -radius;
		struct clip_point point = lens_project(lens, corner);
		off_canvas &= lens_outcode(lens, point, pose->stroke.width_pixels + 2);
		past_guard |= lens_outcode(lens, point, GUARD_PIXELS);
	}
	/* The fan tears space apart, so the box says nothing of what is in it. */
	bool torn = lens->projection == PROJECTION_FAN;
	pose->visible &= torn || !off_canvas;
	pose->needs_clipping = torn || past_guard || pose->instance->is_reflection;

	const struct instance *instance = pose->instance;
	pose->seen_from_outside =
		!torn && pose->shading != SHADING_NO_FACES && pose->nearest >= lens->near;
	pose->hides_backs = instance->mesh->header.flags & MESH_CLOSED && pose->seen_from_outside &&
	                    !any_material(instance, material_shows_inside);
	/* In the painter's order a detail follows all of its object, which could not hide it. */
	pose->hides_backs |= instance->is_detail && visibility == VISIBILITY_SORT;
}

static void set_up_frame(struct renderer *renderer)
{
	const struct render_params *params = &renderer->params;
	mat4s view = camera_view(&params->camera);
	renderer->to_environment = glms_mat4_mul(
		rotation_matrix((vec3s){{0, -params->environment_degrees}}), params->camera.placement);
	float nearest = INFINITY, farthest = 0;
	for (size_t i = 0; i < renderer->pose_count; i++) {
		struct pose *pose = &renderer->poses[i];
		place(pose, &view, renderer);
		pose->stroke = pose->instance->stroke;
		pose->stroke.depth_colors = pose->instance->depth_colors;
		pose->stroke.width_pixels *= (float)renderer->canvas.height / renderer->full_canvas.height;
		if (pose->visible) {
			nearest = min_float(nearest, pose->nearest);
			farthest = max_float(farthest, pose->farthest);
		}
	}
	struct lens *lens = &renderer->lens;
	*lens = lens_for(&params->camera, renderer->canvas, nearest, farthest);
	renderer->nearest = max_float(nearest, lens->near);
	renderer->farthest = min_float(farthest, lens->far);
	for (size_t i = 0; i < renderer->pose_count; i++) {
		renderer->poses[i].visible &= lens->near < lens->far;
		cull_whole(lens, &renderer->poses[i], params->visibility);
	}
	renderer->ground = ground_for(params, lens, &view, renderer->canvas);
	renderer->rig = params->lamps == LAMPS_ONE
	                    ? single_lamp_rig(transform_direction(&view, params->toward_lamp))
	                    : studio_rig();
}

static void project_job(void *context, int index, struct scratch scratch UNUSED)
{
	struct renderer *renderer = context;
	project_vertices(renderer, &renderer->vertex_batches.items[index]);
}

static void facing_job(void *context, int index, struct scratch scratch UNUSED)
{
	struct renderer *renderer = context;
	find_batch_facings(&renderer->batches.items[index]);
}

static void bin_job(void *context, int index, struct scratch scratch)
{
	struct renderer *renderer = context;
	if (index == 0)
		bin_strokes(renderer, scratch);
	else
		bin_faces(renderer, &renderer->batches.items[index - 1], scratch);
}

struct rect renderer_prepare(struct renderer *renderer, const struct render_params *params,
                             struct rect viewport, struct pool *pool)
{
	/* Smoothing looks one pixel further, whose level of detail depends on its whole group. */
	const int margin = 1 + LOD_GROUP;
	renderer->params = *params;
	renderer->reach =
		rect_intersection((struct rect){viewport.x - margin, viewport.y - margin,
	                                    viewport.width + 2 * margin, viewport.height + 2 * margin},
	                      rect_of_size(renderer->canvas));
	renderer->background =
		params->palette ? palette_nearest(params->palette, params->background) : params->background;
	set_up_frame(renderer);
	pool_run(pool, (int)renderer->vertex_batches.count, project_job, renderer);
	pool_run(pool, (int)renderer->batches.count, facing_job, renderer);
	pool_run(pool, (int)renderer->batches.count + 1, bin_job, renderer);

	struct rect bounds = rect_union(renderer->strokes.bins.bounds, renderer->ground.shadow_bounds);
	for (size_t i = 0; i < renderer->batches.count; i++)
		bounds = rect_union(bounds, renderer->batches.items[i].bins.bounds);
	return rect_intersection(bounds, viewport);
}
