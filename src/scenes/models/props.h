#pragma once

#include "assets/model.h"
#include "geometry/solid.h"
#include "geometry/studio.h"
#include "scenes/models/object.h"

#define HULL_POINTS 128

/* A model file or a built-in shape. */
struct prop_model {
	struct model_source source;
	float aspect;
	struct model model;
	vec3s hull[HULL_POINTS]; /* its farthest vertex in each of many directions */
	struct prop_model *next;
};

struct prop_texture {
	struct texture_source source;
	bool squared;
	bool shown; /* not only made into bumps, for which its first frame is enough */
	struct scene_texture loaded;
	struct texture slopes; /* without levels until it is used for bumps */
	struct prop_texture *next;
};

/* All that a scene's objects are made of, each loaded once however often it is used. */
struct props {
	struct scene_setup setup;
	struct look look;
	struct prop_model *models;
	struct prop_texture *textures;
	struct solid *solids[SOLID_COUNT];
	struct texture studios[STUDIO_HUE_COUNT];
};

void props_init(struct props *props, const struct scene_setup *setup);
void props_finish(struct props *props);

/* These may block, and return NULL on failure. `aspect` is as for shape_build. */
struct prop_model *props_model(struct props *props, struct model_source source, float aspect,
                               struct error *error);
/* If `squared`, a logo (a picture with transparency) keeps its shape in the middle of a square. */
struct scene_texture *props_texture(struct props *props, const struct texture_source *source,
                                    bool squared, struct error *error);
const struct texture *props_slopes(struct props *props, const struct texture_source *heights,
                                   struct error *error);
struct solid *props_solid(struct props *props, enum solid_kind kind, struct error *error);
const struct texture *props_studio(struct props *props, enum studio_hue hue, struct error *error);

/* See scene_texture_sample. */
bool props_survey(struct props *props, struct error *error);
/* Gives every texture its indices. */
bool props_index(struct props *props, const struct palette *palette, struct error *error);

/* Brings live textures up to date, and returns whether any changed. `palette` may be NULL. */
bool props_update(struct props *props, const struct scene_frame *frame,
                  const struct palette *palette);
int64_t props_still_ns(const struct props *props);
