#pragma once

#include "pixel/surface.h"

#define GRADIENT_MAX_COLORS 8

/* Colours that are evenly spaced across a canvas, as in CSS. */
struct gradient {
	int count;                            /* 0 for no gradient, else at least 2 */
	uint32_t colors[GRADIENT_MAX_COLORS]; /* not premultiplied */
	struct gradient_course {
		bool radial;   /* from the centre to the corners */
		float degrees; /* or else its direction, clockwise from upward */
	} course;
};

/* Paints the part of the canvas whose top left is at (x, y), with dither in place of bands. */
void gradient_paint(const struct gradient *gradient, struct size canvas, int x, int y,
                    const struct surface *part);

/* One colour to stand for it, not premultiplied. */
uint32_t gradient_mean(const struct gradient *gradient);
