#pragma once

#include "geometry/renderer.h"
#include "scenes/models/config.h"
#include "scenes/models/props.h"

/* An object on the stage, or the detail that lies on one. */
struct actor {
	const struct object_config *object;
	struct surface_config surface;
	const struct prop_model *prop;
	struct material *materials;
	float detail_distance; /* 0 unless it is a detail */
};

/* A scene's objects, as instances for the renderer. Zero is empty. */
struct cast {
	struct props props;
	size_t count;
	struct actor *actors;
	struct instance *instances; /* one for each actor */
	struct object_config lone;  /* for `model`: with its defaults filled in */
	bool is_lone;
	bool turns;
};

/* It may block. Finish the cast even if this fails. */
bool cast_init(struct cast *cast, const struct scene3d_config *config,
               const struct scene_setup *setup, struct error *error);
void cast_finish(struct cast *cast);

/* Makes the materials, in `style` or, with KEY_UNSET, each object's own. It may block. */
bool cast_dress(struct cast *cast, int style, struct error *error);

/* Builds every placement afresh from the time. */
void cast_place(struct cast *cast, int64_t time_ns);
/* Shows the details of the objects that are near enough to `eye`. */
void cast_reveal_details(struct cast *cast, vec3s eye);

/* For `colors = 256`. Release it with free(). */
struct palette *cast_create_palette(struct cast *cast, bool lit, struct error *error);
