#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define PRINTF_LIKE(format_index, first_index) \
	__attribute__((format(printf, format_index, first_index)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define CACHE_LINE 64
#define UNUSED __attribute__((unused))

static inline int min_int(int a, int b)
{
	return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
	return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high)
{
	return min_int(max_int(value, low), high);
}

static inline int64_t min_int64(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t max_int64(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* Unlike fminf and fmaxf these vectorise. They return `b` if either is NaN. */
static inline float min_float(float a, float b)
{
	return a < b ? a : b;
}

static inline float max_float(float a, float b)
{
	return a > b ? a : b;
}

/* NaN comes out as `low`. */
static inline float clamp_float(float value, float low, float high)
{
	return min_float(max_float(value, low), high);
}

static inline void prefetch_range(const void *start, size_t size)
{
	for (size_t offset = 0; offset < size; offset += CACHE_LINE)
		__builtin_prefetch((const char *)start + offset);
}

/* For a count that is not negative. */
static inline int divide_up(int count, int step)
{
	return (count + step - 1) / step;
}

static inline size_t align_up(size_t size, size_t power_of_two)
{
	return (size + power_of_two - 1) & ~(power_of_two - 1);
}
