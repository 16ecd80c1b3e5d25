#pragma once

#include "geometry/block.h"

/* Fits the planes of one facet, before the others': for a face whose holes must be found. */
void fit_facet(const struct block *block, uint32_t facet, struct scratch scratch);

static inline const struct texture *material_main_texture(const struct material *material)
{
	return material->texture ? material->texture : material->slopes;
}

/* Of the main texture, in one unit of the classic styles' u and v. */
static inline void material_classic_texels(const struct material *material, float texels[2])
{
	const struct surface *size = material_main_texture(material)->levels;
	texels[0] = (float)size->width * 0x1p-16f;
	texels[1] = (float)size->height * 0x1p-16f;
}

/* A texture of one level needs no levels of detail. */
static inline enum texture_filter material_filter(const struct material *material,
                                                  enum texture_filter wanted)
{
	bool has_levels = material->slopes || (material->texture && material->texture->level_count > 1);
	return wanted == FILTER_MIPMAP && !has_levels ? FILTER_BILINEAR : wanted;
}
