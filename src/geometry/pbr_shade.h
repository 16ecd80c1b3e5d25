#pragma once

#include "geometry/block.h"

/*
 * Gathers stretches of one batch's material into chunks, and shades each into the block's pixels.
 */
struct pbr_shader {
	const struct block *block;
	const struct batch *batch; /* NULL before the first */
	struct pbr_job job;
	struct pbr_points *points;

	int count, stretch_count;
	struct stretch *stretches;
};

void pbr_shader_init(struct pbr_shader *shader, const struct block *block, struct scratch *scratch);

void pbr_shader_begin(struct pbr_shader *shader, const struct batch *batch);
void pbr_shader_add(struct pbr_shader *shader, struct stretch stretch);
void pbr_shader_flush(struct pbr_shader *shader);

/* For finding holes: gives each of the stretch's pixels its alpha, and no colour. */
void pbr_shader_find_alphas(struct pbr_shader *shader, uint32_t *out, struct stretch stretch);
