#pragma once

#include "geometry/kernels/pbr.h"
#include "geometry/vector.h"

/* The side that shows a mirror's reflections sharply enough for a large screen. */
#define ENVIRONMENT_SIDE 256

/* The linear light that arrives from a direction, whose length is 1. */
typedef vec3s radiance_source(const void *context, vec3s direction);

/* It takes a while. `side` is a power of two, from 64. Release it with free(). */
struct environment *environment_create(radiance_source *source, const void *context, int side,
                                       struct error *error);
struct environment *environment_copy(const struct environment *environment, struct error *error);

float environment_roughness(int level);
/* Where in the texels a level of roughness lies. */
struct surface environment_level(const struct environment *environment, int level);
/* Of a point of an octahedral map, from 0 to 1 each way. */
vec3s environment_direction(float u, float v);

/* An equirectangular picture, as three floats for each pixel. Its middle column lies toward +X. */
struct panorama {
	const float *light;
	struct size size;
};

/* `context` is a struct panorama. */
vec3s panorama_radiance(const void *context, vec3s direction);
