#include "geometry/facet.h"

#include <string.h>

#include "geometry/lit_points.h"
#include "pixel/color.h"

/* Where q changes less than this over a face, one level of detail serves all of it. */
#define EVEN_DEPTH_RATIO 1.06f

/* A triangle's corners, and what each carries. */
struct source {
	const struct pose *pose;
	const struct mesh_vertex *vertices[3];
	const struct projected_vertex *projected[3];
	float side; /* -1 if it is seen from behind */
	float values[3][PLANE_COUNT];
};

static vec3s position_of(const struct source *source, int corner)
{
	return vector_of(source->vertices[corner]->position);
}

static vec3s face_normal(const struct source *source)
{
	return triangle_normal(position_of(source, 0), position_of(source, 1), position_of(source, 2));
}

/* For a mesh without texture coordinates: each face takes the nearest side of the box round it. */
static void project_texture(const struct source *source, vec2s uv[3])
{
	const struct pose *pose = source->pose;
	vec3s normal = face_normal(source);
	int axis = vector_main_axis(normal);
	float sign = normal.raw[axis] < 0 ? -1 : 1, scale = 0.75f / pose->radius;
	for (int k = 0; k < 3; k++) {
		vec3s at = glms_vec3_scale(glms_vec3_sub(position_of(source, k), pose->centre), scale);
		uv[k].x = 0.5f + (axis == 0 ? -sign * at.z : axis == 1 ? at.x : sign * at.x);
		uv[k].y = 0.5f + (axis == 1 ? -sign * at.z : at.y);
	}
}

/* Coordinates count from the top, and from a whole period before the least so as to be positive. */
static void gather_texture(struct source *source)
{
	const float period = 65536;
	vec2s uv[3];
	if (source->pose->instance->mesh->header.flags & MESH_HAS_UV)
		for (int k = 0; k < 3; k++)
			uv[k] = (vec2s){{source->vertices[k]->uv[0], source->vertices[k]->uv[1]}};
	else
		project_texture(source, uv);
	float u_origin = (float)((int)min_float(min_float(uv[0].x, uv[1].x), uv[2].x) - 1);
	float v_origin = (float)((int)max_float(max_float(uv[0].y, uv[1].y), uv[2].y) + 1);
	for (int k = 0; k < 3; k++) {
		source->values[k][PLANE_U] = (uv[k].x - u_origin) * period;
		source->values[k][PLANE_V] = (v_origin - uv[k].y) * period;
	}
}

static void find_tangents(struct facet *facet, const struct source *source)
{
	vec3s first = glms_vec3_sub(position_of(source, 1), position_of(source, 0));
	vec3s second = glms_vec3_sub(position_of(source, 2), position_of(source, 0));
	float du[2], dv[2];
	for (int k = 0; k < 2; k++) {
		du[k] = source->values[k + 1][PLANE_U] - source->values[0][PLANE_U];
		dv[k] = source->values[k + 1][PLANE_V] - source->values[0][PLANE_V];
	}
	float sign = du[0] * dv[1] < du[1] * dv[0] ? -1 : 1;
	vec3s along_u = glms_vec3_muladds(first, sign * dv[1], glms_vec3_scale(second, -sign * dv[0]));
	vec3s along_v = glms_vec3_muladds(second, sign * du[0], glms_vec3_scale(first, -sign * du[1]));
	facet->tangent = vector_unit(transform_direction(&source->pose->to_view, along_u));
	facet->bitangent = vector_unit(transform_direction(&source->pose->to_view, along_v));
}

static vec3s normal_in_view(const struct source *source, vec3s normal)
{
	return glms_vec3_scale(vector_unit(transform_direction(&source->pose->normals_to_view, normal)),
	                       source->side);
}

/* The face's own light, or its corners' from behind; projection has lit them from the front. */
static void light_afresh(struct source *source, const struct renderer *renderer,
                         const struct material *material)
{
	const struct pose *pose = source->pose;
	struct lit_points points;
	int count = pose->shading == SHADING_FACE ? 1 : 3;
	if (count == 1)
		/* Seen along the mesh's line of sight, so that the triangles of one polygon match. */
		lit_points_set(&points, 0, &renderer->lens, transform_point(&pose->to_view, pose->centre),
		               normal_in_view(source, face_normal(source)));
	for (int k = 0; count == 3 && k < 3; k++)
		lit_points_set(&points, k, &renderer->lens,
		               transform_point(&pose->to_view, position_of(source, k)),
		               normal_in_view(source, vector_of(source->vertices[k]->normal)));
	lit_points_light(&points, &renderer->rig, material, count);
	for (int k = 0; k < 3; k++) {
		source->values[k][PLANE_SHADE] = points.diffuse[k % count];
		source->values[k][PLANE_SHADE + 1] = points.gloss[k % count];
	}
}

static void gather_shade(struct source *source, const struct renderer *renderer,
                         const struct material *material)
{
	const struct pose *pose = source->pose;
	if (pose->shading == SHADING_FACE || (pose->shading == SHADING_VERTEX && source->side < 0)) {
		light_afresh(source, renderer, material);
	} else if (pose->instance->style == STYLE_FLAT && pose->shading == SHADING_PIXEL) {
		vec3s normal = normal_in_view(source, face_normal(source));
		for (int k = 0; k < 3; k++)
			memcpy(&source->values[k][PLANE_SHADE], normal.raw, sizeof(normal.raw));
	} else {
		for (int k = 0; k < 3; k++)
			for (int i = 0; i < 3; i++)
				source->values[k][PLANE_SHADE + i] = source->projected[k]->shade[i] * source->side;
	}
}

/* A solid texture's space is the mesh's bounding sphere, as the unit sphere. */
static void gather_body(struct source *source, const struct material *material)
{
	const struct pose *pose = source->pose;
	for (int k = 0; k < 3; k++)
		for (int i = 0; i < 3; i++)
			source->values[k][PLANE_BODY + i] =
				material->solid
					? (source->vertices[k]->position[i] - pose->centre.raw[i]) / pose->radius
					: (float)color_channel(source->vertices[k]->color, i);
}

static void narrow_to_piece(struct source *source, const struct piece *piece)
{
	float whole[3][PLANE_COUNT];
	memcpy(whole, source->values, sizeof(whole));
	for (int k = 0; k < 3; k++)
		for (int i = 0; i < PLANE_COUNT; i++)
			source->values[k][i] = piece->weights[k][0] * whole[0][i] +
			                       piece->weights[k][1] * whole[1][i] +
			                       piece->weights[k][2] * whole[2][i];
}

static bool is_affine(const struct shot *shot)
{
	return shot->mapper.mapping == MAPPING_AFFINE || shot->mapper.mapping == MAPPING_TRIANGLES;
}

/* Light stays linear on screen, as Gouraud's was. Under the affine mappers, everything does. */
static void divide_by_w(struct source *source, const float q[3])
{
	bool normals = source->pose->shading >= SHADING_PIXEL;
	for (int k = 0; k < 3; k++) {
		float *values = source->values[k], shade_q = normals ? q[k] : 1;
		values[PLANE_U] *= q[k];
		values[PLANE_V] *= q[k];
		values[PLANE_Q] = q[k];
		for (int i = 0; i < 3; i++) {
			values[PLANE_SHADE + i] *= shade_q;
			values[PLANE_BODY + i] *= q[k];
		}
	}
}

static void fit_planes(struct planes *restrict planes, const struct screen_point corners[3],
                       const struct source *source)
{
	struct gradient_basis basis = gradient_basis_of(corners[0], corners[1], corners[2]);
	planes->x = basis.x;
	planes->y = basis.y;
	for (int i = 0; i < PLANE_COUNT; i++) {
		float start = source->values[0][i];
		float first = source->values[1][i] - start, second = source->values[2][i] - start;
		float dx = first * (float)basis.dx[0] + second * (float)basis.dx[1];
		float dy = first * (float)basis.dy[0] + second * (float)basis.dy[1];
		planes->at[i] = start + (dx * (float)basis.x_offset + dy * (float)basis.y_offset);
		planes->dx[i] = dx;
		planes->dy[i] = dy;
	}
}

/* From the mean square of the steps in texels, which blurs slanted faces less than the longest. */
static int level_from(const struct facet *facet, float u_over_w, float v_over_w, float q)
{
	const struct planes *planes = &facet->planes;
	const struct surface *size = material_main_texture(facet->batch->material)->levels;
	float w = 1 / q, u = u_over_w * w, v = v_over_w * w;
	float across = w * size->width * 0x1p-16f, down = w * size->height * 0x1p-16f;
	float ux = (planes->dx[PLANE_U] - u * planes->dx[PLANE_Q]) * across;
	float uy = (planes->dy[PLANE_U] - u * planes->dy[PLANE_Q]) * across;
	float vx = (planes->dx[PLANE_V] - v * planes->dx[PLANE_Q]) * down;
	float vy = (planes->dy[PLANE_V] - v * planes->dy[PLANE_Q]) * down;
	float square = clamp_float((ux * ux + uy * uy + vx * vx + vy * vy) / 2, 0x1p-30f, 0x1p30f);

	/* A float's bits are its logarithm, near enough. */
	int32_t bits;
	memcpy(&bits, &square, sizeof(bits));
	return bits / ((1 << 23) / (LOD_ONE / 2)) - 127 * (LOD_ONE / 2);
}

int facet_level_at(const struct facet *facet, int x, int y)
{
	const struct planes *planes = &facet->planes;
	return level_from(facet, plane_at(planes, PLANE_U, x, y), plane_at(planes, PLANE_V, x, y),
	                  max_float(plane_at(planes, PLANE_Q, x, y), planes->least_q));
}

void facet_init(struct facet *facet, const struct renderer *renderer, const struct batch *batch,
                uint32_t face)
{
	const struct material *material = batch->material;
	const struct pose *pose = batch->pose;
	const struct piece *piece = batch_piece(batch, face);
	const uint32_t *indices = batch->triangles[piece ? piece->triangle : face].corners;
	const struct screen_vertex *corners[3];
	batch_corners(batch, face, corners);

	struct source source = {pose};
	float q[3];
	for (int k = 0; k < 3; k++) {
		source.vertices[k] = &pose->instance->mesh->vertices[indices[k]];
		source.projected[k] = &pose->vertices[indices[k]];
		facet->corners[k] = corners[k]->at;
		q[k] = is_affine(&renderer->shot) ? 1 : corners[k]->q;
	}
	bool counter_clockwise = signed_area(corners[0]->at, corners[1]->at, corners[2]->at) < 0;
	source.side = (piece ? piece->from_behind : counter_clockwise == pose->mirrored) ? -1 : 1;

	if (material_is_mapped(material))
		gather_texture(&source);
	if (material->slopes)
		find_tangents(facet, &source);
	if (material->solid || material->vertex_colors)
		gather_body(&source, material);
	gather_shade(&source, renderer, material);
	if (piece)
		narrow_to_piece(&source, piece);
	divide_by_w(&source, q);
	fit_planes(&facet->planes, facet->corners, &source);

	facet->batch = batch;
	facet->planes.least_q = min_float(min_float(q[0], q[1]), q[2]);
	if (renderer->shot.filter == FILTER_MIPMAP && material_is_mapped(material)) {
		facet->level_varies =
			max_float(max_float(q[0], q[1]), q[2]) > EVEN_DEPTH_RATIO * facet->planes.least_q;
		facet->level =
			level_from(facet, source.values[0][PLANE_U], source.values[0][PLANE_V], q[0]);
	}
}
