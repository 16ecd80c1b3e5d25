#pragma once

#include "scenes/content/picture_config.h"
#include "scenes/content/projection.h"

/* Where a picture lies on its canvas, and how it is cropped and panned. */
struct image_layout {
	struct rect area; /* on the canvas */
	bool blurs;       /* a blurred copy is to fill the rest */

	struct size scaled; /* the whole picture, as it is to be loaded */
	struct rect crop;   /* the part of that which the area shows, at the widest */

	/* Toward which side a pan closes in, from 0 to 1. */
	bool pans;
	double pan_x, pan_y;
};

/* The seed chooses a pan that has no focus. */
struct image_layout image_layout_of(const struct picture_config *config,
                                    const struct overview_info *overview, struct size canvas,
                                    uint32_t seed);

/* What the area shows, in the scaled picture's pixels. `closeness` runs from 0 to 1. */
struct window image_layout_window(const struct image_layout *layout, double closeness);

/* The part of the scaled picture that some part of the canvas needs, at any closeness. */
struct rect image_layout_source(const struct image_layout *layout, struct rect viewport);
