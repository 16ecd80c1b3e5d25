#include "scenes/content/backdrop.h"

#include <math.h>

#include "media/picture.h"
#include "pixel/color.h"
#include "scenes/content/projection.h"

#define SIDE 192
#define RADIUS 12
#define BRIGHTNESS 0.6f

/* Blurs `count` pixels that lie `step` apart, with a raised cosine. */
static void blur_line(uint32_t *pixels, ptrdiff_t step, int count, float gain)
{
	uint32_t line[SIDE];
	for (int i = 0; i < count; i++)
		line[i] = pixels[i * step];
	float weights[2 * RADIUS + 1];
	for (int k = -RADIUS; k <= RADIUS; k++)
		weights[k + RADIUS] = (1 + cosf((float)M_PI * k / (RADIUS + 1))) / (2 * RADIUS + 2);

	for (int i = 0; i < count; i++) {
		float sums[4] = {0};
		for (int k = -RADIUS; k <= RADIUS; k++) {
			for (int channel = 0; channel < 4; channel++)
				sums[channel] += weights[k + RADIUS] *
				                 color_channel(line[clamp_int(i + k, 0, count - 1)], channel);
		}
		pixels[i * step] = color_pack((int)lroundf(sums[3]), (int)lroundf(gain * sums[2]),
		                              (int)lroundf(gain * sums[1]), (int)lroundf(gain * sums[0]));
	}
}

bool backdrop_init(struct surface *backdrop, const struct surface *picture, struct size canvas,
                   struct error *error)
{
	struct window window = window_covering(surface_size(picture), canvas);
	struct surface middle = surface_part(picture, (struct rect){(int)window.x, (int)window.y,
	                                                            max_int((int)window.width, 1),
	                                                            max_int((int)window.height, 1)});
	struct size size = size_contained(canvas.width, canvas.height, (struct size){SIDE, SIDE});
	if (!surface_init(backdrop, size, error) || !surface_resize(backdrop, &middle, error))
		return false;
	for (int y = 0; y < size.height; y++)
		blur_line(surface_row(backdrop, y), 1, size.width, 1);
	for (int x = 0; x < size.width; x++)
		blur_line(backdrop->pixels + x, backdrop->stride, size.height, BRIGHTNESS);
	return true;
}
