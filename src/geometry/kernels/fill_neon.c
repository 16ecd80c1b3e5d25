#include "geometry/kernels/lanes_neon.h"

#include "geometry/kernels/fill_lanes.h"

const struct fill_kernels fill_kernels_neon = FILL_KERNELS;
const struct pbr_kernels pbr_kernels_neon = PBR_KERNELS;
