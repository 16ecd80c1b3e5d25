#include "support/pictures.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "assets/picture.h"
#include "scenes/patterns.h"

static PRINTF_LIKE(2, 0) struct stage
	open_stage_with(struct size size, const char *format, va_list arguments)
{
	char lines[2048];
	vsnprintf(lines, sizeof(lines), format, arguments);
	struct stage stage;
	struct error error;
	require_that(stage_init(&stage, lines, size, 2, &error), "%s\nin: %s", error.message, lines);
	return stage;
}

struct stage open_stage(struct size size, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	struct stage stage = open_stage_with(size, format, arguments);
	va_end(arguments);
	return stage;
}

struct surface new_surface(struct size size)
{
	struct surface surface;
	struct error error;
	require_ok(surface_init(&surface, size, &error), error);
	return surface;
}

struct surface copy_of(const struct surface *surface)
{
	struct surface copy = new_surface(surface_size(surface));
	surface_copy(&copy, surface);
	return copy;
}

struct surface picture_of(struct size size, int64_t time_ns, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	struct stage stage = open_stage_with(size, format, arguments);
	va_end(arguments);
	struct surface picture = copy_of(stage_draw(&stage, time_ns));
	stage_finish(&stage);
	return picture;
}

struct surface picture_of_pattern(const char *name, int side)
{
	size_t i = 0;
	while (pattern_at(i) && strcmp(pattern_name(pattern_at(i)), name) != 0)
		i++;
	require_that(pattern_at(i), "there is no built-in texture '%s'", name);
	struct surface picture = new_surface((struct size){side, side});
	pattern_draw(pattern_at(i), 0, &picture);
	return picture;
}

struct difference difference_of(const struct surface *a, const struct surface *b)
{
	require(size_equal(surface_size(a), surface_size(b)));
	int64_t sum = 0;
	int worst = 0;
	for (int y = 0; y < a->height; y++) {
		for (int x = 0; x < a->width; x++) {
			for (int c = 0; c < 3; c++) {
				int gap =
					abs(color_channel(pixel_at(a, x, y), c) - color_channel(pixel_at(b, x, y), c));
				sum += gap;
				worst = max_int(worst, gap);
			}
		}
	}
	return (struct difference){(double)sum / (3.0 * a->width * a->height), worst};
}

int count_colors(const struct surface *surface)
{
	uint8_t *seen = calloc(1 << 21, 1);
	require(seen);
	int count = 0;
	for (int y = 0; y < surface->height; y++) {
		for (int x = 0; x < surface->width; x++) {
			uint32_t color = pixel_at(surface, x, y) & 0xffffff;
			count += !(seen[color / 8] >> color % 8 & 1);
			seen[color / 8] |= 1 << color % 8;
		}
	}
	free(seen);
	return count;
}

void write_picture(const char *path, struct size size, uint32_t (*color_at)(int x, int y))
{
	struct surface surface = new_surface(size);
	for (int y = 0; y < size.height; y++) {
		for (int x = 0; x < size.width; x++)
			surface_row(&surface, y)[x] = color_at(x, y);
	}
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	require(fd >= 0);
	struct error error;
	require_ok(picture_write_png(&surface, fd, &error), error);
	close(fd);
	surface_finish(&surface);
}
