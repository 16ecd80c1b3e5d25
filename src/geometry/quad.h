#pragma once

#include <stdint.h>
#include <string.h>

/*
 * Four floats for set-up code that all tiers share. The compiler uses whatever vectors the whole
 * build may assume, or none, and the results are the same.
 */
typedef float quad __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t quad_bits __attribute__((vector_size(sizeof(quad))));

static inline quad quad_all(float value)
{
	return (quad){value, value, value, value};
}

/* Of a vector inside a larger struct, whose next member comes along unused. */
static inline quad quad_load(const void *from)
{
	quad loaded;
	memcpy(&loaded, from, sizeof(loaded));
	return loaded;
}

/* Of their first three numbers. */
static inline float quad_dot(quad a, quad b)
{
	quad products = a * b;
	return products[0] + products[1] + products[2];
}

static inline quad quad_clamp(quad a, quad least, quad most)
{
	quad_bits above = a > least;
	a = (quad)(((quad_bits)a & above) | ((quad_bits)least & ~above));
	quad_bits below = a < most;
	return (quad)(((quad_bits)a & below) | ((quad_bits)most & ~below));
}
