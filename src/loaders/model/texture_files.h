#pragma once

#include "loaders/model/input.h"
#include "media/model.h"

/* The picture files that a model's materials use, each once. Zero is none. */
struct texture_files {
	uint32_t count;
	struct texture_file {
		char *name, *mask_name;
		struct owned_bytes picture, mask; /* empty if it could not be read */
	} items[MESH_MAX_TEXTURES];
	size_t total_bytes;
};

struct picture_origin {
	const char *name;            /* empty for none */
	struct owned_bytes embedded; /* if empty, the name is that of a file beside the model */
};

/* Returns the texture's number; or warns, and returns MESH_NO_TEXTURE. */
uint32_t texture_files_add(struct texture_files *files, const struct model_input *input,
                           struct picture_origin picture, struct picture_origin mask);
void texture_files_finish(struct texture_files *files);
