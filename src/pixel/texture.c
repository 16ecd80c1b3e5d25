#include "pixel/texture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pixel/color.h"
#include "pixel/kernels.h"

/* Pixels blended between two levels at a time. */
#define BLEND_RUN 256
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

static inline int plain_lod(int lod, const struct texture *texture)
{
	if (!texture->close_up_level)
		return lod;
	return lod < LOD_ONE / 2 ? 0 : max_int(lod - LOD_ONE, LOD_ONE);
}

/*
 * Two levels are blended only in the middle half of the way between them, which looks the same as
 * blending all the way and costs half as much. Even phases are one level; odd ones are a blend.
 */
static int phase_of(int lod, const struct texture *texture)
{
	return min_int((plain_lod(lod, texture) + LOD_ONE / 4) / (LOD_ONE / 2),
	               2 * (texture->level_count - 1));
}

static void sample_between(const struct texture *texture, int finer, uint32_t *out,
                           const uint32_t *positions, const uint8_t *lods, int count)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	uint32_t fine[BLEND_RUN], coarse[BLEND_RUN];
	uint8_t weights[BLEND_RUN];
	for (int i = 0; i < count; i += LOD_GROUP) {
		int step = lods[i / LOD_GROUP] % LOD_ONE - LOD_ONE / 4;
		memset(weights + i, (2 * step + 1) * 256 / LOD_ONE, LOD_GROUP);
	}
	kernels->sample_bilinear(fine, &texture->levels[finer], texture->wrap, positions, count);
	kernels->sample_bilinear(coarse, &texture->levels[finer + 1], texture->wrap, positions, count);
	kernels->mix_each(out, fine, coarse, weights, count);
}

static void sample_mipmapped(const struct texture *texture, uint32_t *out,
                             const uint32_t *positions, const uint8_t *lods, int count)
{
	/* Most runs keep to one level, which this finds out quicker. */
	uint8_t least = UINT8_MAX, most = 0;
	for (int i = 0; i < divide_up(count, LOD_GROUP); i++) {
		least = lods[i] < least ? lods[i] : least;
		most = lods[i] > most ? lods[i] : most;
	}
	bool uniform = phase_of(least, texture) == phase_of(most, texture);

	for (int start = 0, end; start < count; start = end) {
		int phase = phase_of(lods[start / LOD_GROUP], texture);
		int limit = phase % 2 ? min_int(start + BLEND_RUN, count) : count;
		end = uniform ? limit : start + LOD_GROUP;
		while (end < limit && phase_of(lods[end / LOD_GROUP], texture) == phase)
			end += LOD_GROUP;
		end = min_int(end, limit);

		if (phase % 2)
			sample_between(texture, phase / 2, out + start, positions + start,
			               lods + start / LOD_GROUP, end - start);
		else
			pixel_kernels()->sample_bilinear(out + start, &texture->levels[phase / 2],
			                                 texture->wrap, positions + start, end - start);
	}
}

void texture_sample(const struct texture *texture, enum texture_filter filter, uint32_t *out,
                    const uint32_t *positions, const uint8_t *lods, int count)
{
	if (filter == FILTER_MIPMAP)
		sample_mipmapped(texture, out, positions, lods, count);
	else if (filter == FILTER_BILINEAR)
		pixel_kernels()->sample_bilinear(out, texture->levels, texture->wrap, positions, count);
	else
		pixel_kernels()->sample_nearest(out, texture->levels, texture->wrap, positions, count);
}

static void sample_level_indices(const struct texture *texture, int level_index,
                                 uint8_t *restrict out, const uint32_t *positions, int count)
{
	const struct surface *level = &texture->levels[level_index];
	const uint8_t *indices = texture->indices + (level->pixels - texture->levels[0].pixels);
	uint32_t across = sample_axis(level->width, texture->wrap).period_texels;
	uint32_t down = sample_axis(level->height, texture->wrap).period_texels;
	uint32_t mirror_bits = texture->wrap == TEXTURE_MIRROR ? 0x00010001 : 0;
	size_t stride = level->stride;
	for (int i = 0; i < count; i++) {
		uint32_t folded = positions[i] ^ (positions[i] >> 15 & mirror_bits) * 0xffff;
		out[i] =
			indices[((folded >> 16) * down >> 16) * stride + ((folded & 0xffff) * across >> 16)];
	}
}

void texture_sample_indices(const struct texture *texture, uint8_t *out, const uint32_t *positions,
                            const uint8_t *lods, int count)
{
	if (!lods) {
		sample_level_indices(texture, 0, out, positions, count);
		return;
	}
	for (int i = 0; i < count; i += LOD_GROUP) {
		int level = min_int((plain_lod(lods[i / LOD_GROUP], texture) + LOD_ONE / 2) / LOD_ONE,
		                    texture->level_count - 1);
		sample_level_indices(texture, level, out + i, positions + i, min_int(LOD_GROUP, count - i));
	}
}
