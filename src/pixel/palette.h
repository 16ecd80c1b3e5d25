#pragma once

#include "pixel/light.h"
#include "pixel/nearest.h"
#include "pixel/texture.h"
#include "pixel/tile.h"

#define PALETTE_SIZE 256
#define PALETTE_MAX_LEVELS 256
#define PALETTE_CUBE_BITS 6

/* Up to 256 opaque colours, and the tables with which drawing works on their indices. */
struct palette {
	int count;
	uint32_t colors[PALETTE_SIZE];

	struct lighting lighting;
	int level_count; /* evenly spaced from the darkest light to the brightest */
	uint8_t light[PALETTE_MAX_LEVELS][PALETTE_SIZE];
	uint8_t mid[PALETTE_SIZE][PALETTE_SIZE];
	uint8_t cube[1 << 3 * PALETTE_CUBE_BITS]; /* the entry nearest each coarse colour */
	struct nearest_finder finder;
};

/* Colours that a palette should serve. A flat colour is a surface of one pixel. */
struct swatch {
	struct surface surface;
	float weight; /* its share, beside the others' */
	bool unlit;   /* such as a background */
};

struct palette_recipe {
	const struct swatch *swatches;
	size_t swatch_count;
	uint32_t background;          /* always among the colours */
	const uint32_t *fixed_colors; /* if not NULL, the palette itself: swatches are not read */
	int fixed_count;              /* at least 1 */
	struct lighting lighting;
	int level_count;
};

/* Takes some tens of milliseconds. Release it with free(). */
struct palette *palette_create(const struct palette_recipe *recipe, struct error *error);

/* Exact, by squared RGB distance. */
uint8_t palette_nearest(const struct palette *palette, uint32_t color);

/* Allocates the texture's `indices` if need be, and fills them for all levels. */
bool palette_index_texture(const struct palette *palette, struct texture *texture, bool dither,
                           struct error *error);

/* Refreshes the indices of a texture that has them, fast enough for every frame. */
void palette_reindex_texture(const struct palette *palette, struct texture *texture);

/* Maps colours of the same area, as palette_map does. */
void palette_map_tile(const struct palette *palette, const struct index_tile *out,
                      const struct tile *colors, bool dither);

/* In the following, `dither` comes from dither_at, or is dither_none. */

/* Fast enough for every frame, through `cube`. */
void palette_map(const struct palette *palette, uint8_t *out, const uint32_t *colors,
                 const uint8_t *dither, int count);
/* Exact, and some ten times slower. */
void palette_map_exactly(const struct palette *palette, uint8_t *out, const uint32_t *colors,
                         const uint8_t *dither, int count);
/* Through the light table. `out` may be `indices`. */
void palette_shade(const struct palette *palette, uint8_t *out, const uint8_t *indices,
                   const int16_t *light, const uint8_t *dither, int count);
void palette_expand(const struct palette *palette, uint32_t *out, const uint8_t *indices,
                    int count);
/* Through the mid-colour table. `out` may be `a`. */
void palette_mid(const struct palette *palette, uint8_t *out, const uint8_t *a, const uint8_t *b,
                 int count);
/* Lays `top` on `colors` at an opacity out of 255, and maps what it touches to the palette. */
void palette_over(const struct palette *palette, uint32_t *colors, const uint32_t *top, int opacity,
                  int count);
/* Lays `top` at half opacity on `colors`, which are the palette's, by the mid-colour table. */
void palette_half_over(const struct palette *palette, uint32_t *colors, const uint32_t *top,
                       int count);
