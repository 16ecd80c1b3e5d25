#pragma once

/* A triangle on the screen in each lane. */

#include "geometry/kernels/lanes.h"
#include "geometry/kernels/scan.h"

struct triangles {
	ints x[3], y[3];
	floats q[3], depth[3];
};

/* From a screen_vertex for each lane. */
static ALWAYS_INLINE void gather_corner(struct triangles *triangles, int corner,
                                        const void *const vertices[LANES])
{
	floats members[4];
	f_gather(members, vertices);
	triangles->x[corner] = f_bits(members[0]);
	triangles->y[corner] = f_bits(members[1]);
	triangles->q[corner] = members[2];
	triangles->depth[corner] = members[3];
}

/* From the first corner to the other two, in subpixels. */
struct sides {
	floats x[2], y[2];
	floats area; /* as signed_area gives, with exactly its sign */
};

static ALWAYS_INLINE struct sides sides_of(const struct triangles *triangles)
{
	struct sides sides;
	for (int k = 0; k < 2; k++) {
		sides.x[k] = f_from_ints(i_sub(triangles->x[k + 1], triangles->x[0]));
		sides.y[k] = f_from_ints(i_sub(triangles->y[k + 1], triangles->y[0]));
	}
	sides.area = f_cross(sides.x[0], sides.y[1], sides.y[0], sides.x[1]);
	return sides;
}

/* As pixels_around gives, along one axis. */
struct extents {
	ints start, end;
};

static ALWAYS_INLINE ints first_pixels(ints subpixels)
{
	return i_right_signed(i_add(subpixels, i_all(SUBPIXELS / 2 - 1)), SUBPIXEL_BITS);
}

static ALWAYS_INLINE struct extents extents_of(const ints at[3])
{
	return (struct extents){first_pixels(i_min(i_min(at[0], at[1]), at[2])),
	                        first_pixels(i_max(i_max(at[0], at[1]), at[2]))};
}

static ALWAYS_INLINE ints extents_length(struct extents extents)
{
	return i_sub(extents.end, extents.start);
}

static ALWAYS_INLINE struct extents extents_within(struct extents extents, ints start, ints end)
{
	return (struct extents){i_max(extents.start, start), i_min(extents.end, end)};
}
