#pragma once

#include "scenes/effects/effect.h"
#include "scenes/effects/tint.h"
#include "warp/paint.h"

/* An effect's paint: its texture, tinted and, with 256 colours, mapped to a palette. */
struct effect_texture {
	struct paint paint;
	float u_periods, v_periods; /* of the texture, in a formula's distance of 1 */
	uint32_t centre;            /* of the picture, in 2^-32 of a period */
	struct scene_texture loaded;
	uint64_t digest; /* of all in the paint but the range of its light; 0 if that may change */

	const struct effect_config *config;
	struct texture tinted;
	uint8_t *brightness; /* of each loaded texel, if there is a tint */
	struct palette *palette;
	struct tint tints[2];
	uint32_t palette_ends[2][PALETTE_SIZE];
	int tint_weight;
	int64_t time_ns;
};

/* Of the effect it reads only the texture, its tint and the light. It may block. */
bool effect_texture_init(struct effect_texture *texture, const struct effect_config *config,
                         const struct grid_effect *effect, const struct scene_setup *setup,
                         struct error *error);
/* For one that was made in true colour: adds a palette that also serves a picture made from it. */
bool effect_texture_init_palette(struct effect_texture *texture, const struct surface *sample,
                                 const struct scene_setup *setup, struct error *error);
void effect_texture_finish(struct effect_texture *texture);

/* Brings the paint up to date, and reports on an effect that covers its canvas with it. */
void effect_texture_prepare(struct effect_texture *texture, const struct scene_frame *frame,
                            struct scene_report *report);
