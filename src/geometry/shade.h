#pragma once

#include "geometry/block.h"

/* Rows for shading one stretch at a time. */
struct shader {
	const struct block *block;
	ptrdiff_t stride; /* of the rows of floats */
	uint32_t *positions, *colors, *spare;
	int16_t *levels, *light;
	uint8_t *bytes;
	int *changes;
	float *pixel_levels;
	float *normals, *bodies;    /* several rows each */
	float *lit;                 /* diffuse light, then gloss */
	float *to_eye_x, *to_eye_y; /* for each column of the block; for the current row */
};

void shader_init(struct shader *shader, const struct block *block, struct scratch *scratch);

/* It may write FILL_SLACK pixels too many. */
void shade_stretch(const struct shader *shader, uint32_t *out, const struct stretch *stretch);
