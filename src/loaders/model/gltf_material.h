#pragma once

#include "loaders/model/gltf.h"

/* A material, and how its primitives give their vertices' two pairs of texture coordinates. */
struct gltf_material {
	struct mesh_material material;
	uint32_t uv_sets[2];      /* NO_INDEX for a pair that nothing uses */
	float uv_transform[2][3]; /* of the first pair, so that the classic styles need none */
};

/* `description` is NULL for the default material. A texture that is missing is a warning. */
struct gltf_material gltf_read_material(struct gltf *gltf, const json_t *description,
                                        struct texture_files *textures);
