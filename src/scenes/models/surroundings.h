#pragma once

#include "scenes/models/backdrop_light.h"
#include "scenes/models/object_list.h"

/* The environment of a scene's physical materials. Zero is none. */
struct surroundings {
	const struct environment *environment;
	struct environment *own; /* the same, if it is a file's or a lamp's */
	struct backdrop_light backdrop;
	bool follows_camera;
};

/* Makes the environment, if an object needs one and there is none yet. It may block. */
bool surroundings_provide(struct surroundings *surroundings, const struct object_list *list,
                          struct error *error);
void surroundings_finish(struct surroundings *surroundings);

/* For parameters whose camera has been placed. */
void surroundings_apply(const struct surroundings *surroundings, struct render_params *params);
