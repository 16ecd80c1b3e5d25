#pragma once

/* Making and judging pictures in tests. All of these fail the test rather than return an error. */

#include "pixel/color.h"
#include "support/stage.h"
#include "support/test.h"

#define SECONDS(count) ((int64_t)((count)*1e9))

/* `format` makes the slide's lines. */
struct stage open_stage(struct size size, const char *format, ...) PRINTF_LIKE(2, 3);

/* Release these with surface_finish. */
struct surface new_surface(struct size size);
struct surface copy_of(const struct surface *surface);
/* Opens a stage, and keeps only its picture at that time. */
struct surface picture_of(struct size size, int64_t time_ns, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* A built-in texture with seed 0, as a square of that side. */
struct surface picture_of_pattern(const char *name, int side);

static inline uint32_t pixel_at(const struct surface *surface, int x, int y)
{
	return surface_row(surface, y)[x];
}

/* Over red, green and blue, in levels. */
struct difference {
	double mean;
	int worst;
};

struct difference difference_of(const struct surface *a, const struct surface *b);
int count_colors(const struct surface *surface);

/* An opaque PNG file whose pixels `color_at` gives. */
void write_picture(const char *path, struct size size, uint32_t (*color_at)(int x, int y));
