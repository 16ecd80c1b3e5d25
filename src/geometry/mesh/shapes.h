#pragma once

#include "media/mesh.h"

#define SHAPE_COUNT 12

struct mesh_builder;

/* A built-in model. Each fits the cube from -1 to 1. */
struct shape {
	const char *name;
	const char *summary;
	void (*build)(struct mesh_builder *builder, float aspect);
	bool tumbles;        /* it has no up, so it looks best turning about several axes */
	const char *texture; /* the built-in one that suits it */
	bool clamps; /* the texture ends at the edges of each face, and must not wrap round there */
};

/* The shapes in turn; NULL past the last. */
const struct shape *shape_at(size_t index);
/* NULL if there is none of exactly that name. */
const struct shape *shape_named(const char *name);

/* `aspect` is its texture's width over its height, which a slab takes for its own. */
bool shape_build(const struct shape *shape, float aspect, struct mesh *mesh, struct error *error);

/* The `torus` shape, of `rings` times `sides` quads: for measuring speed at any size. */
bool shape_build_torus(int rings, int sides, struct mesh *mesh, struct error *error);
