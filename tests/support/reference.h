#pragma once

/* Plain floating-point statements of sampling and shading, to hold the kernels against. */

#include <math.h>

#include "pixel/color.h"
#include "pixel/texture.h"

struct real_color {
	double channels[3];
};

static inline int wrapped_texel(int index, int side, enum texture_wrap wrap)
{
	int period = wrap == TEXTURE_MIRROR ? 2 * side : side;
	index = (index % period + period) % period;
	return index < side ? index : period - 1 - index;
}

/* `u` and `v` run from 0 to 1 across the picture. */
static inline struct real_color reference_bilinear(const struct surface *picture,
                                                   enum texture_wrap wrap, double u, double v)
{
	double x = u * picture->width - 0.5, y = v * picture->height - 0.5;
	struct real_color color = {0};
	for (int corner = 0; corner < 4; corner++) {
		double column = floor(x) + (corner & 1), row = floor(y) + (corner >> 1);
		uint32_t texel = surface_row(
			picture, wrapped_texel((int)row, picture->height,
		                           wrap))[wrapped_texel((int)column, picture->width, wrap)];
		for (int c = 0; c < 3; c++)
			color.channels[c] +=
				(1 - fabs(x - column)) * (1 - fabs(y - row)) * color_channel(texel, c);
	}
	return color;
}

/* Toward black at a light of -1, and toward white at 1. */
static inline uint32_t reference_shade(struct real_color color, double light)
{
	uint32_t shaded = COLOR_BLACK;
	for (int c = 0; c < 3; c++) {
		double value =
			color.channels[c] + fmin(fabs(light), 1) * ((light < 0 ? 0 : 255) - color.channels[c]);
		shaded |= (uint32_t)lround(value) << 8 * c;
	}
	return shaded;
}
