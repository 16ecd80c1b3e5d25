#pragma once

#include "assets/deps.h"
#include "media/armature.h"
#include "media/budget.h"
#include "pixel/texture.h"

struct model_texture {
	struct texture texture; /* without levels if its picture could not be read */
	bool opaque;
};

/* Zero is none. */
struct model {
	struct mesh mesh;
	struct armature armature;     /* without channels if it does not move */
	struct mesh_vertex *vertices; /* the mesh's, for posing */
	size_t texture_count;
	struct model_texture *textures;
	struct reservation memory;
};

/* It blocks. For `animation`, which may be NULL, see media/model.h. A bad texture only warns. */
bool model_load(struct model *model, struct asset_deps *deps, const char *path,
                const char *animation, struct mesh_view view, struct error *error);
void model_finish(struct model *model);

/* NULL if the material has none that could be read. */
struct model_texture *model_texture_of(const struct model *model,
                                       const struct mesh_material *material, enum map_kind kind);

static inline bool model_moves(const struct model *model)
{
	return model->armature.header.channel_count > 0;
}
