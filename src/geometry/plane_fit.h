#pragma once

/* Fits planes to the values at a face's corners. */

#include "geometry/facet.h"
#include "pixel/color.h"

/* Where q changes less than this over a face, one level of detail serves all of it. */
#define EVEN_DEPTH_RATIO 1.06f

/* What the faces of a batch have in common. */
struct recipe {
	const struct batch *batch;
	const struct pose *pose;
	const struct mesh_vertex *vertices;
	bool has_uv, affine, has_body, has_levels;
};

/* A value at each corner. */
struct trio {
	quad a, b, c;
};

/* What a face is made from. */
struct source {
	const struct piece *piece; /* or NULL */
	const uint32_t *indices;
	bool from_behind;
	quad dx[2], dy[2];       /* turn the differences along two edges into steps between pixels */
	quad x_offset, y_offset; /* from the first corner to the centre of its pixel */
	int x, y;                /* that pixel */
};

static inline vec3s position_of(const struct recipe *recipe, const uint32_t *indices, int corner)
{
	return vector_of(recipe->vertices[indices[corner]].position);
}

static inline vec3s face_normal(const struct recipe *recipe, const uint32_t *indices)
{
	return triangle_normal(position_of(recipe, indices, 0), position_of(recipe, indices, 1),
	                       position_of(recipe, indices, 2));
}

static inline vec3s normal_in_light(const struct recipe *recipe, const uint32_t *indices,
                                    bool from_behind)
{
	vec3s normal =
		transform_direction(&recipe->pose->normals_to_light, face_normal(recipe, indices));
	return glms_vec3_scale(vector_unit(normal), from_behind ? -1 : 1);
}

/* For a mesh without texture coordinates: each face takes the nearest side of the box round it. */
static inline struct trio project_texture(const struct recipe *recipe, const uint32_t *indices)
{
	const struct pose *pose = recipe->pose;
	vec3s normal = face_normal(recipe, indices);
	int axis = vector_main_axis(normal);
	float sign = normal.raw[axis] < 0 ? -1 : 1, scale = 0.75f / pose->radius;
	quad uv[3];
	for (int k = 0; k < 3; k++) {
		vec3s at =
			glms_vec3_scale(glms_vec3_sub(position_of(recipe, indices, k), pose->centre), scale);
		uv[k] = (quad){0.5f + (axis == 0   ? -sign * at.z
		                       : axis == 1 ? at.x
		                                   : sign * at.x),
		               0.5f + (axis == 1 ? -sign * at.z : at.y)};
	}
	return (struct trio){uv[0], uv[1], uv[2]};
}

static ALWAYS_INLINE quad uv_of(const struct mesh_vertex *vertex)
{
	return (quad){vertex->uv[0], vertex->uv[1]};
}

/* A solid texture's space is the mesh's bounding sphere, as the unit sphere. */
static inline quad body_of(const struct recipe *recipe, uint32_t index)
{
	const struct mesh_vertex *vertex = &recipe->vertices[index];
	const float *at = vertex->position, *centre = recipe->pose->centre.raw;
	if (recipe->batch->material->solid)
		return (quad){at[0] - centre[0], at[1] - centre[1], at[2] - centre[2]} /
		       recipe->pose->radius;
	return (quad){color_blue(vertex->color), color_green(vertex->color), color_red(vertex->color)};
}

static ALWAYS_INLINE quad weighted(struct trio whole, const float weights[3])
{
	return whole.a * weights[0] + whole.b * weights[1] + whole.c * weights[2];
}

/* From the values at the whole triangle's corners, and each of the face's own corners' factors. */
static ALWAYS_INLINE void fit(struct gradients *out, const struct source *source,
                              struct trio values, struct trio factors)
{
	const struct piece *piece = source->piece;
	if (piece)
		values =
			(struct trio){weighted(values, piece->weights[0]), weighted(values, piece->weights[1]),
		                  weighted(values, piece->weights[2])};
	quad start = values.a * factors.a;
	quad first = values.b * factors.b - start, second = values.c * factors.c - start;
	quad dx = first * source->dx[0] + second * source->dx[1];
	quad dy = first * source->dy[0] + second * source->dy[1];
	*out = (struct gradients){start + (dx * source->x_offset + dy * source->y_offset), dx, dy};
}

static ALWAYS_INLINE struct source source_of(const struct recipe *recipe, uint32_t face,
                                             const struct screen_vertex *const corners[3])
{
	const struct piece *piece = batch_piece(recipe->batch, face);
	struct screen_point a = corners[0]->at, b = corners[1]->at, c = corners[2]->at;
	int64_t area = signed_area(a, b, c);
	quad steps = (quad){c.y - a.y, a.y - b.y, a.x - c.x, b.x - a.x} * (SUBPIXELS / (float)area);
	int x = a.x >> SUBPIXEL_BITS, y = a.y >> SUBPIXEL_BITS;
	return (struct source){
		piece,
		recipe->batch->triangles[piece ? piece->triangle : face].corners,
		piece ? piece->from_behind : (area < 0) == recipe->pose->mirrored,
		{quad_all(steps[0]), quad_all(steps[1])},
		{quad_all(steps[2]), quad_all(steps[3])},
		quad_all((float)(pixel_centre(x) - a.x) / SUBPIXELS),
		quad_all((float)(pixel_centre(y) - a.y) / SUBPIXELS),
		x,
		y,
	};
}
