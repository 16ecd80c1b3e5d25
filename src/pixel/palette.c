#include "pixel/palette.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "pixel/dither.h"
#include "pixel/quantize.h"

#define SAMPLE_COUNT 24576
#define MAX_PINNED 32
#define CUBE_SHIFT (8 - PALETTE_CUBE_BITS)

static int light_of_level(const struct palette *palette, int level)
{
	int range = palette->lighting.brightest - palette->lighting.darkest;
	return palette->lighting.darkest + range * level / max_int(palette->level_count - 1, 1);
}

/* Every other sample stays unlit: a texel must find its own colour before it can be shaded. */
static void sample_swatch(uint32_t *samples, int count, const struct swatch *swatch,
                          const struct palette *palette)
{
	const struct surface *surface = &swatch->surface;
	int64_t area = (int64_t)surface->width * surface->height;
	struct random random = {0};
	for (int i = 0; i < count; i++) {
		int64_t at = (area * i + random_below(&random, (uint32_t)area)) / count;
		uint32_t color = surface_row(surface, (int)(at / surface->width))[at % surface->width];
		if (i % 2 && !swatch->unlit) {
			int level = (int)random_below(&random, palette->level_count);
			color = lighting_apply(&palette->lighting, color, light_of_level(palette, level));
		}
		samples[i] = color | COLOR_BLACK;
	}
}

static bool choose_colors(struct palette *palette, const struct palette_recipe *recipe,
                          struct error *error)
{
	uint32_t *samples = allocate(SAMPLE_COUNT, sizeof(*samples), error);
	if (!samples)
		return false;
	float total_weight = 0;
	for (size_t i = 0; i < recipe->swatch_count; i++)
		total_weight += recipe->swatches[i].weight;

	int pinned = 0, sampled = 0;
	palette->colors[pinned++] = recipe->background | COLOR_BLACK;
	if (recipe->lighting.darkest == -LIGHT_FULL &&
	    (recipe->lighting.shadow | COLOR_BLACK) != palette->colors[0])
		palette->colors[pinned++] = recipe->lighting.shadow | COLOR_BLACK;
	for (size_t i = 0; i < recipe->swatch_count; i++) {
		const struct swatch *swatch = &recipe->swatches[i];
		/* A flat colour, such as a brand's, comes out exactly. */
		if (swatch->surface.width * swatch->surface.height == 1 && pinned < MAX_PINNED)
			palette->colors[pinned++] = swatch->surface.pixels[0] | COLOR_BLACK;
		float share = swatch->weight > 0 ? swatch->weight / total_weight : 0;
		int count = min_int((int)(share * SAMPLE_COUNT), SAMPLE_COUNT - sampled);
		sample_swatch(samples + sampled, count, swatch, palette);
		sampled += count;
	}
	palette->count = quantize(palette->colors, pinned, samples, sampled, &palette->finder);
	free(samples);
	return true;
}

static void build_light_table(struct palette *palette)
{
	for (int level = 0; level < palette->level_count; level++) {
		int light = light_of_level(palette, level);
		for (int i = 0; i < palette->count; i++)
			palette->light[level][i] = palette_nearest(
				palette, lighting_apply(&palette->lighting, palette->colors[i], light));
	}
}

static void build_mid_table(struct palette *palette)
{
	for (int a = 0; a < palette->count; a++) {
		for (int b = 0; b <= a; b++) {
			uint32_t mean = color_mix(palette->colors[a], palette->colors[b], 128);
			palette->mid[a][b] = palette->mid[b][a] = palette_nearest(palette, mean);
		}
	}
}

static int cube_index(int red, int green, int blue)
{
	return (red >> CUBE_SHIFT << PALETTE_CUBE_BITS | green >> CUBE_SHIFT) << PALETTE_CUBE_BITS |
	       blue >> CUBE_SHIFT;
}

static uint8_t coarse_index(const struct palette *palette, uint32_t color)
{
	return palette->cube[cube_index(color_red(color), color_green(color), color_blue(color))];
}

static void build_cube(struct palette *palette)
{
	const int step = 1 << CUBE_SHIFT;
	for (int red = step / 2; red < 256; red += step) {
		for (int green = step / 2; green < 256; green += step) {
			for (int blue = step / 2; blue < 256; blue += step)
				palette->cube[cube_index(red, green, blue)] =
					palette_nearest(palette, color_pack(255, red, green, blue));
		}
	}
	/* The first entries are the flat colours, which must map to themselves. */
	for (int i = min_int(palette->count, MAX_PINNED) - 1; i >= 0; i--) {
		uint32_t color = palette->colors[i];
		palette->cube[cube_index(color_red(color), color_green(color), color_blue(color))] =
			(uint8_t)i;
	}
}

struct palette *palette_create(const struct palette_recipe *recipe, struct error *error)
{
	struct palette *palette = allocate(1, sizeof(*palette), error);
	if (!palette)
		return NULL;
	palette->lighting = recipe->lighting;
	bool lit = lighting_is_on(&recipe->lighting);
	palette->level_count = lit ? clamp_int(recipe->level_count, 2, PALETTE_MAX_LEVELS) : 1;

	if (recipe->fixed_colors) {
		palette->count = min_int(recipe->fixed_count, PALETTE_SIZE);
		for (int i = 0; i < palette->count; i++)
			palette->colors[i] = recipe->fixed_colors[i] | COLOR_BLACK;
	} else if (!choose_colors(palette, recipe, error)) {
		free(palette);
		return NULL;
	}

	nearest_finder_init(&palette->finder, palette->colors, palette->count);
	build_light_table(palette);
	build_mid_table(palette);
	build_cube(palette);
	return palette;
}

uint8_t palette_nearest(const struct palette *palette, uint32_t color)
{
	return nearest_find(&palette->finder, color);
}

/* By up to about half the usual gap between a palette's colours. */
static inline int dither_channel(int value, int threshold)
{
	return clamp_int(value + (threshold - DITHER_LEVELS / 2) / 4, 0, 255);
}

static inline uint32_t dither_color(uint32_t color, int threshold)
{
	return color_pack(255, dither_channel(color_red(color), threshold),
	                  dither_channel(color_green(color), threshold),
	                  dither_channel(color_blue(color), threshold));
}

bool palette_index_texture(const struct palette *palette, struct texture *texture, bool dither,
                           struct error *error)
{
	if (!texture->indices && !(texture->indices = allocate(texture->texel_count, 1, error)))
		return false;
	uint8_t *out = texture->indices;
	for (int i = 0; i < texture->level_count; i++) {
		const struct surface *level = &texture->levels[i];
		for (int y = 0; y <= level->height; y++, out += level->stride)
			palette_map_exactly(palette, out, surface_row(level, y), dither_if(dither, 0, y),
			                    level->width + 1);
	}
	return true;
}

void palette_reindex_texture(const struct palette *palette, struct texture *texture)
{
	palette_map(palette, texture->indices, texture->levels[0].pixels, dither_none,
	            (int)texture->texel_count);
}

void palette_map(const struct palette *palette, uint8_t *out, const uint32_t *colors,
                 const uint8_t *dither, int count)
{
	for (int i = 0; i < count; i++) {
		uint32_t color = colors[i];
		if (dither != dither_none)
			color = dither_color(color, dither[i % DITHER_SIDE]);
		out[i] = coarse_index(palette, color);
	}
}

void palette_map_tile(const struct palette *palette, const struct index_tile *out,
                      const struct tile *colors, bool dither)
{
	struct rect area = out->area;
	for (int y = area.y; y < rect_bottom(area); y++)
		palette_map(palette, index_tile_at(out, area.x, y), tile_at(colors, area.x, y),
		            dither_if(dither, area.x, y), area.width);
}

void palette_map_exactly(const struct palette *palette, uint8_t *out, const uint32_t *colors,
                         const uint8_t *dither, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = palette_nearest(palette, dither_color(colors[i], dither[i % DITHER_SIDE]));
}

void palette_shade(const struct palette *palette, uint8_t *out, const uint8_t *indices,
                   const int16_t *light, const uint8_t *dither, int count)
{
	int darkest = palette->lighting.darkest, range = palette->lighting.brightest - darkest;
	uint32_t levels_per_light_q22 =
		((uint32_t)(palette->level_count - 1) << 22) / max_int(range, 1);
	for (int i = 0; i < count; i++) {
		uint32_t level_q22 =
			(uint32_t)clamp_int(light[i] - darkest, 0, range) * levels_per_light_q22;
		uint32_t threshold_q22 = (2u * dither[i % DITHER_SIDE] + 1) << 15;
		out[i] = palette->light[(level_q22 + threshold_q22) >> 22][indices[i]];
	}
}

void palette_expand(const struct palette *palette, uint32_t *out, const uint8_t *indices, int count)
{
	for (int i = 0; i < count; i++)
		out[i] = palette->colors[indices[i]];
}

void palette_mid(const struct palette *palette, uint8_t *out, const uint8_t *a, const uint8_t *b,
                 int count)
{
	for (int i = 0; i < count; i++)
		out[i] = palette->mid[a[i]][b[i]];
}

/* The colours may have changed since the tables were built, which leaves only a plain search. */
static uint8_t index_of(const struct palette *palette, uint32_t color)
{
	uint8_t index = coarse_index(palette, color);
	if (palette->colors[index] != color)
		index = palette_nearest(palette, color);
	for (int i = 0; palette->colors[index] != color && i < palette->count; i++) {
		if (palette->colors[i] == color)
			index = (uint8_t)i;
	}
	return index;
}

void palette_over(const struct palette *palette, uint32_t *colors, const uint32_t *top, int opacity,
                  int count)
{
	for (int i = 0; i < count; i++) {
		if (top[i] != 0)
			colors[i] = palette->colors[coarse_index(
				palette, color_over(color_scale(top[i], opacity), colors[i]))];
	}
}

void palette_half_over(const struct palette *palette, uint32_t *colors, const uint32_t *top,
                       int count)
{
	for (int i = 0; i < count; i++) {
		if (top[i] == 0)
			continue;
		uint8_t above = coarse_index(palette, color_over(top[i], colors[i]));
		colors[i] = palette->colors[palette->mid[index_of(palette, colors[i])][above]];
	}
}
