/* Sets a face up for physical shading. */

#include <string.h>

#include "geometry/plane_fit.h"

/* From the top left; then q's place, and the second u. */
static ALWAYS_INLINE quad coordinates_of(const struct mesh_vertex *vertex, quad uv)
{
	return (quad){uv[0], 1 - uv[1], 1, vertex->second_uv[0]};
}

static ALWAYS_INLINE quad with_second_v(quad normal, const struct mesh_vertex *vertex)
{
	return (quad){normal[0], normal[1], normal[2], 1 - vertex->second_uv[1]};
}

/* Within a sixth of a level. */
static quad linear_color(uint32_t color)
{
	quad x = (quad){color_red(color), color_green(color), color_blue(color)} / 255;
	quad light = (((-0.10912f * x + 0.51176f) * x + 0.56973f) * x + 0.02648f) * x + 0.00114f;
	for (int k = 0; k < 3; k++)
		light[k] = x[k] > 0.04045f ? light[k] : x[k] / 12.92f;
	light[3] = color_alpha(color) / 255.0f;
	return light;
}

static quad pbr_body_of(const struct recipe *recipe, uint32_t index)
{
	return recipe->batch->material->solid ? body_of(recipe, index)
	                                      : linear_color(recipe->vertices[index].color);
}

static ALWAYS_INLINE quad unit_or_zero(quad v, float sign)
{
	float square = quad_dot(v, v);
	return v * (square > 1e-36f ? sign / sqrtf(square) : 0);
}

/* The directions on the face in which the normal map's own u grows, and its v shrinks. */
static ALWAYS_INLINE void find_tangents(struct pbr_planes *planes, const struct recipe *recipe,
                                        const struct source *source, struct trio uv)
{
	const struct map_sampler *sampler = &recipe->batch->material->pbr.maps[MAP_NORMAL].sampler;
	const struct pose *pose = recipe->pose;
	const struct quad_matrix to_light = quad_matrix_of(&pose->to_light);
	const quad per_u = {sampler->transform[0][0], sampler->transform[1][0]};
	const quad per_v = {sampler->transform[0][1], sampler->transform[1][1]};
	const struct mesh_vertex *from = &recipe->vertices[source->indices[0]];
	float scale = 1 / (pose->farthest - pose->nearest);
	quad steps[2], edges[2];
	for (int k = 0; k < 2; k++) {
		const struct mesh_vertex *to = &recipe->vertices[source->indices[k + 1]];
		quad step = sampler->second_uv ? (quad){to->second_uv[0] - from->second_uv[0],
		                                        from->second_uv[1] - to->second_uv[1]}
		                               : (k ? uv.c : uv.b) - uv.a;
		steps[k] = per_u * step[0] + per_v * step[1];
		edges[k] =
			quad_turn(&to_light, quad_load(to->position) - quad_load(from->position)) * scale;
	}
	float sign =
		(steps[0][0] * steps[1][1] < steps[1][0] * steps[0][1]) != source->from_behind ? -1 : 1;
	planes->tangent = unit_or_zero(edges[0] * steps[1][1] - edges[1] * steps[0][1], sign);
	planes->bitangent = unit_or_zero(edges[0] * steps[1][0] - edges[1] * steps[0][0], sign);
}

/* As in map_lanes.h, at the face's middle. */
static float even_level(const struct gradients *mapped, quad middle, const struct surface *size)
{
	float w = 1 / middle[PLANE_Q];
	quad uv = middle * w, texels = (quad){size->width, size->height} * w;
	quad across = (mapped->dx - uv * mapped->dx[PLANE_Q]) * texels;
	quad down = (mapped->dy - uv * mapped->dy[PLANE_Q]) * texels;
	quad squares = across * across + down * down;
	float square = clamp_float((squares[PLANE_U] + squares[PLANE_V]) / 2, 0x1p-30f, 0x1p30f);
	int32_t bits;
	memcpy(&bits, &square, sizeof(bits));
	return (float)bits * 0x1p-24f - 63.5f;
}

/* The roughness whose lobe is as wide as the reflections of neighbouring pixels are apart. */
static float least_roughness(const struct gradients *normals, quad middle)
{
	float inverse = 1 / max_float(quad_dot(middle, middle), 1e-30f), most = 0;
	const quad steps[] = {normals->dx, normals->dy};
	for (int k = 0; k < 2; k++) {
		quad across = steps[k] - middle * (quad_dot(steps[k], middle) * inverse);
		most = max_float(quad_dot(across, across) * inverse, most);
	}
	return min_float(sqrtf(sqrtf(most) * 0.4f), 1);
}

void facet_fit_pbr_planes(struct facet *facet)
{
	const struct batch *batch = facet->batch;
	const struct pose *pose = batch->pose;
	const struct material *material = batch->material;
	const struct pbr_map *main_map = pbr_main_map(&material->pbr);
	const struct recipe recipe = {batch, pose, pose->instance->mesh->vertices};
	const struct screen_vertex *corners[3];
	batch_corners(batch, facet->face, corners);
	struct source source = source_of(&recipe, facet->face, corners);
	const uint32_t *indices = source.indices;
	const struct mesh_vertex *a = &recipe.vertices[indices[0]], *b = &recipe.vertices[indices[1]];
	const struct mesh_vertex *c = &recipe.vertices[indices[2]];
	struct trio q = {quad_all(corners[0]->q), quad_all(corners[1]->q), quad_all(corners[2]->q)};

	struct trio uv = {uv_of(a), uv_of(b), uv_of(c)};
	if (main_map && !(pose->instance->mesh->header.flags & MESH_HAS_UV))
		uv = project_texture(&recipe, indices);
	uv = (struct trio){coordinates_of(a, uv.a), coordinates_of(b, uv.b), coordinates_of(c, uv.c)};
	struct trio normals = {pose->vertices[indices[0]].shade, pose->vertices[indices[1]].shade,
	                       pose->vertices[indices[2]].shade};
	if (material->pbr.flags & MATERIAL_FACETED) {
		vec3s normal = normal_in_light(&recipe, indices, false);
		normals.a = normals.b = normals.c = (quad){normal.x, normal.y, normal.z};
	}
	float side = source.from_behind ? -1 : 1;
	normals = (struct trio){with_second_v(normals.a * side, a), with_second_v(normals.b * side, b),
	                        with_second_v(normals.c * side, c)};

	struct pbr_planes *planes = &facet->pbr_planes;
	planes->x = source.x;
	planes->y = source.y;
	planes->texels[0] = planes->texels[1] = 0;
	planes->tangent = planes->bitangent = quad_all(0);
	if (main_map || material->solid || material->vertex_colors)
		fit(&planes->mapped, &source, uv, q);
	fit(&planes->shade, &source, normals, q);
	if (material->solid || material->vertex_colors)
		fit(&planes->body, &source,
		    (struct trio){pbr_body_of(&recipe, indices[0]), pbr_body_of(&recipe, indices[1]),
		                  pbr_body_of(&recipe, indices[2])},
		    q);
	if (material->pbr.maps[MAP_NORMAL].texture)
		find_tangents(planes, &recipe, &source, uv);

	float mean_q = (q.a[0] + q.b[0] + q.c[0]) / 3;
	planes->bitangent[3] =
		least_roughness(&planes->shade, (normals.a + normals.b + normals.c) * (mean_q / 3));
	if (main_map) {
		const struct surface *size = main_map->texture->levels;
		planes->tangent[3] = even_level(&planes->mapped, (uv.a + uv.b + uv.c) * (mean_q / 3), size);
		if (max_float(max_float(q.a[0], q.b[0]), q.c[0]) >
		    EVEN_DEPTH_RATIO * min_float(min_float(q.a[0], q.b[0]), q.c[0])) {
			planes->texels[0] = (float)size->width;
			planes->texels[1] = (float)size->height;
		}
	}
	facet->is_set_up = true;
}
