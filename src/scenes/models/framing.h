#pragma once

#include "scenes/models/object_list.h"

/* What a viewer has changed by hand. */
struct viewpoint {
	float yaw_degrees, pitch_degrees, roll_degrees;
	float zoom;
};

/* Where the camera stands before it orbits: at `distance` from the target, looking at it. */
struct framing {
	const struct scene3d_config *config;
	vec3s target;
	mat4s turn;
	float distance;
};

/*
 * As the configuration places the camera; or else just far enough back that on a canvas of that
 * size nothing leaves the picture, however it turns. It moves the objects about to find out.
 */
struct framing framing_find(const struct scene3d_config *config, struct object_list *list,
                            struct size canvas);

struct camera framing_camera(const struct framing *framing, int64_t time_ns,
                             struct viewpoint viewpoint);
