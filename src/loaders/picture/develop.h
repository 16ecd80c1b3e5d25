#pragma once

#include "loaders/picture/document.h"

/* From an image as it is stored to the pixels that were asked for. */

struct sizing {
	struct size scaled; /* the whole image */
	struct size kept;   /* its middle */
	bool is_drawing;
};

/* Both sizes are those of the image as it is stored, before it is turned upright. */
struct sizing sizing_for(VipsImage *image, struct size box, enum picture_fit fit);

/* Sets the job's output, and the size and opacity in its info. It unreferences the image. */
bool develop(struct job *job, VipsImage *image, struct sizing sizing, struct error *error);
