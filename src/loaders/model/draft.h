#pragma once

#include "geometry/mesh/mesh_builder.h"
#include "loaders/model/texture_files.h"

/* In the classic styles even a matt material gets this much, since shine shows the form. */
#define LEAST_GLOSS 0.2f

/* The answer, as a reader gathers it. Zero is empty. */
struct model_draft {
	struct mesh_builder builder;
	struct texture_files textures;
	struct owned_bytes armature; /* packed; empty if nothing moves */
};
