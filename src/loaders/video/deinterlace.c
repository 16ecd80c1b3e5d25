#include "loaders/video/deinterlace.h"

#include <string.h>

void deinterlace_all(const struct yuv_format *format, const struct yuv_frame *frame)
{
	for (int plane = 0; plane < yuv_plane_count(format); plane++) {
		struct size size = yuv_plane_size(format, plane);
		ptrdiff_t pitch = frame->pitches_bytes[plane];
		for (int y = 1; y < size.height; y += 2) {
			uint8_t *row = frame->planes[plane] + y * pitch;
			yuv_kernels()->blend(row, row - pitch, y + 1 < size.height ? row + pitch : row - pitch,
			                     YUV_WEIGHT_ONE / 2, size.width);
		}
	}
}

/* An odd row, the even rows around it, and the odd rows around those. */
struct rows {
	const uint8_t *far_above, *above, *own, *below, *far_below;
};

static struct rows rows_around(const struct yuv_frame *frame, int plane, int y, int height)
{
	ptrdiff_t pitch = frame->pitches_bytes[plane];
	const uint8_t *own = frame->planes[plane] + y * pitch;
	return (struct rows){y >= 2 ? own - 2 * pitch : own, own - pitch, own,
	                     y + 1 < height ? own + pitch : own - pitch,
	                     y + 2 < height ? own + 2 * pitch : own};
}

/* In bytes throughout, so that the loop vectorises well. */
static uint8_t least(uint8_t a, uint8_t b)
{
	return a < b ? a : b;
}

static uint8_t most(uint8_t a, uint8_t b)
{
	return a > b ? a : b;
}

static uint8_t excess(uint8_t a, uint8_t b)
{
	return most(a, b) - b;
}

static uint8_t distance(uint8_t a, uint8_t b)
{
	return most(a, b) - least(a, b);
}

/* A sample goes toward the mean of its neighbours by as much as there is reason to doubt it. */
static void deinterlace_row(uint8_t *restrict out, struct rows now, struct rows next, int count)
{
	for (int x = 0; x < count; x++) {
		uint8_t above = now.above[x], own = now.own[x], below = now.below[x];
		uint8_t motion = most(distance(own, next.own[x]),
		                      most(distance(above, next.above[x]), distance(below, next.below[x])));
		/* One thin line is detail. Two of them, two rows apart, are a comb. */
		uint8_t light_comb =
			least(excess(own, most(above, below)),
		          most(excess(now.far_above[x], above), excess(now.far_below[x], below)));
		uint8_t dark_comb =
			least(excess(least(above, below), own),
		          most(excess(above, now.far_above[x]), excess(below, now.far_below[x])));
		uint8_t doubt = most(motion, most(light_comb, dark_comb));
		uint8_t mean = (uint8_t)((above + below + 1) / 2);
		out[x] = own + least(excess(mean, own), doubt) - least(excess(own, mean), doubt);
	}
}

void deinterlace_moving(const struct yuv_format *format, const struct yuv_frame *frame,
                        const struct yuv_frame *next, const struct yuv_frame *out)
{
	for (int plane = 0; plane < yuv_plane_count(format); plane++) {
		struct size size = yuv_plane_size(format, plane);
		for (ptrdiff_t y = 0; y < size.height; y++) {
			uint8_t *row = out->planes[plane] + y * out->pitches_bytes[plane];
			if (y % 2 == 0)
				memcpy(row, frame->planes[plane] + y * frame->pitches_bytes[plane],
				       (size_t)size.width);
			else
				deinterlace_row(row, rows_around(frame, plane, (int)y, size.height),
				                rows_around(next, plane, (int)y, size.height), size.width);
		}
	}
}
