#pragma once

#include "base/keys/values.h"

enum look_colors {
	LOOK_TRUE_COLOR,
	LOOK_256_COLORS,
};

/* How a slide presents its source, whatever that is. Zero is plain, on a clear background. */
struct look {
	uint32_t background;    /* not premultiplied */
	struct size resolution; /* zero for the canvas's own */
	bool soften, deinterlace;

	int colors;          /* enum look_colors */
	const char *palette; /* an indexed picture, or NULL to compute one */
	int light_levels;
	bool dither;

	/* No key sets these; they follow from an entrance. */
	bool by_letter;  /* its text comes or goes by letters or words */
	uint32_t ground; /* the flat colour that it lies on, if that is known */
};

/* All but `background`, whose default differs between slides and layers. */
extern const struct key look_keys[];
