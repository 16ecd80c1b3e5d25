#pragma once

#include "geometry/quad.h"
#include "geometry/vector.h"

/* Applied from the last member to the first. */
struct placement {
	vec3s position;
	vec3s degrees; /* about X, then Y, then Z */
	vec3s shear;   /* x gains this much of y; x of z; and y of z */
	vec3s scale;
};

mat4s placement_matrix(const struct placement *placement);
mat4s rotation_matrix(vec3s degrees);

/*
 * The placement of something at `eye` whose -Z points at `target`, with its Y as upright as can be.
 */
mat4s placement_looking_at(vec3s eye, vec3s target);

static inline vec3s transform_point(const mat4s *matrix, vec3s point)
{
	const vec4s *c = matrix->col;
	return (vec3s){{c[0].x * point.x + c[1].x * point.y + c[2].x * point.z + c[3].x,
	                c[0].y * point.x + c[1].y * point.y + c[2].y * point.z + c[3].y,
	                c[0].z * point.x + c[1].z * point.y + c[2].z * point.z + c[3].z}};
}

static inline vec3s transform_direction(const mat4s *matrix, vec3s direction)
{
	const vec4s *c = matrix->col;
	return (vec3s){{c[0].x * direction.x + c[1].x * direction.y + c[2].x * direction.z,
	                c[0].y * direction.x + c[1].y * direction.y + c[2].y * direction.z,
	                c[0].z * direction.x + c[1].z * direction.y + c[2].z * direction.z}};
}

/* No direction grows by more than this. It is exact where there is no shear. */
float transform_stretch(const mat4s *matrix);
bool transform_mirrors(const mat4s *matrix);
/* Carries normals as `matrix` carries points. Even scaling leaves their length alone. */
mat4s transform_for_normals(const mat4s *matrix);
