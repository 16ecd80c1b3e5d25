#pragma once

/* `noise` and `random`, which are the same for one value as in vector lanes. */

#include "base/maths.h"
#include "base/random.h"

/* A coordinate of any size: the cell that it lies in, which wraps, and its place there. */
struct lattice_point {
	uint32_t cell;
	float place;
};

static inline uint32_t lattice_cell(double whole)
{
	return fabs(whole) < 0x1p62 ? (uint32_t)(int64_t)whole : 0;
}

/* The slope that a corner's bits choose, times the way from that corner. */
static ALWAYS_INLINE float noise_corner(uint32_t corner, float x, float y, float z)
{
	uint32_t bits = hash32(corner);
	return (float)((int32_t)(bits & 0x3ff) - 512) * x +
	       (float)((int32_t)(bits >> 10 & 0x3ff) - 512) * y +
	       (float)((int32_t)(bits >> 20 & 0x3ff) - 512) * z;
}

static ALWAYS_INLINE float noise_fade(float place)
{
	return place * place * place * (10 + place * (6 * place - 15));
}

#define NOISE_STEP_X 0x9e3779b1u
#define NOISE_STEP_Y 0x7feb352du
#define NOISE_STEP_Z 0x846ca68bu

static ALWAYS_INLINE float noise_face(uint32_t corner, float x, float y, float z)
{
	uint32_t below = corner + NOISE_STEP_Y;
	float across = noise_fade(x);
	return mix_float(mix_float(noise_corner(corner, x, y, z),
	                           noise_corner(corner + NOISE_STEP_X, x - 1, y, z), across),
	                 mix_float(noise_corner(below, x, y - 1, z),
	                           noise_corner(below + NOISE_STEP_X, x - 1, y - 1, z), across),
	                 noise_fade(y));
}

/* Gradient noise, from -1 to 1. */
static ALWAYS_INLINE float formula_noise(struct lattice_point x, struct lattice_point y,
                                         struct lattice_point z, uint32_t seed)
{
	uint32_t corner =
		hash32(seed) + x.cell * NOISE_STEP_X + y.cell * NOISE_STEP_Y + z.cell * NOISE_STEP_Z;
	float value = mix_float(noise_face(corner, x.place, y.place, z.place),
	                        noise_face(corner + NOISE_STEP_Z, x.place, y.place, z.place - 1),
	                        noise_fade(z.place));
	return clamp_float(value * (1.6f / 512), -1, 1);
}

/* From 0 up to 1. */
static ALWAYS_INLINE float formula_random(uint32_t x, uint32_t y, uint32_t z, uint32_t seed)
{
	return (float)(int32_t)(hash_pair(hash_pair(hash_pair(seed, z), y), x) >> 8) * 0x1p-24f;
}
