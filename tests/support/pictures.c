#include "support/pictures.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "assets/picture.h"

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

static char scratch_folder[] = "/tmp/vitrine-test-XXXXXX";

int enter_scratch_folder(void **state UNUSED)
{
	return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int kind UNUSED,
                        struct FTW *walk UNUSED)
{
	return remove(path);
}

int leave_scratch_folder(void **state UNUSED)
{
	return chdir("/") || nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_text(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");
	require(file);
	fputs(text, file);
	require(fclose(file) == 0);
}

void write_json(const char *path, char *json)
{
	for (char *quote = json; (quote = strchr(quote, '\''));)
		*quote = '"';
	write_text(path, json);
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
