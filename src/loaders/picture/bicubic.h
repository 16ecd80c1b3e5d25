#pragma once

#include "pixel/surface.h"

/*
 * Part of a picture, enlarged with Catmull-Rom splines. A pixel does not depend on the part that it
 * is asked for in, which libvips does not promise, and this is several times as fast.
 */
struct bicubic {
	struct size from, to; /* of the whole picture */
	struct rect part;     /* of `to` */
};

/* The part of the small picture that is needed. */
struct rect bicubic_source(const struct bicubic *bicubic);

/* `in` holds the source, and `out` takes the part. */
bool bicubic_enlarge(const struct surface *out, const struct surface *in,
                     const struct bicubic *bicubic, struct error *error);
