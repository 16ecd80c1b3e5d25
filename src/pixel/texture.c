#include "pixel/texture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pixel/color.h"

#define LINE_TEXELS 16

const char *const texture_filter_names[] = {
	[FILTER_MIPMAP] = "mipmap",
	[FILTER_BILINEAR] = "bilinear",
	[FILTER_NEAREST] = "nearest",
	NULL,
};

static size_t texels_with_border(const struct surface *level)
{
	return (size_t)level->stride * (level->height + 1);
}

/* An odd number of cache lines, or the texels of a column would crowd into a few cache sets. */
static int stride_of(int width)
{
	return width < 128 ? width + 1 : LINE_TEXELS * (divide_up(width + 1, LINE_TEXELS) | 1);
}

bool texture_init(struct texture *texture, struct size size, enum texture_wrap wrap, bool mipmaps,
                  struct error *error)
{
	*texture = (struct texture){.wrap = wrap};
	if (size.width > TEXTURE_MAX_SIDE || size.height > TEXTURE_MAX_SIDE)
		return error_set(error, "a texture of %dx%d is over the limit of %d pixels a side",
		                 size.width, size.height, TEXTURE_MAX_SIDE);
	for (;;) {
		struct surface *level = &texture->levels[texture->level_count++];
		*level = (struct surface){NULL, size.width, size.height, stride_of(size.width)};
		texture->texel_count += texels_with_border(level);
		if (!mipmaps || (size.width == 1 && size.height == 1))
			break;
		size = (struct size){divide_up(size.width, 2), divide_up(size.height, 2)};
	}

	uint32_t *texels = allocate(texture->texel_count, sizeof(*texels), error);
	if (!texels)
		return false;
	for (int i = 0; i < texture->level_count; i++) {
		texture->levels[i].pixels = texels;
		texels += texels_with_border(&texture->levels[i]);
	}
	return true;
}

void texture_finish(struct texture *texture)
{
	free(texture->levels[0].pixels);
	free(texture->indices);
	*texture = (struct texture){0};
}

size_t texture_bytes(struct size size)
{
	return sizeof(uint32_t) * (size.width + 1) * (size.height + 1);
}

struct texture texture_in_memory(struct size size, enum texture_wrap wrap, uint32_t *memory)
{
	struct surface level = {memory, size.width, size.height, size.width + 1};
	return (struct texture){wrap, 1, {level}, texels_with_border(&level)};
}

static void fill_border(const struct surface *level, enum texture_wrap wrap)
{
	bool mirror = wrap == TEXTURE_MIRROR;
	for (int y = 0; y < level->height; y++) {
		uint32_t *row = surface_row(level, y);
		row[level->width] = row[mirror ? level->width - 1 : 0];
	}
	memcpy(surface_row(level, level->height), surface_row(level, mirror ? level->height - 1 : 0),
	       (level->width + 1) * sizeof(uint32_t));
}

static inline uint32_t mean_of_four(const uint32_t *upper, const uint32_t *lower)
{
	const uint32_t mask = 0x00ff00ff;
	uint32_t even = (upper[0] & mask) + (upper[1] & mask) + (lower[0] & mask) + (lower[1] & mask);
	uint32_t odd = (upper[0] >> 8 & mask) + (upper[1] >> 8 & mask) + (lower[0] >> 8 & mask) +
	               (lower[1] >> 8 & mask);
	return ((even + 0x00020002) >> 2 & mask) | ((odd + 0x00020002) << 6 & ~mask);
}

/*
 * Where a side is odd, one texel must serve twice. Taking the middle one, rather than the last,
 * halves how far the picture shifts.
 */
static int first_odd_pair(int side)
{
	return side % 2 && side > 1 ? (side + 3) / 4 : side;
}

/* Squares stand in for the sRGB curve. What is not opaque gets the plain mean. */
static inline uint32_t mean_light_of_four(const uint32_t *upper, const uint32_t *lower)
{
	const uint32_t four[] = {upper[0], upper[1], lower[0], lower[1]};
	uint32_t mean = mean_of_four(upper, lower) & COLOR_BLACK;
	if (mean != COLOR_BLACK)
		return mean_of_four(upper, lower);
	for (int channel = 0; channel < 3; channel++) {
		int sum = 0;
		for (int k = 0; k < 4; k++)
			sum += color_channel(four[k], channel) * color_channel(four[k], channel);
		mean |= (uint32_t)(sqrtf((float)sum) / 2 + 0.5f) << 8 * channel;
	}
	return mean;
}

typedef uint32_t texel_mean(const uint32_t *upper, const uint32_t *lower);

static ALWAYS_INLINE void halve(const struct surface *small, const struct surface *large,
                                texel_mean *mean)
{
	int odd_column = min_int(first_odd_pair(large->width), small->width);
	for (int y = 0; y < small->height; y++) {
		const uint32_t *upper = surface_row(large, 2 * y - (y >= first_odd_pair(large->height)));
		const uint32_t *lower = upper + large->stride;
		uint32_t *restrict out = surface_row(small, y);
		for (int x = 0; x < odd_column; x++)
			out[x] = mean(upper + 2 * x, lower + 2 * x);
		for (int x = odd_column; x < small->width; x++)
			out[x] = mean(upper + 2 * x - 1, lower + 2 * x - 1);
	}
}

static ALWAYS_INLINE void update(struct texture *texture, texel_mean *mean)
{
	for (int i = 0; i < texture->level_count; i++) {
		if (i > 0)
			halve(&texture->levels[i], &texture->levels[i - 1], mean);
		fill_border(&texture->levels[i], texture->wrap);
	}
}

void texture_update(struct texture *texture)
{
	update(texture, mean_of_four);
}

void texture_update_in_light(struct texture *texture)
{
	update(texture, mean_light_of_four);
}
