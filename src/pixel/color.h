#pragma once

#include "base/util.h"

/* A pixel is 0xAARRGGBB in a uint32_t, with the colour premultiplied by alpha. */

#define COLOR_BLACK 0xff000000u
#define COLOR_WHITE 0xffffffffu

static inline uint32_t color_pack(int alpha, int red, int green, int blue)
{
	return (uint32_t)alpha << 24 | (uint32_t)red << 16 | (uint32_t)green << 8 | (uint32_t)blue;
}

/* Channel 0 is blue, 1 green, 2 red and 3 alpha. */
static inline int color_channel(uint32_t color, int channel)
{
	return (int)(color >> 8 * channel & 0xff);
}

static inline int color_alpha(uint32_t color)
{
	return color_channel(color, 3);
}

static inline int color_red(uint32_t color)
{
	return color_channel(color, 2);
}

static inline int color_green(uint32_t color)
{
	return color_channel(color, 1);
}

static inline int color_blue(uint32_t color)
{
	return color_channel(color, 0);
}

/* From 0 to 255, with BT.709 weights. */
static inline int color_luma(uint32_t color)
{
	return (54 * color_red(color) + 183 * color_green(color) + 19 * color_blue(color) + 128) >> 8;
}

/* Every channel times `factor` / 255, rounded to nearest. */
static inline uint32_t color_scale(uint32_t color, int factor)
{
	uint32_t even = (color & 0x00ff00ff) * (uint32_t)factor + 0x00800080;
	uint32_t odd = (color >> 8 & 0x00ff00ff) * (uint32_t)factor + 0x00800080;
	even = (even + (even >> 8 & 0x00ff00ff)) >> 8 & 0x00ff00ff;
	odd = (odd + (odd >> 8 & 0x00ff00ff)) & 0xff00ff00;
	return even | odd;
}

static inline uint32_t color_premultiply(uint32_t straight)
{
	return color_scale(straight | COLOR_BLACK, color_alpha(straight));
}

static inline uint32_t color_over(uint32_t top, uint32_t bottom)
{
	return top + color_scale(bottom, 255 - color_alpha(top));
}

/* From `a` at weight 0 to `b` at weight 256, rounded to nearest. */
static inline uint32_t color_mix(uint32_t a, uint32_t b, int weight)
{
	uint32_t of_b = (uint32_t)weight, of_a = 256 - of_b;
	uint32_t even = (a & 0x00ff00ff) * of_a + (b & 0x00ff00ff) * of_b + 0x00800080;
	uint32_t odd = (a >> 8 & 0x00ff00ff) * of_a + (b >> 8 & 0x00ff00ff) * of_b + 0x00800080;
	return (even >> 8 & 0x00ff00ff) | (odd & 0xff00ff00);
}

/* Opaque. */
static inline uint32_t color_product(uint32_t a, uint32_t b)
{
	return color_pack(255, color_red(a) * color_red(b) / 255, color_green(a) * color_green(b) / 255,
	                  color_blue(a) * color_blue(b) / 255);
}
