#include "support/flashes.h"

#include <math.h>

#include "support/pictures.h"

/* Returns whether the value has now turned more than six times within a second. */
static bool flashes(struct flasher *flasher, double value, double threshold, int frame)
{
	int direction = value > flasher->extreme ? 1 : -1;
	if (frame > 0 && direction != flasher->direction) {
		if (fabs(value - flasher->extreme) < threshold)
			return false;
		flasher->direction = direction;
		flasher->turns[flasher->turn_count++ % LENGTH_OF(flasher->turns)] = frame;
	}
	flasher->extreme = value;
	return flasher->turn_count > FLASH_MOST_TURNS &&
	       frame - flasher->turns[flasher->turn_count % LENGTH_OF(flasher->turns)] < FLASH_FPS;
}

static bool field_flashes(struct flasher pair[2], const struct surface *field,
                          const double linear[256], int frame)
{
	double luminance = 0, redness = 0, count = field->width * field->height;
	for (int y = 0; y < field->height; y++) {
		for (int x = 0; x < field->width; x++) {
			uint32_t color = pixel_at(field, x, y);
			double red = linear[color_red(color)], green = linear[color_green(color)],
				   blue = linear[color_blue(color)];
			luminance += 0.2126 * red + 0.7152 * green + 0.0722 * blue;
			redness += red >= 0.8 * (red + green + blue) ? 320 * (red - green - blue) : 0;
		}
	}
	bool bright = flashes(&pair[0], luminance / count, 0.1, frame);
	return flashes(&pair[1], redness / count, 20, frame) || bright;
}

bool flash_meter_add(struct flash_meter *meter, const struct surface *picture)
{
	double linear[256];
	for (int i = 0; i < 256; i++)
		linear[i] = i <= 10 ? i / 255.0 / 12.92 : pow((i / 255.0 + 0.055) / 1.055, 2.4);
	bool found = false;
	for (int i = 0; i < FLASH_FIELD_COLUMNS * FLASH_FIELD_COLUMNS; i++) {
		struct surface field =
			surface_part(picture, (struct rect){i % FLASH_FIELD_COLUMNS * 32,
		                                        i / FLASH_FIELD_COLUMNS * 18, 32, 18});
		found |= field_flashes(meter->fields[i], &field, linear, meter->frame);
	}
	meter->frame++;
	return found;
}
