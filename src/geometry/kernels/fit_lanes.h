#pragma once

/* The kernel that fits planes to the values at faces' corners, with a face in each lane. */

#include "geometry/kernels/sweep_lanes.h"
#include "geometry/kernels/triangle_lanes.h"

/* Where q changes less than this over a face, one level of detail serves all of it. */
#define EVEN_DEPTH_RATIO 1.06f

/* One vector of faces. */
struct fitting {
	const struct fit_job *job;
	uint32_t in_projected[3][LANES], in_vertices[3][LANES], in_planes[LANES]; /* in bytes */
	ints behind;                                                              /* by its sign */
	floats q[3];
	floats dx[2], dy[2]; /* turn the differences along two sides into steps between pixels */
	floats x, y;         /* the first corner, in pixels from the centre of the first */
};

/* Four of a facet's planes. */
struct four_planes {
	floats at[4], dx[4], dy[4];
};

/* Four words from each corner's vertex, given those of the first vertex. */
static ALWAYS_INLINE void gather_corners(floats out[3][4], const void *first,
                                         const uint32_t offsets[3][LANES])
{
	for (int corner = 0; corner < 3; corner++)
		gather_planes(out[corner], first, offsets[corner]);
}

static ALWAYS_INLINE void scatter_planes(void *first, const struct fitting *fitting,
                                         const floats in[4])
{
	void *to[LANES];
	for (int k = 0; k < LANES; k++)
		to[k] = (char *)first + fitting->in_planes[k];
	f_scatter(to, in);
}

static ALWAYS_INLINE void store_planes(struct face_planes *planes, int first,
                                       const struct fitting *fitting,
                                       const struct four_planes *four)
{
	scatter_planes(planes->at + first, fitting, four->at);
	scatter_planes(planes->dx + first, fitting, four->dx);
	scatter_planes(planes->dy + first, fitting, four->dy);
}

static ALWAYS_INLINE void begin_fitting(struct fitting *fitting, const struct fit_faces *faces,
                                        int first)
{
	const struct fit_job *job = fitting->job;
	struct triangles triangles;
	i_store(fitting->in_planes, plane_offsets(i_load(faces->facets + first)));
	for (int corner = 0; corner < 3; corner++) {
		ints indices = i_load(faces->corners[corner] + first);
		i_store(fitting->in_projected[corner], i_mul(indices, i_all(sizeof(*job->projected))));
		i_store(fitting->in_vertices[corner], i_mul(indices, i_all(sizeof(*job->vertices))));
		const void *from[LANES];
		for (int k = 0; k < LANES; k++)
			from[k] = (const char *)job->projected + fitting->in_projected[corner][k];
		gather_corner(&triangles, corner, from);
		fitting->q[corner] = job->affine ? f_all(1) : triangles.q[corner];
	}
	struct sides sides = sides_of(&triangles);
	floats scale = f_div(f_all(SUBPIXELS), sides.area), opposite = f_sub(f_all(0), scale);
	fitting->behind = f_bits(job->mirrored ? scale : opposite);
	fitting->dx[0] = f_mul(sides.y[1], scale);
	fitting->dx[1] = f_mul(sides.y[0], opposite);
	fitting->dy[0] = f_mul(sides.x[1], opposite);
	fitting->dy[1] = f_mul(sides.x[0], scale);
	fitting->x = f_mul_add(f_from_ints(triangles.x[0]), f_all(1.0f / SUBPIXELS), f_all(-0.5f));
	fitting->y = f_mul_add(f_from_ints(triangles.y[0]), f_all(1.0f / SUBPIXELS), f_all(-0.5f));
}

static ALWAYS_INLINE void fit_plane(struct four_planes *four, int index,
                                    const struct fitting *fitting, const floats values[3])
{
	floats first = f_sub(values[1], values[0]), second = f_sub(values[2], values[0]);
	floats dx = four->dx[index] = f_mul_add(first, fitting->dx[0], f_mul(second, fitting->dx[1]));
	floats dy = four->dy[index] = f_mul_add(first, fitting->dy[0], f_mul(second, fitting->dy[1]));
	four->at[index] = f_mul_sub(dy, fitting->y, f_mul_sub(dx, fitting->x, values[0]));
}

/* Fits one of the corners' four values, times the factors. Returns its mean. */
static ALWAYS_INLINE floats fit_product(struct four_planes *four, int index,
                                        const struct fitting *fitting, floats corners[3][4],
                                        const floats factors[3])
{
	floats values[3];
	for (int k = 0; k < 3; k++)
		values[k] = f_mul(corners[k][index], factors[k]);
	fit_plane(four, index, fitting, values);
	return f_scale(f_add(f_add(values[0], values[1]), values[2]), 1 / 3.0f);
}

static ALWAYS_INLINE void fit_constant(struct four_planes *four, int index, floats value)
{
	four->at[index] = value;
	four->dx[index] = four->dy[index] = f_all(0);
}

static ALWAYS_INLINE floats least_q(const struct fitting *fitting)
{
	return f_min(f_min(fitting->q[0], fitting->q[1]), fitting->q[2]);
}

/* The roughness whose lobe is as wide as the reflections of neighbouring pixels are apart. */
static ALWAYS_INLINE floats least_roughness(const struct four_planes *normals,
                                            struct vectors middle)
{
	floats inverse = f_div(f_all(1), v_square(middle)), most = f_all(1e-20f);
	for (int k = 0; k < 2; k++) {
		struct vectors step = v_of(k ? normals->dy : normals->dx);
		floats along = v_dot(step, middle);
		most =
			f_max(f_mul(f_mul_sub(f_mul(along, inverse), along, v_dot(step, step)), inverse), most);
	}
	return f_rough_root(f_scale(f_rough_root(f_at_most(most, 6.25f)), 0.4f));
}

/* Light stays linear on screen, as Gouraud's was. */
static ALWAYS_INLINE void fit_shade(const struct fitting *fitting)
{
	const struct fit_job *job = fitting->job;
	struct four_planes four;
	floats corners[3][4], factors[3], middle[3];
	if (job->has_normals) {
		gather_corners(corners, job->vertices->normal, fitting->in_vertices);
		for (int k = 0; k < 3; k++) {
			struct vectors normal = v_turned(job->normals_to_light, v_of(corners[k]));
			corners[k][0] = normal.x;
			corners[k][1] = normal.y;
			corners[k][2] = normal.z;
			factors[k] = f_with_sign(fitting->q[k], f_from_bits(fitting->behind));
		}
		for (int axis = 0; axis < 3; axis++)
			middle[axis] = fit_product(&four, axis, fitting, corners, factors);
		fit_constant(&four, 3,
		             job->physical ? least_roughness(&four, v_of(middle)) : least_q(fitting));
	} else if (!job->lights) {
		for (int index = 0; index < 4; index++)
			fit_constant(&four, index, index == 3 ? least_q(fitting) : f_all(0));
	} else {
		_Static_assert(sizeof(*job->lights) == sizeof(*job->projected), "they share their offsets");
		gather_corners(corners, job->lights, fitting->in_projected);
		for (int index = 0; index < 2; index++) {
			floats values[3];
			for (int k = 0; k < 3; k++)
				values[k] = f_from_bits(i_choose_by_sign(
					fitting->behind, f_bits(corners[k][2 + index]), f_bits(corners[k][index])));
			fit_plane(&four, index, fitting, values);
		}
		fit_constant(&four, 2, f_all(0));
		fit_constant(&four, 3, least_q(fitting));
	}
	store_planes(job->planes, PLANE_SHADE, fitting, &four);
}

/* The directions on the face in which the normal map's own u grows, and its v shrinks. */
static __attribute__((noinline)) void fit_tangents(const struct fitting *fitting)
{
	const struct fit_job *job = fitting->job;
	floats positions[3][4], uv[3][4], steps[2][2];
	struct vectors sides[2];
	gather_corners(positions, job->vertices->position, fitting->in_vertices);
	/* Each pair is loaded with the two words before it. */
	gather_corners(
		uv, (job->tangents_follow_second_uv ? job->vertices->second_uv : job->vertices->uv) - 2,
		fitting->in_vertices);
	for (int k = 0; k < 2; k++) {
		floats u = f_sub(uv[k + 1][2], uv[0][2]), v = f_sub(uv[0][3], uv[k + 1][3]);
		for (int axis = 0; axis < 2; axis++)
			steps[k][axis] =
				f_mul_add(u, f_all(job->normal_map[axis][0]), f_scale(v, job->normal_map[axis][1]));
		sides[k] = v_turned(job->to_light, v_sub(v_of(positions[k + 1]), v_of(positions[0])));
	}
	floats turn = f_mul_sub(steps[1][0], steps[0][1], f_mul(steps[0][0], steps[1][1]));
	floats sign = f_with_sign(f_all(TANGENT_ONE),
	                          f_mul(turn, f_with_sign(f_all(1), f_from_bits(fitting->behind))));
	ints ways[2][3];
	for (int axis = 0; axis < 2; axis++) {
		struct vectors way =
			v_sub(v_scale(sides[0], steps[1][1 - axis]), v_scale(sides[1], steps[0][1 - axis]));
		way = v_scale(v_unit(way), sign);
		const floats each[] = {way.x, way.y, way.z};
		for (int k = 0; k < 3; k++)
			ways[axis][k] = f_truncate(f_at_most(each[k], 0x1p30f));
	}
	floats joined[4] = {0};
	for (int k = 0; k < 3; k++)
		joined[k] = f_from_bits(i_join_halves(ways[0][k], ways[1][k]));
	scatter_planes(job->planes->tangents, fitting, joined);
}

static __attribute__((noinline)) void fit_mapped(const struct fitting *fitting)
{
	const struct fit_job *job = fitting->job;
	floats corners[3][4], middle[3];
	gather_corners(corners, job->vertices->uv, fitting->in_vertices);
	for (int axis = 0; axis < 2; axis++) {
		/* Positions count from whole periods before the first corner, so as not to be negative. */
		floats origin =
			f_sub(f_add(corners[0][axis], f_all(0x1.8p23f)), f_all(0x1.8p23f + (axis ? -2 : 2)));
		floats scale = f_all(axis ? -65536 : 65536);
		if (job->physical) {
			origin = f_all((float)axis);
			scale = f_all(axis ? -1 : 1);
		}
		for (int k = 0; k < 3; k++)
			corners[k][axis] = f_mul(f_sub(corners[k][axis], origin), scale);
	}
	for (int k = 0; k < 3; k++)
		corners[k][PLANE_Q] = f_all(1);
	struct four_planes four;
	for (int index = 0; index < 3; index++)
		middle[index] = fit_product(&four, index, fitting, corners, fitting->q);
	floats level = f_all(0);
	if (job->texels[0] > 0) {
		floats most = f_max(f_max(fitting->q[0], fitting->q[1]), fitting->q[2]);
		level =
			f_choose(i_greater(f_bits(most), f_bits(f_scale(least_q(fitting), EVEN_DEPTH_RATIO))),
		             f_all(LEVEL_VARIES),
		             level_from(divide_by_q(middle), four.dx, four.dy, job->texels, job->physical));
	}
	fit_constant(&four, PLANE_LEVEL, level);
	store_planes(job->planes, PLANE_U, fitting, &four);
}

static ALWAYS_INLINE void find_body(floats out[4], const struct fit_job *job, ints color)
{
	for (int index = 0; index < 4; index++) {
		floats level =
			f_from_ints(i_and(i_right(color, index == 3 ? 24 : 16 - 8 * index), i_all(0xff)));
		if (job->body == BODY_SOLID)
			out[index] =
				index == 3 ? f_all(1)
						   : f_scale(f_sub(out[index], f_all(job->centre[index])), 1 / job->radius);
		else if (job->physical)
			out[index] = index == 3 ? f_scale(level, 1 / 255.0f) : f_srgb_to_linear(level, 1);
		else
			out[index] = level;
	}
}

static __attribute__((noinline)) void fit_body(const struct fitting *fitting)
{
	const struct fit_job *job = fitting->job;
	floats corners[3][4], from_color[3][4];
	gather_corners(corners, job->vertices->position, fitting->in_vertices);
	gather_corners(from_color, &job->vertices->color, fitting->in_vertices);
	struct four_planes four;
	for (int k = 0; k < 3; k++)
		find_body(corners[k], job, f_bits(from_color[k][0]));
	for (int index = 0; index < 4; index++)
		fit_product(&four, index, fitting, corners, fitting->q);
	store_planes(job->bodies, BODY_COLOR, fitting, &four);

	for (int k = 0; k < 3; k++) {
		corners[k][0] = from_color[k][1];
		corners[k][1] = f_sub(f_all(1), from_color[k][2]);
		corners[k][2] = f_all(1);
	}
	for (int index = 0; index < 3; index++)
		fit_product(&four, index, fitting, corners, fitting->q);
	fit_constant(&four, 3, f_all(0));
	store_planes(job->bodies, BODY_SECOND_UV, fitting, &four);
}

static void fit(const struct fit_job *job, struct fit_faces *faces)
{
	for (int i = faces->count; i % LANES; i++) {
		faces->facets[i] = faces->facets[0];
		for (int corner = 0; corner < 3; corner++)
			faces->corners[corner][i] = faces->corners[corner][0];
	}
	struct fitting fitting;
	fitting.job = job;
	for (int first = 0; first < faces->count; first += LANES) {
		begin_fitting(&fitting, faces, first);
		fit_shade(&fitting);
		if (job->has_maps)
			fit_mapped(&fitting);
		if (job->has_tangents)
			fit_tangents(&fitting);
		if (job->body != BODY_NONE || job->has_second_uv)
			fit_body(&fitting);
	}
}
