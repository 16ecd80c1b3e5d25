#include "loaders/picture/bicubic.h"

#include <math.h>
#include <stdlib.h>

#include "pixel/color.h"

#define TAPS 4
#define WEIGHT_BITS 12
#define FRACTION_BITS 6 /* that a channel keeps between the two passes */

/* Which pixels of a row or column make one of the larger picture's, and in what shares. */
struct taps {
	int at[TAPS];
	int16_t weights[TAPS];
};

static struct taps taps_for(int index, int from, int to)
{
	double position = (index + 0.5) * from / to - 0.5, t = position - floor(position);
	double shares[TAPS] = {((2 - t) * t - 1) * t / 2, 0, ((4 - 3 * t) * t + 1) * t / 2,
	                       (t - 1) * t * t / 2};
	struct taps taps;
	int rest = 1 << WEIGHT_BITS;
	for (int i = 0; i < TAPS; i++) {
		taps.at[i] = clamp_int((int)floor(position) - 1 + i, 0, from - 1);
		taps.weights[i] = (int16_t)lround(shares[i] * (1 << WEIGHT_BITS));
		rest -= taps.weights[i];
	}
	taps.weights[1] = (int16_t)rest;
	return taps;
}

struct rect bicubic_source(const struct bicubic *bicubic)
{
	struct size from = bicubic->from, to = bicubic->to;
	struct rect part = bicubic->part;
	int left = taps_for(part.x, from.width, to.width).at[0];
	int top = taps_for(part.y, from.height, to.height).at[0];
	int right = taps_for(rect_right(part) - 1, from.width, to.width).at[TAPS - 1];
	int bottom = taps_for(rect_bottom(part) - 1, from.height, to.height).at[TAPS - 1];
	return (struct rect){left, top, right - left + 1, bottom - top + 1};
}

static void widen_row(int16_t *out, const uint32_t *row, int left, const struct taps *columns,
                      int width)
{
	const int shift = WEIGHT_BITS - FRACTION_BITS;
	for (int x = 0; x < width; x++) {
		for (int channel = 0; channel < 4; channel++) {
			int sum = 1 << (shift - 1);
			for (int i = 0; i < TAPS; i++)
				sum += columns[x].weights[i] * color_channel(row[columns[x].at[i] - left], channel);
			*out++ = (int16_t)(sum >> shift);
		}
	}
}

static void blend_rows(uint32_t *restrict out, const int16_t *const rows[TAPS], struct taps taps,
                       int width)
{
	const int shift = WEIGHT_BITS + FRACTION_BITS;
	for (int x = 0; x < width; x++) {
		int sums[4];
		for (int channel = 0; channel < 4; channel++) {
			sums[channel] = 1 << (shift - 1);
			for (int i = 0; i < TAPS; i++)
				sums[channel] += taps.weights[i] * rows[i][4 * x + channel];
		}
		/* The spline overshoots, which could leave a colour brighter than its alpha. */
		int alpha = clamp_int(sums[3] >> shift, 0, 255);
		out[x] = color_pack(alpha, clamp_int(sums[2] >> shift, 0, alpha),
		                    clamp_int(sums[1] >> shift, 0, alpha),
		                    clamp_int(sums[0] >> shift, 0, alpha));
	}
}

bool bicubic_enlarge(const struct surface *out, const struct surface *in,
                     const struct bicubic *bicubic, struct error *error)
{
	struct size from = bicubic->from, to = bicubic->to;
	struct rect part = bicubic->part, source = bicubic_source(bicubic);
	size_t row_length = (size_t)4 * part.width;
	struct taps *columns = allocate(part.width, sizeof(*columns), error);
	int16_t *widened = columns ? allocate(TAPS * row_length, sizeof(*widened), error) : NULL;
	if (!widened) {
		free(columns);
		return false;
	}
	for (int x = 0; x < part.width; x++)
		columns[x] = taps_for(part.x + x, from.width, to.width);

	for (int y = 0, next = source.y; y < part.height; y++) {
		struct taps taps = taps_for(part.y + y, from.height, to.height);
		for (; next <= taps.at[TAPS - 1]; next++)
			widen_row(widened + next % TAPS * row_length, surface_row(in, next - source.y),
			          source.x, columns, part.width);
		const int16_t *rows[TAPS];
		for (int i = 0; i < TAPS; i++)
			rows[i] = widened + taps.at[i] % TAPS * row_length;
		blend_rows(surface_row(out, y), rows, taps, part.width);
	}
	free(widened);
	free(columns);
	return true;
}
