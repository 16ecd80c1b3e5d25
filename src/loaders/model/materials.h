#pragma once

#include "loaders/model/source.h"
#include "media/model.h"

struct bytes {
	uint8_t *data;
	size_t count;
};

/* The picture files that a model's materials use, each once. Zero is none. */
struct gallery {
	uint32_t count;
	struct gallery_item {
		struct aiString name, mask_name;
		struct bytes picture, mask; /* empty if it could not be read */
	} items[MESH_MAX_TEXTURES];
	size_t total_bytes;
};

void gallery_finish(struct gallery *gallery);

/* A material, and how the meshes that have it map its texture. */
struct finish {
	struct mesh_material material;
	bool is_made_up; /* the file has none, so vertex colours need no tint */
	unsigned uv_channel;
	struct aiUVTransform uv_transform;
};

/* A texture that is missing is a warning. */
struct finish finish_of(const struct source *source, const struct aiMaterial *material,
                        struct gallery *gallery);

/* Opaque and in sRGB. */
uint32_t color_from(const struct source *source, struct aiColor4D color);
