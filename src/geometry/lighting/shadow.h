#pragma once

#include "geometry/renderer.h"

#define SHADOW_SIDE 128

/* A round patch of floor. */
struct floor_patch {
	vec3s middle;
	float radius;
};

/*
 * How dark a floor is under broad light from above. Rows run along X, and follow one another in Z.
 */
struct shadow {
	float darkness[SHADOW_SIDE][SHADOW_SIDE]; /* from 0 to 1 */
	float heights[SHADOW_SIDE][SHADOW_SIDE], slice[SHADOW_SIDE][SHADOW_SIDE],
		spare[SHADOW_SIDE][SHADOW_SIDE];
};

/* The map covers the square round the patch. It is sharp where things touch, and soft elsewhere. */
void shadow_cast(struct shadow *shadow, const struct instance *instances, size_t count,
                 struct floor_patch patch);
