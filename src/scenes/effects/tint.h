#pragma once

#include "base/keys/values.h"
#include "pixel/palette.h"
#include "pixel/ramp.h"

/* A tint as typed, or for one colour a dark shade of it, itself and a pale shade. */
struct color_list tint_colors(const struct color_list *typed);

/* A colour for each brightness of a texel. The texture's own range spans all of the tint. */
void tint_init(struct ramp *tint, const struct color_list *colors, const struct surface *texels);

/* Recolours `count` texels, and keeps their transparency. */
void tint_apply(const struct ramp *tint, uint32_t *out, const uint32_t *texels, size_t count);

/* For a palette that was made for tint `from`: the colours its entries take under tint `to`. */
void tint_translate_palette(const struct palette *palette, const struct ramp *from,
                            const struct ramp *to, uint32_t colors[PALETTE_SIZE]);
