#pragma once

#include "scenes/models/framing.h"

extern const struct scene_class model_class, solid_text_class, objects_class;

/* What the preview changes by hand, on top of the configuration. */
struct steering {
	struct viewpoint viewpoint;
	struct mapper mapper; /* not for the panes of `compare` */
	int style;            /* enum style, or KEY_UNSET for each object's own */
};

/* Whether the scene, under any filters, is a 3D one; if so, how it is steered now. */
bool scene3d_get_steering(const struct scene *scene, struct steering *steering);

/* For a 3D scene, between frames. A change of style may block. */
bool scene3d_steer(struct scene *scene, const struct steering *steering, struct error *error);
