#pragma once

#include "pixel/surface.h"

/*
 * Part of a picture, enlarged with Catmull-Rom splines. A pixel does not depend on the part that it
 * is asked for in, which libvips does not promise, and this is several times as fast.
 */
struct enlargement {
	struct size from, to; /* of the whole picture */
	struct rect part;     /* of `to` */
};

/* The part of the small picture that is needed. */
struct rect enlargement_source(const struct enlargement *enlargement);

/* `in` holds the source, and `out` takes the part. */
bool enlarge(const struct surface *out, const struct surface *in,
             const struct enlargement *enlargement, struct error *error);
