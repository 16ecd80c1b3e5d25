#pragma once

/* The kernels that look through a block's buffers. */

#include "geometry/kernels/fill.h"
#include "geometry/kernels/lanes.h"

static void find_occluders(int32_t *rows, const struct depth_buffer *given)
{
	const struct depth_buffer buffer = *given;
	const int width = buffer.area.width;
	for (int x = 0; x < width; x += LANES) {
		const int32_t *at = buffer.depths + x;
		ints least = i_load(at);
#pragma GCC unroll 8
		for (int y = 1; y < buffer.area.height; y++)
			least = i_min(least, i_load(at += buffer.stride));
		least = i_right_signed(i_sub(least, i_all((int32_t)DEPTH_FARTHEST)), NEARNESS_SHIFT);
		i_store(rows + x, i_min(least, i_all(MOST_NEARNESS)));
	}
	for (int half = 1; half < 1 << (OCCLUDER_ROWS - 1); half *= 2, rows += buffer.stride)
		for (int x = 0; x + 2 * half <= width; x += LANES)
			i_store(rows + buffer.stride + x, i_min(i_load(rows + x), i_load(rows + x + half)));
}

static int find_changes(int *changes, const uint32_t *ids, uint32_t mask, int count)
{
	int found = 0;
	for (int start = 1; start < count; start += CHANGE_BITS) {
		uint32_t bits = i_changes(ids + start, i_all(mask));
		if (count - start < CHANGE_BITS)
			bits &= (1u << (count - start)) - 1;
		for (; bits; bits &= bits - 1)
			changes[found++] = start + __builtin_ctz(bits);
	}
	return found;
}

static ALWAYS_INLINE ints are_alike(const uint32_t *ids, const uint32_t *pixels, ptrdiff_t step)
{
	const ints from_32_levels = i_all(0xe0e0e0e0);
	ints distances = i_byte_distances(i_load(pixels), i_load(pixels + step));
	return i_or(i_is_zero(i_and(distances, from_32_levels)),
	            i_equal(i_load(ids), i_load(ids + step)));
}

static int find_contrasts(int *places, const uint32_t *ids, const uint32_t *pixels, ptrdiff_t step,
                          int start, int end)
{
	int found = 0;
	for (ptrdiff_t first = start; first < end; first += CHANGE_BITS) {
		uint32_t alike = 0;
		for (int k = 0; k < CHANGE_BITS; k += LANES)
			alike |= i_lane_bits(are_alike(ids + first + k, pixels + first + k, step)) << k;
		if (end - first < CHANGE_BITS)
			alike |= UINT32_MAX << (end - first);
		for (uint32_t bits = ~alike; bits; bits &= bits - 1)
			places[found++] = (int)first + __builtin_ctz(bits);
	}
	return found;
}
