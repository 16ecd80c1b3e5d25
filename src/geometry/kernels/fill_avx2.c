/* For x86, gcc does not otherwise interleave the long chains of results that the kernels have. */
#ifndef __clang__
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "geometry/kernels/lanes_avx2.h"

#include "geometry/kernels/fill_lanes.h"

const struct fill_kernels fill_kernels_avx2 = FILL_KERNELS;
const struct pbr_kernels pbr_kernels_avx2 = PBR_KERNELS;
