#include "geometry/lanes_c.h"

#include "geometry/fill_lanes.h"

const struct fill_kernels fill_kernels_c = FILL_KERNELS;
