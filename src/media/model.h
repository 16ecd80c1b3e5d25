#pragma once

#include "media/mesh.h"

/*
 * What the model loader answers. Its blob is a mesh's block, then a model_picture for each
 * texture, then their files' contents, which the picture loader decodes.
 */

#define MODEL_MAX_PICTURE_BYTES ((size_t)256 << 20)

enum model_kind {
	MODEL_READ,
};

struct model_info {
	uint32_t mesh_bytes;
	uint32_t picture_count;
};

struct model_picture {
	uint32_t byte_count;
	uint32_t mask_byte_count; /* of a second file, whose brightness is the first's alpha; or 0 */
	char name[120];           /* for messages */
};
