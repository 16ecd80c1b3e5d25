#include "scenes/content/projection.h"

#include <math.h>

#include "pixel/color.h"
#include "pixel/kernels.h"

#define ONE_Q16 65536

struct window window_covering(struct size picture, struct size shape)
{
	double scale = fmin((double)picture.width / shape.width, (double)picture.height / shape.height);
	double width = shape.width * scale, height = shape.height * scale;
	return (struct window){(picture.width - width) / 2, (picture.height - height) / 2, width,
	                       height};
}

static int32_t to_q16(double value)
{
	return (int32_t)lround(value * ONE_Q16);
}

/* The middle is placed exactly, so the rounding of the step shows least, and never as a drift. */
static int32_t first_q16(double start, double length, int32_t step_q16, int count)
{
	return to_q16(start + length / 2 - 0.5) - (int32_t)((int64_t)step_q16 * (count - 1) / 2);
}

struct projection projection_of(const struct surface *picture, struct window window,
                                struct rect area)
{
	int32_t x_step = to_q16(window.width / area.width),
			y_step = to_q16(window.height / area.height);
	return (struct projection){*picture,
	                           area,
	                           first_q16(window.x, window.width, x_step, area.width),
	                           first_q16(window.y, window.height, y_step, area.height),
	                           x_step,
	                           y_step};
}

void projection_skip(struct projection *projection, int columns, int rows)
{
	projection->x_q16 -= columns * ONE_Q16;
	projection->y_q16 -= rows * ONE_Q16;
}

/* Columns `first` to `last`, between two rows. Beyond the picture's edges, they repeat. */
static void read_row(const struct surface *picture, int32_t y_q16, int first, int last,
                     uint32_t *out)
{
	const uint32_t *above = surface_row(picture, clamp_int(y_q16 >> 16, 0, picture->height - 1));
	const uint32_t *below =
		surface_row(picture, clamp_int((y_q16 >> 16) + 1, 0, picture->height - 1));
	int weight = y_q16 >> 8 & 255, end = picture->width - 1;
	int x = first;
	for (; x < 0 && x <= last; x++)
		out[x - first] = color_mix(above[0], below[0], weight);
	int count = min_int(last, end) - x + 1;
	if (count > 0) {
		pixel_kernels()->mix(out + (x - first), above + x, below + x, weight, count);
		x += count;
	}
	for (; x <= last; x++)
		out[x - first] = color_mix(above[end], below[end], weight);
}

void projection_draw(const struct projection *projection, const struct tile *tile)
{
	struct rect part = rect_moved(tile->area, -projection->area.x, -projection->area.y);
	int32_t x_q16 = projection->x_q16 + part.x * projection->x_step_q16;
	int first = x_q16 >> 16;
	int last = ((x_q16 + (part.width - 1) * projection->x_step_q16) >> 16) + 1;
	struct scratch scratch = tile->scratch;
	uint32_t *row = scratch_take(&scratch, sizeof(*row) * (last - first + 1));

	for (int y = 0; y < part.height; y++) {
		read_row(&projection->picture, projection->y_q16 + (part.y + y) * projection->y_step_q16,
		         first, last, row);
		pixel_kernels()->stretch(tile->pixels + y * tile->stride, row, x_q16 & 0xffff,
		                         (uint32_t)projection->x_step_q16, part.width);
	}
}
