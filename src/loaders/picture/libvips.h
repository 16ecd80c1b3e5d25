#pragma once

#include <vips/vips.h>

#include "pixel/surface.h"

/* Between libvips's errors and images and our own. */

/* Reports libvips's last error, and returns false. */
bool error_from_vips(struct error *error);

/* Borrows the bytes, which are not premultiplied. */
VipsImage *image_of_rgba(const void *pixels, struct size size, struct error *error);
/* A copy without alpha; NULL on failure. */
VipsImage *image_of_surface(const struct surface *surface);
