#include "geometry/placement.h"

mat4s rotation_matrix(vec3s degrees)
{
	mat4s matrix = glms_rotate_z(glms_mat4_identity(), glm_rad(degrees.z));
	return glms_rotate_x(glms_rotate_y(matrix, glm_rad(degrees.y)), glm_rad(degrees.x));
}

mat4s placement_matrix(const struct placement *placement)
{
	mat4s shear = glms_mat4_identity();
	shear.col[1].x = placement->shear.x;
	shear.col[2].x = placement->shear.y;
	shear.col[2].y = placement->shear.z;
	mat4s moved = glms_mat4_mul(glms_translate_make(placement->position),
	                            rotation_matrix(placement->degrees));
	return glms_scale(glms_mat4_mul(moved, shear), placement->scale);
}

mat4s placement_looking_at(vec3s eye, vec3s target)
{
	vec3s back = glms_vec3_sub(eye, target);
	return placement_matrix(&(struct placement){
		.position = eye,
		.degrees = {{glm_deg(atan2f(-back.y, hypotf(back.x, back.z))),
	                 glm_deg(atan2f(back.x, back.z))}},
		.scale = {{1, 1, 1}},
	});
}

static vec3s axis_of(const mat4s *matrix, int axis)
{
	return glms_vec3(matrix->col[axis % 3]);
}

/* Gershgorin's bound on the largest eigenvalue of the matrix's transpose times itself. */
float transform_stretch(const mat4s *matrix)
{
	float most = 0;
	for (int row = 0; row < 3; row++) {
		float sum = 0;
		for (int column = 0; column < 3; column++)
			sum += fabsf(glms_vec3_dot(axis_of(matrix, row), axis_of(matrix, column)));
		most = max_float(most, sum);
	}
	return sqrtf(most);
}

bool transform_mirrors(const mat4s *matrix)
{
	vec3s x = vector_unit(axis_of(matrix, 0)), y = vector_unit(axis_of(matrix, 1));
	return glms_vec3_dot(glms_vec3_cross(x, y), axis_of(matrix, 2)) < 0;
}

/* Cofactors, which unlike an inverse exist for an object that is scaled flat. */
mat4s transform_for_normals(const mat4s *matrix)
{
	float shrink = 1 / max_float(transform_stretch(matrix), 1e-18f);
	float sign = transform_mirrors(matrix) ? -1 : 1;
	mat4s result = glms_mat4_identity();
	for (int axis = 0; axis < 3; axis++)
		result.col[axis] =
			glms_vec4(glms_vec3_cross(glms_vec3_scale(axis_of(matrix, axis + 1), shrink),
		                              glms_vec3_scale(axis_of(matrix, axis + 2), shrink * sign)),
		              0);
	return result;
}
