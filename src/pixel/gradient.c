#include "pixel/gradient.h"

#include <math.h>

#include "pixel/color.h"
#include "pixel/dither.h"

#define STEPS 2048
#define EACH_CHANNEL 0x0001000100010001u

/* Each step has 16 bits for a channel: its premultiplied level, times DITHER_LEVELS. */
static void fill_steps(const struct gradient *gradient, uint64_t steps[STEPS + 1])
{
	for (int i = 0; i <= STEPS; i++) {
		int position = i * (gradient->count - 1), weight = position % STEPS;
		uint32_t from = color_premultiply(gradient->colors[position / STEPS]);
		uint32_t to = color_premultiply(gradient->colors[position / STEPS + (weight > 0)]);
		steps[i] = 0;
		for (int c = 0; c < 4; c++) {
			int sum = color_channel(from, c) * (STEPS - weight) + color_channel(to, c) * weight;
			steps[i] |= (uint64_t)(sum / (STEPS / DITHER_LEVELS)) << 16 * c;
		}
	}
}

static uint32_t dithered(uint64_t step, uint8_t threshold)
{
	uint64_t levels = (step + (uint64_t)threshold * EACH_CHANNEL) / DITHER_LEVELS;
	return color_pack((uint8_t)(levels >> 48), (uint8_t)(levels >> 32), (uint8_t)(levels >> 16),
	                  (uint8_t)levels);
}

void gradient_paint(const struct gradient *gradient, struct size canvas, int x, int y,
                    const struct surface *part)
{
	uint64_t steps[STEPS + 1];
	fill_steps(gradient, steps);

	/* Either way, the corners have the colours of the ends. */
	bool radial = gradient->course.radial;
	float width = (float)canvas.width, height = (float)canvas.height;
	double radians = gradient->course.degrees * M_PI / 180;
	float sine = (float)sin(radians), cosine = (float)cos(radians);
	float length = fabsf(width * sine) + fabsf(height * cosine);
	float per_x = radial ? (float)M_SQRT2 / width : sine / length;
	float per_y = radial ? (float)M_SQRT2 / height : -cosine / length;

	for (int row = 0; row < part->height; row++) {
		uint32_t *out = surface_row(part, row);
		const uint8_t *thresholds = dither_at(x, y + row);
		float v = ((float)(y + row) + 0.5f - height / 2) * per_y;
		for (int i = 0; i < part->width; i++) {
			float u = ((float)(x + i) + 0.5f - width / 2) * per_x;
			float position = radial ? sqrtf(u * u + v * v) : u + v + 0.5f;
			out[i] = dithered(steps[(int)(clamp_float(position, 0, 1) * STEPS + 0.5f)],
			                  thresholds[i % DITHER_SIDE]);
		}
	}
}

uint32_t gradient_mean(const struct gradient *gradient)
{
	int sums[4] = {0};
	for (int i = 0; i < gradient->count; i++) {
		int alpha = color_alpha(gradient->colors[i]);
		for (int c = 0; c < 3; c++)
			sums[c] += color_channel(gradient->colors[i], c) * alpha;
		sums[3] += alpha;
	}
	if (sums[3] == 0)
		return 0;
	return color_pack(max_int(sums[3] / gradient->count, 1), sums[2] / sums[3], sums[1] / sums[3],
	                  sums[0] / sums[3]);
}
