#pragma once

#include "geometry/near.h"
#include "support/pictures.h"

#define VIEW_SIDE 200
#define VIEW ((struct size){VIEW_SIDE, VIEW_SIDE})

/* Slide keys for looking along -Z at x and y from -2 to 2, with 50 pixels to a unit. */
#define PLAN "projection = parallel\ncamera = 0 0 20\nfov = 11.42118627\n"
#define PLAIN_PLAN PLAN "light = none\nantialias = no\nfilter = nearest\n"

#define RED 0xffff0000u
#define GREEN 0xff00ff00u
#define BLUE 0xff0000ffu

static inline uint32_t plan_pixel(const struct surface *picture, double x, double y)
{
	return pixel_at(picture, (int)(100 + 50 * x), (int)(100 - 50 * y));
}

/* Of all that is not black. */
struct extent {
	struct rect box;
	int pixels;
	double red; /* summed, in whole pixels */
};

static inline struct extent extent_of(const struct surface *picture)
{
	struct extent extent = {0};
	for (int y = 0; y < picture->height; y++) {
		for (int x = 0; x < picture->width; x++) {
			if (pixel_at(picture, x, y) == COLOR_BLACK)
				continue;
			extent.box = rect_union(extent.box, (struct rect){x, y, 1, 1});
			extent.pixels++;
			extent.red += color_red(pixel_at(picture, x, y)) / 255.0;
		}
	}
	return extent;
}

/* These draw a slide at time 0. */

static inline struct extent extent_in(const char *lines)
{
	struct surface picture = picture_of(VIEW, 0, "%s", lines);
	struct extent extent = extent_of(&picture);
	surface_finish(&picture);
	return extent;
}

static inline uint32_t color_in(const char *lines, double x, double y)
{
	struct surface picture = picture_of(VIEW, 0, "%s", lines);
	uint32_t color = plan_pixel(&picture, x, y);
	surface_finish(&picture);
	return color;
}

static inline struct difference difference_between(const char *lines, const char *other_lines)
{
	struct surface a = picture_of(VIEW, 0, "%s", lines), b = picture_of(VIEW, 0, "%s", other_lines);
	struct difference difference = difference_of(&a, &b);
	surface_finish(&a);
	surface_finish(&b);
	return difference;
}

/* For a picture of 16 by 16: red and green above, blue and white below. */
static inline uint32_t quarters(int x, int y)
{
	return y < 8 ? (x < 8 ? RED : GREEN) : (x < 8 ? BLUE : COLOR_WHITE);
}
