#include "geometry/lanes_avx2.h"

#include "geometry/fill_lanes.h"

const struct fill_kernels fill_kernels_avx2 = FILL_KERNELS;
