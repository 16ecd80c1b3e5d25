#pragma once

#include "loaders/model/draft.h"

/* For a model that says nothing of its surface: light enough to read, and to show highlights. */
#define CLAY 0xffd9d4ccu

/* One of assimp's materials, and how the meshes that have it map its texture. */
struct imported_material {
	struct mesh_material material;
	bool is_made_up; /* the file has none, so vertex colours need no tint */
	unsigned uv_channel;
	struct aiUVTransform uv_transform;
};

/* A texture that is missing is a warning. */
struct imported_material material_import(const struct model_input *input,
                                         const struct aiMaterial *in,
                                         struct texture_files *textures);

/* Opaque. */
uint32_t color_from(struct aiColor4D color);
