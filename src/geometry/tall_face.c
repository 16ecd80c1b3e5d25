#include "geometry/tall_face.h"

/* In pixels, for smoothing and for rounding. */
#define MARGIN 2

/* A face's corners from the top down, as x and y in pixels and depth. */
struct tall_face {
	quad top, middle, bottom;
	quad whole, upper, lower; /* the change of each along its edges, from one row to the next */
};

static quad slope_between(quad from, quad to)
{
	return (to - from) / max_float(to[1] - from[1], 1.0f / SUBPIXELS);
}

static struct tall_face tall_face_of(const struct screen_vertex *const corners[3])
{
	quad sorted[3];
	for (int k = 0; k < 3; k++) {
		int place = k;
		quad own = {(float)corners[k]->at.x / SUBPIXELS, (float)corners[k]->at.y / SUBPIXELS,
		            corners[k]->depth};
		for (; place > 0 && sorted[place - 1][1] > own[1]; place--)
			sorted[place] = sorted[place - 1];
		sorted[place] = own;
	}
	return (struct tall_face){sorted[0],
	                          sorted[1],
	                          sorted[2],
	                          slope_between(sorted[0], sorted[2]),
	                          slope_between(sorted[0], sorted[1]),
	                          slope_between(sorted[1], sorted[2])};
}

/* The face's left, right and nearness about the band that starts at that row; not yet rounded. */
static quad extent_in(const struct tall_face *face, int band_top)
{
	float from = clamp_float(band_top - MARGIN, face->top[1], face->bottom[1]);
	float to = clamp_float(band_top + BAND_ROWS + MARGIN, face->top[1], face->bottom[1]);
	const float rows[] = {from, to, clamp_float(face->middle[1], from, to)};
	float left = INFINITY, right = -INFINITY, depth = 0;
	for (int k = 0; k < 5; k++) {
		float down = rows[k % 3] - (k < 3 ? face->middle : face->top)[1];
		quad point = k < 3 ? face->middle + (down < 0 ? face->upper : face->lower) * down
		                   : face->top + face->whole * down;
		left = min_float(left, point[0]);
		right = max_float(right, point[0]);
		depth = max_float(depth, point[2]);
	}
	return (quad){left - 1, right + MARGIN,
	              (depth + (DEPTH_SLACK - DEPTH_FARTHEST)) / (1 << NEARNESS_SHIFT)};
}

/* The entry's flags, less the outlines that lie wholly above or below those rows. */
static uint32_t flags_in(uint32_t value, const struct screen_vertex *const corners[3], int top,
                         int bottom)
{
	for (int k = 0; k < 3; k++) {
		int32_t from = corners[k]->at.y, to = corners[(k + 1) % 3]->at.y;
		if (max_int(from, to) < (top - MARGIN) * SUBPIXELS ||
		    min_int(from, to) > (bottom + MARGIN) * SUBPIXELS)
			value &= ~(1u << (ENTRY_OUTLINE_SHIFT + k));
	}
	return value & ((1u << ENTRY_NEARNESS_SHIFT) - 1);
}

/* How many bands, from the one that starts at that row, lie well clear of every corner. */
static int bands_between_corners(const struct tall_face *face, int band_top)
{
	float from = (float)(band_top - MARGIN);
	float next = from <= face->top[1]      ? from
	             : from <= face->middle[1] ? face->middle[1]
	                                       : face->bottom[1];
	return (int)(next - from - 2 * MARGIN) / BAND_ROWS;
}

int tall_face_list(struct bin_item *items, struct bin_item whole,
                   const struct screen_vertex *const corners[3], int least_nearness)
{
	const struct tall_face face = tall_face_of(corners);
	const quad least = {whole.left, whole.left, (float)least_nearness},
			   most = {whole.right, whole.right, MOST_NEARNESS};
	int count = 0;
	for (int top = whole.top & -BAND_ROWS; top < whole.bottom;) {
		/* Between corners, the extent changes evenly from band to band. */
		int bands = max_int(bands_between_corners(&face, top), 1);
		quad first = extent_in(&face, top), step = {0};
		if (bands > 1)
			step = (extent_in(&face, top + (bands - 1) * BAND_ROWS) - first) / (float)(bands - 1);
		uint32_t value = flags_in(whole.value, corners, top, top + bands * BAND_ROWS);
		for (int band = 0; band < bands && top < whole.bottom; band++, top += BAND_ROWS) {
			quad_bits extent = __builtin_convertvector(
				quad_clamp(first + step * (float)band, least, most), quad_bits);
			items[count] = (struct bin_item){value | (uint32_t)extent[2] << ENTRY_NEARNESS_SHIFT,
			                                 extent[0], extent[1], max_int(top, whole.top),
			                                 min_int(top + BAND_ROWS, whole.bottom)};
			count += extent[0] < extent[1];
		}
	}
	return count;
}
