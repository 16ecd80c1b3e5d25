#pragma once

/* The kernel that paints what lies behind and under the objects. */

#include <string.h>

#include "geometry/kernels/fill.h"
#include "geometry/kernels/lanes.h"

/* Black of that alpha over the pixels. */
static ALWAYS_INLINE ints darken(ints pixels, ints alpha)
{
	const ints even_bytes = i_all(0x00ff00ff);
	ints kept = i_sub(i_all(0x01000100), i_join_halves(alpha, alpha));
	ints even = i_add(i_mul_halves(i_and(pixels, even_bytes), kept), i_all(0x00800080));
	ints odd = i_add(i_mul_halves(i_odd_bytes(pixels), kept), i_all(0x00000080));
	return i_add(i_or(i_odd_bytes(even), i_and_not(odd, even_bytes)), i_left(alpha, 24));
}

/* `along` counts columns from the first sample. */
static ALWAYS_INLINE ints shadow_at(struct shadow_samples shadow, int along)
{
	const uint32_t *samples = shadow.samples + (along >> shadow.shift);
	const int within = (1 << shadow.shift) - 1;
	ints columns = i_add(i_all(along & within), i_lane_numbers());
	ints from, rise;
	if ((along & within) + LANES - 1 <= within) {
		from = i_all(samples[0] >> 24);
		rise = i_all((samples[1] >> 24) - (samples[0] >> 24));
	} else {
		ints index = i_right(columns, shadow.shift);
		from = i_right(i_look_up(samples, index), 24);
		rise = i_sub(i_right(i_look_up(samples + 1, index), 24), from);
		columns = i_and(columns, i_all(within));
	}
	return i_add(from, i_right_signed(i_mul_small(rise, columns), shadow.shift));
}

/* Whether there is a shadow is constant at each call. */
static ALWAYS_INLINE void fill_ground_row(uint32_t *out, uint32_t color,
                                          const struct halo_shape *halo,
                                          const struct shadow_samples *given, int x, int y,
                                          int count)
{
	/* Bayer's pattern, which is as wide as the narrowest vector and so serves a whole row. */
#define THIRTY_SECONDS(a, b, c, d) (a) / 32.0f, (b) / 32.0f, (c) / 32.0f, (d) / 32.0f
#define THRICE(...)                                                                           \
	{                                                                                         \
		THIRTY_SECONDS(__VA_ARGS__), THIRTY_SECONDS(__VA_ARGS__), THIRTY_SECONDS(__VA_ARGS__) \
	}
	static const float thresholds[4][12] = {THRICE(1, 17, 5, 21), THRICE(25, 9, 29, 13),
	                                        THRICE(7, 23, 3, 19), THRICE(31, 15, 27, 11)};
#undef THRICE
#undef THIRTY_SECONDS
	const struct shadow_samples shadow = given ? *given : (struct shadow_samples){0};
	const float down = ((float)y - halo->y) / halo->half_height;
	const float square = halo->half_width * halo->half_width;
	const floats room = f_all(square * (1 - down * down));
	const floats gain = f_all(halo->levels / (square * square * square));
	const float *row = thresholds[y & 3] + (x & 3);
	floats aside = f_from_ints(i_add(i_all(x - (int)halo->x), i_lane_numbers()));
	for (int i = 0;; i += LANES, aside = f_add(aside, f_all(LANES))) {
		floats noise = f_load(row + (LANES < 4 ? i & 3 : 0));
		floats light = f_positive(f_mul_sub(aside, aside, room));
		floats level = f_mul_add(f_square(light), f_mul(light, gain), noise);
		ints pixels = i_add(i_all(color), i_grey(f_truncate(level)));
		if (given)
			pixels = darken(pixels, shadow_at(shadow, (x & ((1 << shadow.shift) - 1)) + i));
		if (i + LANES >= count) {
			uint32_t last[LANES];
			i_store(last, pixels);
			memcpy(out + i, last, (count - i) * sizeof(*out));
			return;
		}
		i_store(out + i, pixels);
	}
}

static void fill_ground(uint32_t *out, uint32_t color, const struct halo_shape *halo,
                        const struct shadow_samples *shadow, int x, int y, int count)
{
	if (shadow)
		fill_ground_row(out, color, halo, shadow, x, y, count);
	else
		fill_ground_row(out, color, halo, NULL, x, y, count);
}
