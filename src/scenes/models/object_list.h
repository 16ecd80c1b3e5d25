#pragma once

#include "geometry/renderer.h"
#include "pixel/ramp.h"
#include "scenes/models/config.h"
#include "scenes/models/resources.h"

/* An object of the scene, or the detail that lies on one. */
struct object {
	const struct object_config *config;
	struct surface_config surface;
	const struct model_resource *resource;
	struct material *materials;
	float detail_distance;     /* 0 unless it is a detail */
	int copy;                  /* from 0 */
	struct ramp *depth_colors; /* or NULL; its first copy owns them */
};

/* A scene's objects, as instances for the renderer. Zero is empty. */
struct object_list {
	const struct scene3d_config *config;
	struct resources resources;
	size_t count;
	struct object *items;
	struct instance *instances; /* one for each object */
	struct object_config lone;  /* for `model`: with its defaults filled in */
	bool is_lone;
	bool turns;          /* by `spin` */
	bool moves;          /* by keyframes or formulas */
	int64_t duration_ns; /* 0 if there is no end */
};

/* It may block. Finish the list even if this fails. */
bool object_list_init(struct object_list *list, const struct scene3d_config *config,
                      const struct scene_setup *setup, struct error *error);
void object_list_finish(struct object_list *list);

/* Makes the materials, in `style` or, with KEY_UNSET, each object's own. It may block. */
bool object_list_make_materials(struct object_list *list, int style, struct error *error);

/* Shows the details of the objects that are near enough to `eye`. */
void object_list_reveal_details(struct object_list *list, vec3s eye);

/* For `colors = 256`. Release it with free(). */
struct palette *object_list_create_palette(struct object_list *list, bool lit, struct error *error);
