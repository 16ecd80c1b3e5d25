#pragma once

/* The fill kernels of every tier. A tier includes its own lanes_*.h first. */

#include "geometry/kernels/bin_lanes.h"
#include "geometry/kernels/depth_lanes.h"
#include "geometry/kernels/fit_lanes.h"
#include "geometry/kernels/ground_lanes.h"
#include "geometry/kernels/layer_lanes.h"
#include "geometry/kernels/light_lanes.h"
#include "geometry/kernels/pbr_lanes.h"
#include "geometry/kernels/project_lanes.h"
#include "geometry/kernels/search_lanes.h"
#include "geometry/kernels/sweep_lanes.h"

_Static_assert(LANES <= FILL_SLACK, "rows must have room for the last vector");
_Static_assert(CHANGE_BITS <= ID_SLACK, "and for the last search");

#define FILL_KERNELS                                                                            \
	{                                                                                           \
		.project = project, .fill_row = fill_row, .find_facings = find_facings,                 \
		.measure_faces = measure_faces, .fill_depth = fill_depth,                               \
		.find_occluders = find_occluders, .find_changes = find_changes,                         \
		.find_contrasts = find_contrasts, .fit = fit, .sweep = sweep, .sweep_body = sweep_body, \
		.map_linear = map_linear, .bump = bump, .light = light, .reflect = reflect,             \
		.apply_light = apply_light, .polish = polish, .fill_ground = fill_ground,               \
	}
