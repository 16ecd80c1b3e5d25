#pragma once

#include "geometry/array.h"
#include "geometry/vector.h"
#include "pixel/surface.h"

/* In pixels from the picture's bottom left corner. */
struct contour_point {
	vec2s at;
	vec2s normal; /* outward; zero at a corner */
};

/*
 * A closed line with the shape on its left: counter-clockwise round a shape, clockwise in a hole.
 */
struct contour {
	size_t first, count;
	float area; /* negative for a hole */
};

/* Zero is empty. */
struct contours {
	ARRAY_OF(struct contour_point) points;
	ARRAY_OF(struct contour) all;
};

/*
 * Traces where a picture's alpha passes one half. No two lines cross. Finish them even on failure.
 */
bool contours_trace(struct contours *contours, const struct surface *picture, struct error *error);
void contours_finish(struct contours *contours);

/* The corners of the box round the contours. */
void contours_bounds(const struct contours *contours, vec2s *low, vec2s *high);
