#include "geometry/facet.h"

#include <string.h>

#include "geometry/lit_points.h"
#include "geometry/plane_fit.h"

/*
 * U, V and 1. They count from the top left, and from whole periods just before the first corner,
 * so that they keep their precision and are seldom negative.
 */
static ALWAYS_INLINE struct trio gather_texture(const struct recipe *recipe,
                                                const uint32_t *indices)
{
	const quad period = {65536, -65536}, before = {2, -2}, one = {0, 0, 1};
	const float no_fraction = 0x1.8p23f;
	const struct mesh_vertex *vertices = recipe->vertices;
	struct trio uv = {uv_of(vertices + indices[0]), uv_of(vertices + indices[1]),
	                  uv_of(vertices + indices[2])};
	if (!recipe->has_uv)
		uv = project_texture(recipe, indices);
	quad origin = (uv.a + no_fraction) - (no_fraction + before);
	return (struct trio){(uv.a - origin) * period + one, (uv.b - origin) * period + one,
	                     (uv.c - origin) * period + one};
}

static void find_tangents(struct facet *facet, const struct recipe *recipe, const uint32_t *indices)
{
	struct trio uv = gather_texture(recipe, indices);
	vec3s first = glms_vec3_sub(position_of(recipe, indices, 1), position_of(recipe, indices, 0));
	vec3s second = glms_vec3_sub(position_of(recipe, indices, 2), position_of(recipe, indices, 0));
	quad b = uv.b - uv.a, c = uv.c - uv.a;
	if (b[PLANE_U] * c[PLANE_V] < c[PLANE_U] * b[PLANE_V]) {
		b = -b;
		c = -c;
	}
	vec3s along_u = glms_vec3_muladds(first, c[PLANE_V], glms_vec3_scale(second, -b[PLANE_V]));
	vec3s along_v = glms_vec3_muladds(second, b[PLANE_U], glms_vec3_scale(first, -c[PLANE_U]));
	facet->tangent = vector_unit(transform_direction(&recipe->pose->to_view, along_u));
	facet->bitangent = vector_unit(transform_direction(&recipe->pose->to_view, along_v));
}

static ALWAYS_INLINE quad from_the_back(const struct pose *pose, quad shade)
{
	return pose->shading == SHADING_VERTEX ? (quad){shade[2], shade[3]} : -shade;
}

static ALWAYS_INLINE struct trio gather_shade(const struct recipe *recipe,
                                              const struct source *source)
{
	const struct pose *pose = recipe->pose;
	const uint32_t *indices = source->indices;
	struct trio shade = {pose->vertices[indices[0]].shade, pose->vertices[indices[1]].shade,
	                     pose->vertices[indices[2]].shade};
	if (source->from_behind)
		return (struct trio){from_the_back(pose, shade.a), from_the_back(pose, shade.b),
		                     from_the_back(pose, shade.c)};
	return shade;
}

/* From the mean square of the steps in texels, which blurs slanted faces less than the longest. */
static ALWAYS_INLINE int level_from(const struct facet *facet, quad mapped)
{
	const struct gradients *gradients = &facet->planes.mapped;
	const struct surface *size = material_main_texture(facet->batch->material)->levels;
	float w = 1 / max_float(mapped[PLANE_Q], facet->least_q);
	quad uv = mapped * w, texels = (quad){size->width, size->height} * (w * 0x1p-16f);
	quad across = (gradients->dx - uv * gradients->dx[PLANE_Q]) * texels;
	quad down = (gradients->dy - uv * gradients->dy[PLANE_Q]) * texels;
	quad squares = across * across + down * down;
	float square = clamp_float((squares[PLANE_U] + squares[PLANE_V]) / 2, 0x1p-30f, 0x1p30f);

	/* A float's bits are its logarithm, near enough. */
	uint32_t bits;
	memcpy(&bits, &square, sizeof(bits));
	return (int)(bits / ((1 << 23) / (LOD_ONE / 2))) - 127 * (LOD_ONE / 2);
}

int facet_level_at(const struct facet *facet, int x, int y)
{
	return level_from(facet, planes_mapped_at(&facet->planes, x, y));
}

/* Light stays linear on screen, as Gouraud's was. Under the affine mappers, everything does. */
static ALWAYS_INLINE void fit_planes(struct facet *facet, const struct recipe *recipe)
{
	uint32_t face = facet->face;
	const struct screen_vertex *corners[3];
	batch_corners(recipe->batch, face, corners);
	struct face_planes *planes = &facet->planes;
	struct source source = source_of(recipe, face, corners);
	planes->x = source.x;
	planes->y = source.y;
	const uint32_t *indices = source.indices;
	const struct trio ones = {quad_all(1), quad_all(1), quad_all(1)};
	struct trio q = ones;
	if (!recipe->affine)
		q = (struct trio){quad_all(corners[0]->q), quad_all(corners[1]->q),
		                  quad_all(corners[2]->q)};

	facet->least_q = min_float(min_float(q.a[0], q.b[0]), q.c[0]);
	fit(&planes->mapped, &source, gather_texture(recipe, indices), q);
	if (recipe->pose->instance->style == STYLE_FLAT) {
		vec3s normal = normal_in_light(recipe, indices, source.from_behind);
		quad shade = {normal.x, normal.y, normal.z};
		fit(&planes->shade, &source, (struct trio){shade, shade, shade},
		    recipe->pose->shading == SHADING_PIXEL ? q : ones);
	} else {
		fit(&planes->shade, &source, gather_shade(recipe, &source),
		    recipe->pose->shading >= SHADING_PIXEL ? q : ones);
	}
	if (recipe->has_body)
		fit(&planes->body, &source,
		    (struct trio){body_of(recipe, indices[0]), body_of(recipe, indices[1]),
		                  body_of(recipe, indices[2])},
		    q);
	if (recipe->has_levels) {
		facet->level_varies =
			max_float(max_float(q.a[0], q.b[0]), q.c[0]) > EVEN_DEPTH_RATIO * facet->least_q;
		facet->level = level_from(facet, planes->mapped.at);
	}
	if (recipe->batch->material->slopes)
		find_tangents(facet, recipe, indices);
}

/* Replaces the face's normal by its light. */
static void light_face(struct facet *facet, const struct renderer *renderer)
{
	/* Seen along the mesh's line of sight, so that the triangles of one polygon match. */
	const struct pose *pose = facet->batch->pose;
	quad normal = facet->planes.shade.at;
	struct lit_points points;
	lit_points_set(&points, 0, &renderer->lens, transform_point(&pose->to_view, pose->centre),
	               (vec3s){{normal[0], normal[1], normal[2]}});
	lit_points_light(&points, &renderer->rig, facet->batch->material, 1);
	facet->planes.shade = (struct gradients){{points.diffuse[0], points.gloss[0]}};
}

void facet_fit_planes(struct facet *facet, const struct renderer *renderer)
{
	const struct render_params *params = &renderer->params;
	const struct batch *batch = facet->batch;
	const struct material *material = batch->material;
	const struct mesh *mesh = batch->pose->instance->mesh;
	const struct recipe recipe = {
		.batch = batch,
		.pose = batch->pose,
		.vertices = mesh->vertices,
		.has_uv = mesh->header.flags & MESH_HAS_UV || !material_is_mapped(material),
		.affine =
			params->mapper.mapping == MAPPING_AFFINE || params->mapper.mapping == MAPPING_TRIANGLES,
		.has_body = material->solid || material->vertex_colors,
		.has_levels = material_filter(material, params->filter) == FILTER_MIPMAP,
	};
	fit_planes(facet, &recipe);
	if (batch->pose->shading == SHADING_FACE)
		light_face(facet, renderer);
	facet->is_set_up = true;
}
