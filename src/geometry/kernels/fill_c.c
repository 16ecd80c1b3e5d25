#include "geometry/kernels/lanes_c.h"

#include "geometry/kernels/fill_lanes.h"

const struct fill_kernels fill_kernels_c = FILL_KERNELS;
const struct pbr_kernels pbr_kernels_c = PBR_KERNELS;
