#pragma once

#include "assets/assets.h"
#include "media/blob.h"
#include "media/mesh.h"
#include "pixel/texture.h"

struct model_texture {
	struct texture texture; /* without levels if its picture could not be read */
	bool opaque;
};

/* Zero is none. */
struct model {
	struct mesh mesh;
	size_t texture_count;
	struct model_texture *textures;
	struct blob blob;
};

/* It blocks. A texture that cannot be read is only a warning. */
bool model_load(struct model *model, struct asset_deps *deps, const char *path,
                struct error *error);
void model_finish(struct model *model);

/* NULL if the material has none that could be read. */
struct model_texture *model_texture_of(const struct model *model,
                                       const struct mesh_material *material);
