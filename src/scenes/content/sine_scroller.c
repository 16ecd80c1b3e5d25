#include "scenes/content/sine_scroller.h"

#include <stdlib.h>

#include "base/maths.h"
#include "base/time.h"
#include "pixel/kernels.h"

/* A wave is long enough that letters stay legible on its slope, and that each is only tilted. */
#define LENGTH_IN_HEIGHTS 13
#define LENGTH_IN_CANVAS_HEIGHTS 2.5f
#define HERTZ 0.25

bool sine_scroller_init(struct sine_scroller *scroller, float height, struct size canvas,
                        struct error *error)
{
	*scroller = (struct sine_scroller){
		.reach = (int)ceilf(height),
		.height = height,
		.length = max_float(
			LENGTH_IN_HEIGHTS * height,
			min_float(LENGTH_IN_CANVAS_HEIGHTS * (float)canvas.height, (float)canvas.width / 2)),
		.columns = canvas.width + 1,
	};
	scroller->rows = allocate(scroller->columns, sizeof(*scroller->rows), error);
	scroller->weights = allocate(scroller->columns, sizeof(*scroller->weights), error);
	return scroller->rows && scroller->weights;
}

void sine_scroller_finish(struct sine_scroller *scroller)
{
	free(scroller->rows);
	free(scroller->weights);
}

void sine_scroller_prepare(struct sine_scroller *scroller, int64_t time_ns, int fraction_q8)
{
	float phase = turns_at(time_ns, HERTZ);
	for (int x = 0; x < scroller->columns; x++) {
		float turns = ((float)x - (float)fraction_q8 / 256) / scroller->length - phase;
		int lift_q8 = (int)round_to_whole(256 * scroller->height * sin_turns(turns));
		scroller->rows[x] = (int16_t)(lift_q8 >> 8);
		scroller->weights[x] = (uint8_t)lift_q8;
	}
}

static void gather(uint32_t *restrict out, const struct surface *strip, const int16_t *rows, int y,
                   int first, int count)
{
	for (int x = first; x < first + count; x++) {
		int row = y + rows[x];
		bool inside = row >= 0 && row < strip->height && x < strip->width;
		*out++ = inside ? surface_row(strip, row)[x] : 0;
	}
}

void sine_scroller_draw(const struct sine_scroller *scroller, const struct surface *strip, int top,
                        int fraction_q8, const struct tile *tile)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	struct rect area = tile->area;
	int count = area.width + 1;
	struct scratch scratch = tile->scratch;
	uint32_t *above = scratch_take(&scratch, count * sizeof(*above));
	uint32_t *below = scratch_take(&scratch, count * sizeof(*below));
	gather(above, strip, scroller->rows, area.y - top, area.x, count);
	for (int y = area.y; y < rect_bottom(area); y++) {
		gather(below, strip, scroller->rows, y + 1 - top, area.x, count);
		kernels->mix_each(above, above, below, scroller->weights + area.x, count);
		kernels->mix(tile_at(tile, area.x, y), above, above + 1, fraction_q8, area.width);
		uint32_t *used = above;
		above = below;
		below = used;
	}
}
