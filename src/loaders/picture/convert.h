#pragma once

#include "loaders/picture/document.h"
#include "pixel/surface.h"

/* From an image as it is stored to the pixels that were asked for. All sizes are upright. */

struct sizing {
	struct size scaled; /* the whole image */
	struct rect kept;   /* the part of that which is wanted */
	bool is_drawing;
	bool is_rough;    /* speed matters more than sharpness */
	bool deinterlace; /* of the rows as they are stored */
};

struct size upright_size(VipsImage *image);
struct sizing sizing_for(struct size own, struct size box, enum picture_fit fit);

/* `out` has the size of what is kept. It unreferences the image. */
bool convert(const struct surface *out, VipsImage *image, struct sizing sizing,
             struct error *error);

bool surface_is_opaque(const struct surface *surface);
