#pragma once

#include <math.h>

#include "pixel/color.h"

/* The sRGB curve, from 0 to 1, for work that is done once rather than for each pixel. */

static inline float srgb_to_linear(float value)
{
	return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static inline float srgb_from_linear(float light)
{
	light = clamp_float(light, 0, 1);
	return light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

static inline void color_to_linear(float rgb[3], uint32_t color)
{
	for (int i = 0; i < 3; i++)
		rgb[i] = srgb_to_linear((float)color_channel(color, 2 - i) / 255);
}

/* Not premultiplied. */
static inline uint32_t color_from_linear(const float rgb[3], float alpha)
{
	return color_pack(
		(int)lroundf(255 * clamp_float(alpha, 0, 1)), (int)lroundf(255 * srgb_from_linear(rgb[0])),
		(int)lroundf(255 * srgb_from_linear(rgb[1])), (int)lroundf(255 * srgb_from_linear(rgb[2])));
}
