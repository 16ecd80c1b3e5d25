#pragma once

#include "scenes/models/object_list.h"

/* What a viewer has changed by hand. */
struct viewpoint {
	float yaw_degrees, pitch_degrees, roll_degrees;
	float zoom;
};

/* What the camera needs to know of a scene beyond its own keys. */
struct framing {
	const struct scene3d_config *config;
	int64_t duration_ns;
	vec3s middle;        /* of all the places that the objects take */
	vec3s usual_degrees; /* its turn, unless the configuration gives one */
	float distance;      /* from what it aims at, unless the configuration places it */
};

/*
 * As the configuration places the camera; or else just far enough back that on a canvas of that
 * size nothing leaves the picture, however it moves. It moves the objects about to find out.
 */
struct framing framing_find(const struct scene3d_config *config, struct object_list *list,
                            struct size canvas);

struct camera framing_camera(const struct framing *framing, int64_t time_ns,
                             struct viewpoint viewpoint);

bool framing_moves(const struct framing *framing);
/* How long the camera stays as it is: 0 to TIME_NEVER. */
int64_t framing_still_ns(const struct framing *framing, int64_t time_ns);
