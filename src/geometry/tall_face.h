#pragma once

#include "geometry/pipeline.h"

/* Faces with more rows than this are worth listing band by band. */
#define TALL_ROWS (BAND_ROWS * 3 / 2)

/*
 * A long face, as CAD models are made of, is listed in each band with only the columns, depth and
 * outlines that it has there. Returns the number of items, which is at most one for each band.
 */
int tall_face_list(struct bin_item *items, struct bin_item whole,
                   const struct screen_vertex *const corners[3], int least_nearness);
