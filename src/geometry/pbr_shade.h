#pragma once

#include "geometry/block.h"

/* Gathers runs of one batch's material into chunks, and shades each into the block's pixels. */
struct pbr_shader {
	const struct block *block;
	const struct batch *batch; /* NULL before the first */
	struct pbr_job job;
	struct pbr_points *points;

	int count, run_count, span_count;
	struct pbr_run *runs;
	struct pbr_span {
		ptrdiff_t at; /* in the block */
		int count;
	} * spans; /* runs that follow one another, joined */
};

void pbr_shader_init(struct pbr_shader *shader, const struct block *block, struct scratch *scratch);

void pbr_shader_begin(struct pbr_shader *shader, const struct batch *batch);
/* The runs follow one another without a gap. */
void pbr_shader_add(struct pbr_shader *shader, const struct pbr_run *first,
                    const struct pbr_run *end);
void pbr_shader_flush(struct pbr_shader *shader);

/* For finding holes: gives each of a face's pixels from (x, y) its alpha, and no colour. */
void pbr_shader_find_alphas(struct pbr_shader *shader, uint32_t *out, struct facet *facet, int x,
                            int y, int count);
