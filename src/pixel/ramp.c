#include "pixel/ramp.h"

#include <math.h>

#include "pixel/color.h"

/* Half-way to linear light: blends keep their brightness, and dark ends still get their share. */
#define GAMMA 1.4f

void ramp_init(struct ramp *ramp, const uint32_t *stops, int count)
{
	static const float sixteenths[] = {1, 9, 5, 13, 3, 11, 7, 15};
	for (int i = 0; i < RAMP_SIZE; i++) {
		float position = (float)(i * (count - 1)) / (RAMP_SIZE - 1);
		int before = (int)position, after = min_int(before + 1, count - 1);
		/* Dithered along the ramp, or two near colours would make a few wide bands. */
		float threshold = sixteenths[i % LENGTH_OF(sixteenths)] / 16;
		ramp->colors[i] = COLOR_BLACK;
		for (int c = 0; c < 3; c++) {
			float from = powf((float)color_channel(stops[before], c), GAMMA);
			float to = powf((float)color_channel(stops[after], c), GAMMA);
			float value = powf(from + (to - from) * (position - (float)before), 1 / GAMMA);
			ramp->colors[i] |= (uint32_t)(value + threshold) << 8 * c;
		}
	}
}
