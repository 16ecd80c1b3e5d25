#include "pixel/enlargement.h"

#include "pixel/kernels.h"

/* It falls just short of the last pixel, so that every position has a pixel after it. */
static uint32_t step_q16(int picture_side, int canvas_side)
{
	return (((uint32_t)(picture_side - 1) << 16) - 1) / (uint32_t)max_int(canvas_side - 1, 1);
}

struct enlargement enlargement_between(struct size picture, struct size canvas)
{
	return (struct enlargement){step_q16(picture.width, canvas.width),
	                            step_q16(picture.height, canvas.height)};
}

struct rect enlargement_source(struct enlargement enlargement, struct rect area)
{
	if (rect_empty(area))
		return area;
	int x = (int)(area.x * enlargement.across_q16 >> 16);
	int y = (int)(area.y * enlargement.down_q16 >> 16);
	return (struct rect){x, y, (int)((rect_right(area) - 1) * enlargement.across_q16 >> 16) + 2 - x,
	                     (int)((rect_bottom(area) - 1) * enlargement.down_q16 >> 16) + 2 - y};
}

/* The first of the canvas's pixels that lies at or after one of the picture's. */
static int first_from(int position, uint32_t step)
{
	return divide_up(max_int(position, 0) << 16, (int)step);
}

struct rect enlargement_reach(struct enlargement enlargement, struct rect part)
{
	if (rect_empty(part))
		return part;
	int x = first_from(part.x - 1, enlargement.across_q16);
	int y = first_from(part.y - 1, enlargement.down_q16);
	return (struct rect){x, y, first_from(rect_right(part), enlargement.across_q16) - x,
	                     first_from(rect_bottom(part), enlargement.down_q16) - y};
}

/* Stretching a row costs more than mixing two, so it is done to the fewer rows: the picture's. */
void enlargement_draw(struct enlargement enlargement, const struct surface *source,
                      const struct tile *tile)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	uint32_t *rows[2];
	for (int i = 0; i < 2; i++)
		rows[i] = scratch_take(&scratch, area.width * sizeof(uint32_t));

	uint32_t x_q16 = area.x * enlargement.across_q16 & 0xffff;
	uint32_t y_q16 = area.y * enlargement.down_q16 & 0xffff;
	for (int y = 0, next = 0; y < area.height; y++, y_q16 += enlargement.down_q16) {
		int above = (int)(y_q16 >> 16);
		for (next = max_int(next, above); next <= above + 1; next++)
			kernels->stretch(rows[next % 2], surface_row(source, next), x_q16,
			                 enlargement.across_q16, area.width);
		kernels->mix(tile->pixels + y * tile->stride, rows[above % 2], rows[(above + 1) % 2],
		             (int)(y_q16 >> 8 & 0xff), area.width);
	}
}
