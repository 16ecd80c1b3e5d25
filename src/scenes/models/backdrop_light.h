#pragma once

#include "geometry/lighting/environment.h"
#include "scenes/scene_texture.h"

/* An environment made of what lies behind a model, under the studio's lamps. Zero is none. */
struct backdrop_light {
	struct environment *environment, *lamps;
	struct scene_texture picture;
	uint32_t *positions; /* in the picture, of each texel of the three sizes of level */
};

/* It may block. Finish the backdrop even if this fails. */
bool backdrop_light_init(struct backdrop_light *backdrop, const struct scene_setup *setup,
                         struct error *error);
void backdrop_light_finish(struct backdrop_light *backdrop);

/* Returns whether the environment has changed. */
bool backdrop_light_update(struct backdrop_light *backdrop, const struct scene_frame *frame);
