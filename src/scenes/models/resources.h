#pragma once

#include "assets/model.h"
#include "geometry/lighting/studio.h"
#include "geometry/mesh/skinning.h"
#include "geometry/solid.h"
#include "scenes/models/object.h"

#define HULL_POINTS 128

/* A model file or a built-in shape. */
struct model_resource {
	struct model_source source;
	float aspect;
	struct model model;
	struct skinning skinning; /* if the model moves */
	int64_t posed_ns;
	vec3s hull[HULL_POINTS]; /* its farthest vertex in each of many directions, in any pose */
	struct model_resource *next;
};

struct texture_resource {
	struct texture_source source;
	bool squared;
	bool shown; /* not only made into bumps, for which its first frame is enough */
	struct scene_texture loaded;
	struct texture slopes; /* without levels until it is used for bumps */
	struct texture_resource *next;
};

/* All that a scene's objects are made of, each loaded once however often it is used. */
struct resources {
	struct scene_setup setup;
	struct look look;
	struct model_resource *models;
	struct texture_resource *textures;
	struct solid *solids[SOLID_COUNT];
	struct texture studios[STUDIO_HUE_COUNT];
};

void resources_init(struct resources *resources, const struct scene_setup *setup);
void resources_finish(struct resources *resources);

/* These may block, and return NULL on failure. `aspect` is as for shape_build. */
struct model_resource *resources_model(struct resources *resources, struct model_source source,
                                       float aspect, struct error *error);
/* If `squared`, a logo (a picture with transparency) keeps its shape in the middle of a square. */
struct scene_texture *resources_texture(struct resources *resources,
                                        const struct texture_source *source, bool squared,
                                        struct error *error);
const struct texture *resources_slopes(struct resources *resources,
                                       const struct texture_source *heights, struct error *error);
struct solid *resources_solid(struct resources *resources, enum solid_kind kind,
                              struct error *error);
const struct texture *resources_studio(struct resources *resources, enum studio_hue hue,
                                       struct error *error);

/* See scene_texture_sample. */
bool resources_sample_textures(struct resources *resources, struct error *error);
/* Gives every texture its indices. */
bool resources_index(struct resources *resources, const struct palette *palette,
                     struct error *error);

/* Poses models and draws live textures. Returns whether any changed. `palette` may be NULL. */
bool resources_update(struct resources *resources, const struct scene_frame *frame,
                      const struct palette *palette);
int64_t resources_still_ns(const struct resources *resources);
