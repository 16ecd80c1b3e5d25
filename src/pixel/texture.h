#pragma once

#include "pixel/surface.h"

#define TEXTURE_MAX_SIDE 8192
#define TEXTURE_MAX_LEVELS 14

enum texture_wrap {
	TEXTURE_REPEAT,
	TEXTURE_MIRROR,
};

enum texture_filter {
	FILTER_MIPMAP,
	FILTER_BILINEAR,
	FILTER_NEAREST,
};

extern const char *const texture_filter_names[];

/*
 * A picture of any size, ready for sampling. Each level has one more column and row than its size
 * says, so that a bilinear fetch never has to wrap.
 *
 * Kernels take a position as two 16-bit fractions of the texture's period, u in the low half and
 * v in the high, from the top left; so wrapping is overflow, and one position serves every level.
 * The period of a mirrored texture is the picture and its reflection.
 */
struct texture {
	enum texture_wrap wrap;
	int level_count;
	struct surface levels[TEXTURE_MAX_LEVELS];
	size_t texel_count; /* of all levels, which follow one another in memory */
	uint8_t *indices;   /* NULL, or the palette index of each of those texels */
	/*
	 * levels[0] serves only where it is enlarged, and elsewhere levels[1] stands in. Turned, a
	 * large level read texel for pixel misses the caches. Its levels of detail must be LOD_ONE too
	 * high.
	 */
	bool close_up_level;
};

/* Clear texels. Draw on levels[0], then call texture_update. */
bool texture_init(struct texture *texture, struct size size, enum texture_wrap wrap, bool mipmaps,
                  struct error *error);
void texture_finish(struct texture *texture);

/* One level, in memory that the caller keeps: for a frame, which may not allocate. */
size_t texture_bytes(struct size size);
struct texture texture_in_memory(struct size size, enum texture_wrap wrap, uint32_t *memory);

/* Remakes the smaller levels and all borders from levels[0]. */
void texture_update(struct texture *texture);

/* The same, slower, but averaging light: fine bright detail then keeps its brightness. */
void texture_update_in_light(struct texture *texture);

/* `u` and `v` are fractions of the period, in 2^-16. */
static inline uint32_t texture_position(uint32_t u, uint32_t v)
{
	return (u & 0xffff) | v << 16;
}

/* Kernels work through a row in batches of this many pixels, for which they keep addresses. */
#define SAMPLE_BATCH 384

/* Kernels take one level of detail for each group of this many pixels. */
#define LOD_GROUP 8
/* A level of detail is log2 of the texels of levels[0] that a pixel spans, in these units. */
#define LOD_ONE 16

/* Where a later row will look, so that its texels can be brought into the cache meanwhile. */
struct lookahead {
	int16_t u_step, v_step; /* from this row's positions to that one's */
	int row;                /* this one's number */
};

/*
 * Fetches `count` texels. `lods` is read only for FILTER_MIPMAP, which blends two levels where the
 * level of detail lies between them.
 */
void texture_sample_row(const struct texture *texture, enum texture_filter filter, uint32_t *out,
                        const uint32_t *positions, const uint8_t *lods, struct lookahead lookahead,
                        int count);

static inline void texture_sample(const struct texture *texture, enum texture_filter filter,
                                  uint32_t *out, const uint32_t *positions, const uint8_t *lods,
                                  int count)
{
	texture_sample_row(texture, filter, out, positions, lods, (struct lookahead){0}, count);
}

/* Fetches the nearest indices: from levels[0] if `lods` is NULL, else from the nearest level. */
void texture_sample_indices(const struct texture *texture, uint8_t *out, const uint32_t *positions,
                            const uint8_t *lods, int count);
