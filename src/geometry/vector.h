#pragma once

#include <math.h>

/* Matrices then need no more alignment than calloc gives on 32-bit machines. */
#define CGLM_ALL_UNALIGNED
#include <cglm/struct.h>

#include "base/util.h"

static inline vec3s vector_of(const float xyz[3])
{
	return (vec3s){{xyz[0], xyz[1], xyz[2]}};
}

/* Zero stays zero. Unlike cglm's, this holds for a model measured in microns or in miles. */
static inline vec3s vector_unit(vec3s v)
{
	double length = sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
	double scale = length > 0 && isfinite(length) ? 1 / length : 0;
	return scale > 0 ? (vec3s){{v.x * scale, v.y * scale, v.z * scale}} : (vec3s){{0}};
}

/* Toward the side from which the corners run counter-clockwise, and twice the area long. */
static inline vec3s triangle_normal(vec3s a, vec3s b, vec3s c)
{
	return glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
}

/* Which axis a vector runs most nearly along. */
static inline int vector_main_axis(vec3s v)
{
	float x = fabsf(v.x), y = fabsf(v.y), z = fabsf(v.z);
	return x > y && x > z ? 0 : y > z ? 1 : 2;
}

/* From 0 to 1 as the distance goes from -blur to blur. */
static inline float soft_step(float distance, float blur)
{
	return glm_smoothstep(-blur, blur, distance);
}
