#include "geometry/lens.h"

/* Depths that crowd toward a nearer plane than this would leave too few for the distance. */
#define LEAST_NEAR_OVER_FAR (1 / 4000.0f)

mat4s camera_view(const struct camera *camera)
{
	mat4s view = camera->placement;
	glm_inv_tr(view.raw);
	return view;
}

struct lens lens_for(const struct camera *camera, struct size canvas, float nearest, float farthest)
{
	float far = max_float(min_float(farthest * 1.01f, camera->far), 1e-20f);
	float near =
		max_float(nearest * 0.99f, camera->near > 0 ? camera->near : far * LEAST_NEAR_OVER_FAR);
	struct lens lens = {
		.projection = camera->projection,
		.centre_x = canvas.width / 2.0f,
		.centre_y = canvas.height / 2.0f,
		.pixels_per_unit =
			canvas.height / (2 * camera->focus * tanf(glm_rad(camera->fov_degrees) / 2)),
		.focus = camera->focus,
		.inverse_focus = 1 / camera->focus,
		.slant = camera->slant,
		.near = near,
		.far = far,
	};
	if (camera->projection == PROJECTION_PERSPECTIVE) {
		lens.depth_per_q = DEPTH_RANGE / (camera->focus / near - camera->focus / far);
		lens.depth_base = DEPTH_FARTHEST - lens.depth_per_q * (camera->focus / far);
	} else {
		lens.depth_per_distance = -DEPTH_RANGE / (far - near);
		lens.depth_base = DEPTH_FARTHEST - lens.depth_per_distance * far;
	}
	return lens;
}
