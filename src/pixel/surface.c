#include "pixel/surface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pixel/kernels.h"

bool surface_init(struct surface *surface, struct size size, struct error *error)
{
	size_t bytes = align_up(sizeof(uint32_t) * size.width * size.height, CACHE_LINE);
	uint32_t *pixels = aligned_alloc(CACHE_LINE, bytes);
	if (pixels)
		memset(pixels, 0, bytes);
	else
		error_no_memory(error);
	*surface = (struct surface){pixels, size.width, size.height, size.width};
	return pixels != NULL;
}

void surface_finish(struct surface *surface)
{
	free(surface->pixels);
	*surface = (struct surface){0};
}

void surface_fill(const struct surface *surface, uint32_t color)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	for (int y = 0; y < surface->height; y++)
		kernels->fill(surface_row(surface, y), color, surface->width);
}

void surface_copy(const struct surface *to, const struct surface *from)
{
	for (int y = 0; y < to->height; y++)
		memcpy(surface_row(to, y), surface_row(from, y), to->width * sizeof(uint32_t));
}

/* The source pixels under one new pixel, weighted as a tent. */
struct tent {
	float centre, slope;
	int first, last;
};

static struct tent tent_for(int index, int new_side, int old_side)
{
	float step = (float)old_side / (float)new_side;
	float centre = ((float)index + 0.5f) * step - 0.5f;
	float radius = max_float(step, 1);
	return (struct tent){centre, 1 / radius, max_int((int)ceilf(centre - radius), 0),
	                     min_int((int)(centre + radius), old_side - 1)};
}

static float tent_weight(const struct tent *tent, int index)
{
	return max_float(1 - fabsf((float)index - tent->centre) * tent->slope, 0);
}

/* Sums the source rows under `tent`, four floats to a pixel, and returns their total weight. */
static float sum_rows(float *sums, const struct surface *from, const struct tent *tent)
{
	float total = 0;
	memset(sums, 0, from->width * sizeof(float[4]));
	for (int y = tent->first; y <= tent->last; y++) {
		const uint8_t *channels = (const uint8_t *)surface_row(from, y);
		float weight = tent_weight(tent, y);
		for (int i = 0; i < 4 * from->width; i++)
			sums[i] += weight * (float)channels[i];
		total += weight;
	}
	return total;
}

static void sum_columns(uint8_t pixel[4], const float *sums, const struct tent *tent,
                        float row_total)
{
	float total = 0, channels[4] = {0};
	for (int x = tent->first; x <= tent->last; x++) {
		float weight = tent_weight(tent, x);
		for (int c = 0; c < 4; c++)
			channels[c] += weight * sums[4 * x + c];
		total += weight;
	}
	float scale = 1 / (total * row_total);
	for (int c = 0; c < 4; c++)
		pixel[c] = (uint8_t)min_float(channels[c] * scale + 0.5f, 255);
}

bool surface_resize(const struct surface *to, const struct surface *from, struct error *error)
{
	if (size_equal(surface_size(to), surface_size(from))) {
		surface_copy(to, from);
		return true;
	}
	float *sums = allocate(from->width, sizeof(float[4]), error);
	if (!sums)
		return false;
	for (int y = 0; y < to->height; y++) {
		struct tent down = tent_for(y, to->height, from->height);
		float row_total = sum_rows(sums, from, &down);
		for (int x = 0; x < to->width; x++) {
			struct tent across = tent_for(x, to->width, from->width);
			sum_columns((uint8_t *)(surface_row(to, y) + x), sums, &across, row_total);
		}
	}
	free(sums);
	return true;
}
