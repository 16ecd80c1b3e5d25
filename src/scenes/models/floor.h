#pragma once

#include "geometry/lighting/shadow.h"
#include "scenes/models/framing.h"

/* What lies under a scene's objects. Zero is none. */
struct floor {
	enum floor_kind kind;
	struct floor_patch patch;
	float mirror_depth;

	/* What the renderer draws: the objects, and then any reflections of them. */
	struct instance *instances;
	size_t count;

	struct shadow *shadow;
	struct texture texture;
	mat4s first_placement; /* of the first object, at time 0 */
};

/* What the configuration asks for, or else what suits the scene. */
enum floor_kind floor_kind_for(const struct object_list *list);

/* Finish the floor even if this fails. */
bool floor_init(struct floor *floor, enum floor_kind kind, struct object_list *list,
                const struct framing *framing, struct error *error);
void floor_finish(struct floor *floor);

/* Once the objects and the camera have been placed. */
void floor_update(struct floor *floor, const struct object_list *list,
                  struct render_params *params);

/* The light that a dark background needs behind a shadow; else none. */
struct halo floor_halo(struct framing_room room, uint32_t background);
