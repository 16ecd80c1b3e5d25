/* Reading a texture: which of its levels serve which pixels. */

#include <string.h>

#include "pixel/kernels.h"

#define BATCH_GROUPS (SAMPLE_BATCH / LOD_GROUP)

static inline uint8_t plain_lod(uint8_t lod, bool close_up_level)
{
	uint8_t lower = lod > 2 * LOD_ONE ? lod - LOD_ONE : LOD_ONE;
	return !close_up_level ? lod : lod < LOD_ONE / 2 ? 0 : lower;
}

/* What the runs of one row share. */
struct row_sampler {
	const struct pixel_kernels *kernels;
	const struct texture *texture;
	int across_q16, down_q16; /* the lookahead, in sides of the picture */
	int column;
};

static struct row_sampler row_sampler_for(const struct texture *texture, struct lookahead lookahead,
                                          uint32_t middle)
{
	struct row_sampler sampler = {pixel_kernels(), texture, lookahead.u_step, lookahead.v_step,
	                              lookahead.row & 7};
	if (texture->wrap == TEXTURE_MIRROR) {
		sampler.across_q16 *= middle & 0x8000 ? -2 : 2;
		sampler.down_q16 *= middle & 0x80000000 ? -2 : 2;
	}
	return sampler;
}

static ALWAYS_INLINE void sample_level(const struct row_sampler *sampler, int index, uint32_t *out,
                                       const uint32_t *positions, int count)
{
	const struct surface *level = &sampler->texture->levels[index];
	int texels = (sampler->down_q16 * level->height >> 16) * (int)level->stride +
	             (sampler->across_q16 * level->width >> 16);
	sampler->kernels->sample_bilinear(
		out, level, sampler->texture->wrap, positions,
		(struct prefetch){texels * (int)sizeof(*out), sampler->column}, count);
}

/* What each group of a batch is made from. */
struct choices {
	/*
	 * Twice the finer level, and one more if the next is blended in. The last is followed by 255s.
	 */
	uint8_t phases[BATCH_GROUPS + sizeof(uint64_t)];
	uint8_t eighths[BATCH_GROUPS]; /* of the coarser level */
};

/*
 * Two levels are blended only in the middle half of the way between them, which looks the same as
 * blending all the way and costs half as much.
 */
static void choose_levels(struct choices *restrict choices, const struct texture *texture,
                          const uint8_t *lods, int groups)
{
	_Static_assert(LOD_ONE == 16, "half of the way is eight steps");
	uint8_t last = (uint8_t)((texture->level_count - 1) * LOD_ONE);
	bool close_up_level = texture->close_up_level;
	for (int i = 0; i < groups; i++) {
		uint8_t lod = plain_lod(lods[i], close_up_level);
		uint8_t shifted = (lod < last ? lod : last) + LOD_ONE / 4;
		uint8_t eighths = shifted & 7, phase = shifted >> 3;
		choices->eighths[i] = eighths;
		choices->phases[i] = eighths ? phase : phase & ~1;
	}
	memset(choices->phases + groups, 255, sizeof(uint64_t));
}

/* The first group from `start` on whose phase is another. It looks at eight at a time. */
static int end_of_run(const uint8_t *phases, int start)
{
	uint64_t same = phases[start] * UINT64_C(0x0101010101010101), eight;
	for (;; start += 8) {
		memcpy(&eight, phases + start, sizeof(eight));
		if (eight != same)
			return start + __builtin_ctzll(eight ^ same) / 8;
	}
}

static void sample_batch(const struct row_sampler *sampler, uint32_t *out,
                         const uint32_t *positions, const uint8_t *lods, int count)
{
	int groups = divide_up(count, LOD_GROUP);
	struct choices choices;
	choose_levels(&choices, sampler->texture, lods, groups);
	for (int group = 0, end; group < groups; group = end) {
		end = end_of_run(choices.phases, group);
		int first = group * LOD_GROUP, length = min_int(end * LOD_GROUP, count) - first;
		int finer = choices.phases[group] / 2;
		if (choices.phases[group] % 2 == 0) {
			sample_level(sampler, finer, out + first, positions + first, length);
			continue;
		}
		_Alignas(32) uint32_t fine[SAMPLE_BATCH], coarse[SAMPLE_BATCH];
		sample_level(sampler, finer, fine, positions + first, length);
		sample_level(sampler, finer + 1, coarse, positions + first, length);
		sampler->kernels->mix_groups(out + first, fine, coarse, choices.eighths + group, length);
	}
}

void texture_sample_row(const struct texture *texture, enum texture_filter filter, uint32_t *out,
                        const uint32_t *positions, const uint8_t *lods, struct lookahead lookahead,
                        int count)
{
	if (count == 0)
		return;
	struct row_sampler sampler = row_sampler_for(texture, lookahead, positions[count / 2]);
	if (filter == FILTER_NEAREST) {
		sampler.kernels->sample_nearest(out, texture->levels, texture->wrap, positions, count);
	} else if (filter == FILTER_BILINEAR) {
		sample_level(&sampler, 0, out, positions, count);
	} else {
		for (int i = 0; i < count; i += SAMPLE_BATCH)
			sample_batch(&sampler, out + i, positions + i, lods + i / LOD_GROUP,
			             min_int(count - i, SAMPLE_BATCH));
	}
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
		int level = min_int(
			(plain_lod(lods[i / LOD_GROUP], texture->close_up_level) + LOD_ONE / 2) / LOD_ONE,
			texture->level_count - 1);
		sample_level_indices(texture, level, out + i, positions + i, min_int(LOD_GROUP, count - i));
	}
}
