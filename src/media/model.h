#pragma once

#include "media/armature.h"

/*
 * What the model loader is asked, and answers. Its blob is a mesh's block, then an armature's if it
 * moves, then a model_picture for each texture, then their files' contents, which the picture
 * loader decodes.
 */

#define MODEL_MAX_PICTURE_BYTES ((size_t)256 << 20)

enum model_kind {
	MODEL_READ,
};

#define ANIMATION_NAME_BYTES 256

struct model_parameters {
	/* A name, a number from 1 or "none"; empty for the first. */
	char animation[ANIMATION_NAME_BYTES];
	struct mesh_view view;
};

struct model_info {
	uint32_t mesh_bytes, armature_bytes;
	uint32_t picture_count;
};

struct model_picture {
	uint32_t byte_count;
	uint32_t mask_byte_count; /* of a second file, whose brightness is the first's alpha; or 0 */
	char name[120];           /* for messages */
};
