#pragma once

#include "geometry/pipeline.h"

#define LIT_POINTS_MAX 128

/* Vertices or faces, gathered into rows for the kernel that also lights pixels. */
struct lit_points {
	float normal[3][LIT_POINTS_MAX], to_eye[2][LIT_POINTS_MAX];
	float diffuse[LIT_POINTS_MAX], gloss[LIT_POINTS_MAX];
};

/* Both vectors are in the camera's space. */
static inline void lit_points_set(struct lit_points *points, int index, const struct lens *lens,
                                  vec3s position, vec3s normal)
{
	float scale =
		lens->projection == PROJECTION_PERSPECTIVE ? -1 / max_float(-position.z, lens->near) : 0;
	for (int axis = 0; axis < 3; axis++)
		points->normal[axis][index] = normal.raw[axis];
	points->to_eye[0][index] = position.x * scale;
	points->to_eye[1][index] = position.y * scale;
}

static inline void lit_points_light(struct lit_points *points, const struct light_rig *rig,
                                    const struct material *material, int count)
{
	/* The last vector's spare lanes must hold numbers that are quick to compute with. */
	for (int i = count; i % FILL_SLACK; i++) {
		points->normal[0][i] = points->normal[1][i] = points->normal[2][i] = 1;
		points->to_eye[0][i] = points->to_eye[1][i] = 0;
	}
	struct surface_rows rows = {{points->normal[0], points->normal[1], points->normal[2]},
	                            {points->to_eye[0], points->to_eye[1]}};
	fill_kernels()->light(points->diffuse, points->gloss, &rows, rig,
	                      (struct sheen){material->gloss, material->shininess}, count);
}
