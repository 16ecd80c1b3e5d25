#pragma once

#include "base/util.h"

/* For checking a loader's numbers. Both are false for NaN. */

static inline bool all_between(const float *values, size_t count, float low, float high)
{
	for (size_t i = 0; i < count; i++)
		if (!(values[i] >= low && values[i] <= high))
			return false;
	return true;
}

static inline bool all_within(const float *values, size_t count, float limit)
{
	return all_between(values, count, -limit, limit);
}
