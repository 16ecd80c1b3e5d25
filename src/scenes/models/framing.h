#pragma once

#include "scenes/models/object_list.h"

/* What a viewer has changed by hand. */
struct viewpoint {
	float yaw_degrees, pitch_degrees, roll_degrees;
	float zoom;
};

/* The space that the objects take as they move, seen from above. */
struct footprint {
	vec3s middle; /* at the height of their lowest point */
	float radius, height;
};

/*
 * How far down a mirror floor shows the objects: half their height, or all of it if they are low.
 */
static inline float footprint_mirror_depth(const struct footprint *footprint)
{
	return clamp_float(0.35f * footprint->radius, footprint->height / 2, footprint->height);
}

/* What has to share the picture with the objects. */
struct framing_room {
	struct size canvas;
	enum floor_kind floor;
	float above, below; /* the shares of the canvas's height that a caption takes */
};

/* What the camera needs to know of a scene beyond its own keys. */
struct framing {
	const struct scene3d_config *config;
	int64_t duration_ns;
	vec3s middle;               /* of all the places that the objects take */
	vec3s usual_degrees;        /* its turn, unless the configuration gives one */
	float usual_fov_degrees;    /* likewise */
	float distance;             /* from what it aims at, unless the configuration places it */
	float lift;                 /* how far it then moves up its own picture, to make room */
	struct footprint footprint; /* if there is a floor */
};

/*
 * As the configuration places the camera; or else just far enough back that on a canvas of that
 * size nothing leaves the picture, however it moves. It moves the objects about to find out.
 */
struct framing framing_find(const struct scene3d_config *config, struct object_list *list,
                            struct framing_room room);

struct camera framing_camera(const struct framing *framing, int64_t time_ns,
                             struct viewpoint viewpoint);

bool framing_moves(const struct framing *framing);
/* How long the camera stays as it is: 0 to TIME_NEVER. */
int64_t framing_still_ns(const struct framing *framing, int64_t time_ns);
