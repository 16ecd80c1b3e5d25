#include "pixel/enlargement.h"

#include "pixel/kernels.h"

static struct enlarged_axis axis_between(int picture_side, int canvas_side)
{
	int64_t step_q16 = (((int64_t)picture_side << 16) + canvas_side / 2) / canvas_side;
	return (struct enlarged_axis){picture_side, (int32_t)step_q16};
}

struct enlargement enlargement_between(struct size picture, struct size canvas)
{
	return (struct enlargement){axis_between(picture.width, canvas.width),
	                            axis_between(picture.height, canvas.height)};
}

/* Where one of the canvas's pixels lies, from the centre of the picture's first. */
static int64_t place_q16(struct enlarged_axis axis, int pixel)
{
	return (int64_t)pixel * axis.step_q16 + axis.step_q16 / 2 - 0x8000;
}

/* The first of the two pixels of the picture that one of the canvas's is made from. */
static int pixel_before(struct enlarged_axis axis, int pixel)
{
	return clamp_int((int)(place_q16(axis, pixel) >> 16), 0, axis.side - 2);
}

/* The first of the canvas's pixels that lies at or after one of the picture's. */
static int first_from(struct enlarged_axis axis, int pixel)
{
	int64_t way_q16 = max_int64((int64_t)pixel * 0x10000 - place_q16(axis, 0), 0);
	return (int)((way_q16 + axis.step_q16 - 1) / axis.step_q16);
}

struct rect enlargement_source(struct enlargement enlargement, struct rect area)
{
	if (rect_empty(area))
		return area;
	int x = pixel_before(enlargement.across, area.x), y = pixel_before(enlargement.down, area.y);
	return (struct rect){x, y, pixel_before(enlargement.across, rect_right(area) - 1) + 2 - x,
	                     pixel_before(enlargement.down, rect_bottom(area) - 1) + 2 - y};
}

struct rect enlargement_reach(struct enlargement enlargement, struct rect part)
{
	if (rect_empty(part))
		return part;
	int x = first_from(enlargement.across, part.x - 1),
		y = first_from(enlargement.down, part.y - 1);
	return (struct rect){x, y, first_from(enlargement.across, rect_right(part)) - x,
	                     first_from(enlargement.down, rect_bottom(part)) - y};
}

/* A row of a tile. Before `start` and from `end` on, the picture's outermost pixels repeat. */
struct stretching {
	int start, end, width;
	uint32_t start_q16, step_q16;
};

static struct stretching stretching_of(struct enlarged_axis axis, int x, int width)
{
	int start = clamp_int(first_from(axis, 0) - x, 0, width);
	int end = clamp_int(first_from(axis, axis.side - 1) - x, start, width);
	int64_t start_q16 = place_q16(axis, x + start) - ((int64_t)pixel_before(axis, x) << 16);
	return (struct stretching){start, end, width, (uint32_t)start_q16, (uint32_t)axis.step_q16};
}

static void stretch_row(const struct stretching *row, uint32_t *out, const uint32_t *in,
                        int in_width)
{
	for (int i = 0; i < row->start; i++)
		out[i] = in[0];
	pixel_kernels()->stretch(out + row->start, in, row->start_q16, row->step_q16,
	                         row->end - row->start);
	for (int i = row->end; i < row->width; i++)
		out[i] = in[in_width - 1];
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

	struct stretching stretching = stretching_of(enlargement.across, area.x, area.width);
	int top = pixel_before(enlargement.down, area.y);
	for (int y = area.y, next = top; y < rect_bottom(area); y++) {
		int above = pixel_before(enlargement.down, y);
		for (next = max_int(next, above); next <= above + 1; next++)
			stretch_row(&stretching, rows[next % 2], surface_row(source, next - top),
			            source->width);
		int weight = (int)(place_q16(enlargement.down, y) >> 8) - 256 * above;
		const uint32_t *upper = rows[above % 2], *lower = rows[(above + 1) % 2];
		uint32_t *out = tile_at(tile, area.x, y);
		if (enlargement.down.step_q16 == 0x8000 && weight == 64 && y + 1 < rect_bottom(area)) {
			(tile->on_panel ? kernels->stream_quarters : kernels->mix_quarters)(
				out, out + tile->stride, upper, lower, area.width);
			y++;
		} else {
			(tile->on_panel ? kernels->stream_mix : kernels->mix)(
				out, upper, lower, clamp_int(weight, 0, 256), area.width);
		}
	}
}
