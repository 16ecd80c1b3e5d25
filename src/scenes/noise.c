#include "scenes/noise.h"

#include "base/maths.h"
#include "base/random.h"

/* A plane through a lattice point, whose slope the point's hash decides. */
static inline float slope_at(uint32_t column, uint32_t row, float dx, float dy, uint32_t seed)
{
	uint32_t bits = hash32(seed + column + (row << 12));
	return ((float)(int16_t)bits * dx + (float)(int16_t)(bits >> 16) * dy) * 0x1p-14f;
}

static inline float ease(float t)
{
	return t * t * t * (t * (t * 6 - 15) + 10);
}

static float one_octave(float u, float v, int cells, uint32_t seed)
{
	/* Whole repeats change nothing, and with them truncation rounds down. */
	float x = (u + 8) * (float)cells, y = (v + 8) * (float)cells;
	uint32_t mask = (uint32_t)cells - 1, column = (uint32_t)(int)x, row = (uint32_t)(int)y;
	x -= (float)(int)column;
	y -= (float)(int)row;
	uint32_t left = column & mask, right = (column + 1) & mask;
	uint32_t top = row & mask, bottom = (row + 1) & mask;
	float upper =
		mix_float(slope_at(left, top, x, y, seed), slope_at(right, top, x - 1, y, seed), ease(x));
	float lower = mix_float(slope_at(left, bottom, x, y - 1, seed),
	                        slope_at(right, bottom, x - 1, y - 1, seed), ease(x));
	return mix_float(upper, lower, ease(y));
}

float noise_at(float u, float v, int cells, int octaves, uint32_t seed)
{
	float sum = 0, height = 0.8f;
	for (int i = 0; i < octaves; i++) {
		seed = hash32(seed + 1);
		sum += height * one_octave(u, v, cells << i, seed);
		height *= 0.5f;
	}
	return sum;
}
