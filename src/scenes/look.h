#pragma once

#include "pixel/gradient.h"
#include "scenes/box.h"

enum look_colors {
	LOOK_TRUE_COLOR,
	LOOK_256_COLORS,
};

/* A layer that is drawn in the palette of the slide under it. */
struct palette_user {
	const struct source *source;
	bool half_clear;
};

/* How a slide presents its source, whatever that is. Zero is plain, on a clear background. */
struct look {
	uint32_t background; /* not premultiplied; of a gradient, its mean */
	struct gradient gradient;
	struct box box; /* a scene keeps inside it; the compositor draws its corners and border */
	struct size resolution; /* zero for the canvas's own */
	bool soften;
	int deinterlace; /* KEY_UNSET is no, but for a video that is flagged as interlaced */

	int colors;          /* enum look_colors */
	const char *palette; /* an indexed picture, or NULL to compute one */
	int light_levels;
	bool dither;
	const struct palette_user *palette_users; /* a slide's, which follow from its layers */
	size_t palette_user_count;

	/* What it shares the picture with; or NULL. */
	const struct source *caption;
	const struct source *backdrop; /* of a layer: the source of the first slide that lists it */

	/* No key sets these; they follow from an entrance. */
	bool by_letter;  /* its text comes or goes by letters or words */
	uint32_t ground; /* the flat colour that it lies on, if that is known */
};

/* All but `background`, whose default differs between slides and layers. */
extern const struct key look_keys[];
