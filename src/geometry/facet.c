/* Has planes fitted to a block's facets, a look at a time. */

#include "geometry/facet.h"

#include <string.h>

#include "geometry/lit_points.h"

/* Faces whose corners are not simply their mesh's vertices get vertices of their own. */
struct made_faces {
	struct fit_faces faces;
	struct screen_vertex projected[FIT_FACES][3];
	quad lights[FIT_FACES][3];
	struct mesh_vertex vertices[FIT_FACES][3];
	struct lit_points points; /* one for each face, if faces are lit whole */
};

struct fitter {
	const struct block *block;
	const struct batch *batch; /* one that has the look */
	struct fit_job job;
	bool is_faceted, lacks_uv;
	struct fit_faces plain;
	struct made_faces made;
};

static void describe_classic(struct fitter *fitter, const struct render_params *params)
{
	const struct material *material = fitter->batch->material;
	const struct pose *pose = fitter->batch->pose;
	struct fit_job *job = &fitter->job;
	job->affine =
		params->mapper.mapping == MAPPING_AFFINE || params->mapper.mapping == MAPPING_TRIANGLES;
	job->has_maps = material_is_mapped(material);
	job->has_tangents = material->slopes;
	job->normal_map[0][0] = job->normal_map[1][1] = 1;
	if (material_filter(material, params->filter) == FILTER_MIPMAP)
		material_classic_texels(material, job->texels);
	fitter->is_faceted = pose->instance->style == STYLE_FLAT;
}

static void describe_physical(struct fitter *fitter)
{
	const struct pbr_material *material = &fitter->batch->material->pbr;
	const struct pbr_map *normals = &material->maps[MAP_NORMAL];
	struct fit_job *job = &fitter->job;
	job->physical = true;
	job->has_maps = pbr_main_texels(material, job->texels);
	job->has_tangents = normals->texture;
	job->tangents_follow_second_uv = normals->sampler.second_uv;
	for (int i = 0; i < 4; i++)
		job->normal_map[i / 2][i % 2] = normals->sampler.transform[i / 2][i % 2];
	job->has_second_uv = pbr_has_second_uv(material);
	fitter->is_faceted = material->flags & MATERIAL_FACETED;
}

static void begin_look(struct fitter *fitter, const struct block *block, const struct batch *batch)
{
	const struct pose *pose = batch->pose;
	const struct material *material = batch->material;
	fitter->block = block;
	fitter->batch = batch;
	fitter->plain.count = fitter->made.faces.count = 0;
	fitter->job = (struct fit_job){
		block->planes,
		block->bodies,
		pose->vertices,
		pose->shading == SHADING_VERTEX ? pose->lights : NULL,
		pose->instance->mesh->vertices,
		.mirrored = pose->mirrored,
		.has_normals = pose->shading >= SHADING_PIXEL,
		.body = material->solid           ? BODY_SOLID
	            : material->vertex_colors ? BODY_COLORS
	                                      : BODY_NONE,
		.centre = {pose->centre.x, pose->centre.y, pose->centre.z},
		.radius = pose->radius,
	};
	for (int i = 0; i < 9; i++) {
		fitter->job.to_light[i / 3][i % 3] =
			pose->to_light.raw[i / 3][i % 3] / (pose->farthest - pose->nearest);
		fitter->job.normals_to_light[i / 3][i % 3] = pose->normals_to_light.raw[i / 3][i % 3];
	}
	if (pose->shading == SHADING_PBR)
		describe_physical(fitter);
	else
		describe_classic(fitter, &block->renderer->params);
	fitter->lacks_uv = fitter->job.has_maps && !(pose->instance->mesh->header.flags & MESH_HAS_UV);
}

/* For a mesh without texture coordinates: each face takes the nearest side of the box round it. */
static void project_texture(struct mesh_vertex vertices[3], const struct pose *pose, vec3s normal)
{
	int axis = vector_main_axis(normal);
	float sign = normal.raw[axis] < 0 ? -1 : 1, scale = 0.75f / pose->radius;
	for (int k = 0; k < 3; k++) {
		vec3s at =
			glms_vec3_scale(glms_vec3_sub(vector_of(vertices[k].position), pose->centre), scale);
		vertices[k].uv[0] = 0.5f + (axis == 0 ? -sign * at.z : axis == 1 ? at.x : sign * at.x);
		vertices[k].uv[1] = 0.5f + (axis == 1 ? -sign * at.z : at.y);
	}
}

static struct mesh_vertex weighted_vertex(const struct mesh_vertex whole[3], const float weights[3])
{
	struct mesh_vertex sum = {0};
	quad color = quad_all(0.5f);
	for (int k = 0; k < 3; k++) {
		glm_vec3_muladds((float *)whole[k].position, weights[k], sum.position);
		glm_vec3_muladds((float *)whole[k].normal, weights[k], sum.normal);
		glm_vec2_muladds((float *)whole[k].uv, weights[k], sum.uv);
		glm_vec2_muladds((float *)whole[k].second_uv, weights[k], sum.second_uv);
		for (int channel = 0; channel < 4; channel++)
			color[channel] += weights[k] * color_channel(whole[k].color, channel);
	}
	for (int channel = 0; channel < 4; channel++)
		sum.color |= (uint32_t)clamp_float(color[channel], 0, 255) << 8 * channel;
	return sum;
}

static void cut_to_piece(struct mesh_vertex vertices[3], quad lights[3], const struct piece *piece)
{
	const struct mesh_vertex whole[] = {vertices[0], vertices[1], vertices[2]};
	const quad light[] = {lights[0], lights[1], lights[2]};
	for (int k = 0; k < 3; k++) {
		const float *weights = piece->weights[k];
		lights[k] = light[0] * weights[0] + light[1] * weights[1] + light[2] * weights[2];
		vertices[k] = weighted_vertex(whole, weights);
	}
}

static void make_face(struct fitter *fitter, const struct batch *batch, uint32_t face,
                      uint32_t facet)
{
	struct made_faces *made = &fitter->made;
	const struct pose *pose = batch->pose;
	const struct piece *piece = batch_piece(batch, face);
	const uint32_t *corners = batch->triangles[piece ? piece->triangle : face].corners;
	int index = made->faces.count++;
	struct mesh_vertex *vertices = made->vertices[index];
	made->faces.facets[index] = facet;
	for (int k = 0; k < 3; k++) {
		made->faces.corners[k][index] = 3 * index + k;
		made->projected[index][k] = piece ? piece->corners[k] : pose->vertices[corners[k]];
		made->lights[index][k] = fitter->job.lights ? fitter->job.lights[corners[k]] : quad_all(0);
		vertices[k] = pose->instance->mesh->vertices[corners[k]];
	}
	vec3s normal = triangle_normal(vector_of(vertices[0].position), vector_of(vertices[1].position),
	                               vector_of(vertices[2].position));
	if (fitter->lacks_uv)
		project_texture(vertices, pose, normal);
	if (fitter->is_faceted) {
		normal = vector_unit(normal);
		for (int k = 0; k < 3; k++)
			memcpy(vertices[k].normal, normal.raw, sizeof(normal.raw));
	}
	if (piece)
		cut_to_piece(vertices, made->lights[index], piece);
}

/* On the side that is seen. */
static void light_faces(struct made_faces *made, const struct renderer *renderer,
                        const struct batch *batch)
{
	/* Seen along the mesh's line of sight, so that the triangles of one polygon match. */
	const struct pose *pose = batch->pose;
	vec3s centre = transform_point(&pose->to_view, pose->centre);
	for (int i = 0; i < made->faces.count; i++) {
		const struct screen_vertex *at = made->projected[i];
		bool from_behind = (signed_area(at[0].at, at[1].at, at[2].at) < 0) == pose->mirrored;
		vec3s normal =
			transform_direction(&pose->normals_to_light, vector_of(made->vertices[i]->normal));
		lit_points_set(&made->points, i, &renderer->lens, centre,
		               from_behind ? glms_vec3_negate(normal) : normal);
	}
	lit_points_light(&made->points, &renderer->rig, batch->material, made->faces.count);
	for (int i = 0; i < made->faces.count; i++) {
		float diffuse = made->points.diffuse[i], gloss = made->points.gloss[i];
		for (int k = 0; k < 3; k++)
			made->lights[i][k] = (quad){diffuse, gloss, diffuse, gloss};
	}
}

static void fit_plain(struct fitter *fitter)
{
	if (fitter->plain.count > 0)
		fill_kernels()->fit(&fitter->job, &fitter->plain);
	fitter->plain.count = 0;
}

static void fit_made(struct fitter *fitter)
{
	struct made_faces *made = &fitter->made;
	if (made->faces.count == 0)
		return;
	if (fitter->batch->pose->shading == SHADING_FACE)
		light_faces(made, fitter->block->renderer, fitter->batch);
	struct fit_job job = fitter->job;
	job.projected = (const struct screen_vertex *)made->projected;
	job.lights = (const quad *)made->lights;
	job.vertices = (const struct mesh_vertex *)made->vertices;
	fill_kernels()->fit(&job, &made->faces);
	made->faces.count = 0;
}

static ALWAYS_INLINE void add_facet(struct fitter *fitter, uint32_t facet)
{
	uint32_t name = fitter->block->facets[facet].name, face = name & FACE_MASK;
	const struct batch *batch = batch_named(fitter->block->renderer, name);
	if (face >= BATCH_TRIANGLES || fitter->is_faceted || fitter->lacks_uv) {
		make_face(fitter, batch, face, facet);
		if (fitter->made.faces.count == FIT_FACES)
			fit_made(fitter);
		return;
	}
	struct fit_faces *faces = &fitter->plain;
	int index = faces->count;
	faces->facets[index] = facet;
	for (int k = 0; k < 3; k++)
		faces->corners[k][index] = batch->triangles[face].corners[k];
	if ((faces->count = index + 1) == FIT_FACES)
		fit_plain(fitter);
}

void fit_facet(const struct block *block, uint32_t facet, struct scratch scratch)
{
	struct fitter *fitter = scratch_take(&scratch, sizeof(*fitter));
	begin_look(fitter, block, batch_named(block->renderer, block->facets[facet].name));
	add_facet(fitter, facet);
	fit_plain(fitter);
	fit_made(fitter);
}

void fit_facets(const struct block *block, struct scratch scratch)
{
	const struct renderer *renderer = block->renderer;
	struct fitter *fitter = scratch_take(&scratch, sizeof(*fitter));
	/* The facets of each look are chained, from the last. */
	size_t bytes = (renderer->batches.count + 1) * sizeof(uint16_t);
	uint16_t *lasts = memset(scratch_take(&scratch, bytes), 0, bytes);
	uint16_t *previous = scratch_take(&scratch, block->facet_count * sizeof(*previous));
	for (uint32_t facet = 1; facet < block->facet_count; facet++) {
		uint16_t *last = &lasts[batch_named(renderer, block->facets[facet].name)->look];
		previous[facet] = *last;
		*last = facet;
	}
	for (size_t look = 1; look <= renderer->batches.count; look++) {
		const struct batch *batch = &renderer->batches.items[look - 1];
		if (!lasts[look] || batch->pose->shading == SHADING_BLANK)
			continue;
		begin_look(fitter, block, batch);
		for (uint32_t facet = lasts[look]; facet; facet = previous[facet])
			add_facet(fitter, facet);
		fit_plain(fitter);
		fit_made(fitter);
	}
}
