#pragma once

#include "base/keys/values.h"
#include "pixel/palette.h"
#include "pixel/ramp.h"

/* A tint as typed, or for one colour a dark shade of it, itself and a pale shade. */
struct color_list tint_colors(const struct color_list *typed);

/* A tint, fitted to a texture. Light never leads out of it. */
struct tint {
	struct ramp ramp;         /* for each brightness; the texture's own range spans all of it */
	struct lighting lighting; /* from its darkest colour, or the fog, to its lightest */
};

/* `fog` is 0 if there is none. The texture leaves out the last `reserve` of the colours. */
void tint_init(struct tint *tint, const struct color_list *colors, uint32_t fog, float reserve,
               const struct surface *texels);
/* From `a` at weight 0 to `b` at weight 256. */
void tint_mix(struct tint *out, const struct tint *a, const struct tint *b, int weight);

void tint_measure(uint8_t *brightness, const uint32_t *texels, size_t count);
/* `texels` give their transparency, and are NULL if they have none. */
void tint_apply(const struct tint *tint, uint32_t *out, const uint8_t *brightness,
                const uint32_t *texels, size_t count);

/* For a palette that was made for tint `from`: the colours its entries take under tint `to`. */
void tint_translate_palette(const struct palette *palette, const struct tint *from,
                            const struct tint *to, uint32_t colors[PALETTE_SIZE]);
