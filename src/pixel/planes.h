#pragma once

#include "base/rect.h"

/*
 * A frame that the display hardware composes from two planes: a picture that it scales, and over
 * that the panel's usual buffer, whose alpha then counts. Where neither lies, the panel is black.
 */
struct planes {
	struct dmabuf_frame *video; /* the picture; if NULL, it is drawn in an underlay buffer */
	struct rect source;         /* the part of the picture to show */
	struct rect place;          /* where on the panel */
	struct rect overlay;        /* the part of the usual buffer to show; it may be empty */
};
