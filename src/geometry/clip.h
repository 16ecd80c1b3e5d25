#pragma once

#include "geometry/lens.h"

/* A point of a triangle or line, and its share of each of the original corners. */
struct clip_corner {
	struct clip_point point;
	float weights[3];
};

typedef void piece_handler(void *context, const struct clip_corner corners[3]);

/*
 * Hands over what lies inside the lens's planes and guard band, as triangles. With a finite
 * `tolerance_pixels` they are split until the middle of each edge projects within that of its
 * middle on screen. Both cuts depend on an edge's ends alone, so neighbours agree.
 */
void clip_triangle(const struct lens *lens, const struct clip_point points[3],
                   float tolerance_pixels, piece_handler *handle, void *context);

/* Cohen-Sutherland. Returns whether anything is left. */
bool clip_line(const struct lens *lens, struct clip_corner ends[2]);

/* Whether the viewer sees the corners counter-clockwise, even if some lie behind the camera. */
bool faces_viewer(const struct clip_point points[3]);
