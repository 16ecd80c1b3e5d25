#include "scenes/models/framing.h"

/* How much of the way from the middle to the edge of the picture a framed scene may reach. */
#define FRAME_FILL 0.9f
#define TURNTABLE_ELEVATION_DEGREES 16

/* The moments at which a moving scene is measured. The step is in tune with no likely spin. */
#define MOMENT_COUNT 256
#define MOMENT_STEP_NS INT64_C(7236067977)

static bool is_set(const float xyz[3])
{
	return !isnan(xyz[0]);
}

static float slant_of(const struct scene3d_config *config)
{
	if (!isnan(config->slant))
		return config->slant;
	return config->projection == PROJECTION_FAN ? 0.2f : 0.4f;
}

static mat4s turn_at(const struct framing *framing, int64_t time_ns, float yaw_degrees)
{
	float degrees = yaw_degrees + 360 * turns_at(time_ns, framing->config->orbit / 360.0);
	return glms_mat4_mul(rotation_matrix((vec3s){{0, degrees}}), framing->turn);
}

static int moment_count(const struct scene3d_config *config, const struct object_list *list)
{
	return list->turns || config->orbit != 0 ? MOMENT_COUNT : 1;
}

static vec3s middle_of_objects(const struct scene3d_config *config, struct object_list *list)
{
	vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
	for (int moment = 0; moment < moment_count(config, list); moment++) {
		object_list_place(list, moment * MOMENT_STEP_NS);
		for (size_t i = 0; i < list->count; i++) {
			for (int k = 0; k < HULL_POINTS; k++) {
				vec3s point = transform_point(&list->instances[i].placement,
				                              list->items[i].resource->hull[k]);
				low = glms_vec3_minv(low, point);
				high = glms_vec3_maxv(high, point);
			}
		}
	}
	return glms_vec3_center(low, high);
}

/* `point` is relative to the target, and turned as the camera is. */
static float distance_to_see(const struct scene3d_config *config, vec3s point, vec2s reach)
{
	/* With the target as the focus, a flat projection does not depend on the camera's distance. */
	struct lens lens = {
		.projection = config->projection, .pixels_per_unit = 1, .slant = slant_of(config)};
	struct clip_point flat = lens_project(&lens, point);
	float to_fit = max_float(fabsf(flat.x) / reach.x, fabsf(flat.y) / reach.y);
	return max_float(config->projection == PROJECTION_PERSPECTIVE ? to_fit + point.z : to_fit,
	                 1.2f * point.z);
}

static float distance_to_see_all(const struct framing *framing, struct object_list *list,
                                 struct size canvas)
{
	float up = FRAME_FILL * tanf(glm_rad(framing->config->fov) / 2), distance = 0;
	vec2s reach = {{up * canvas.width / canvas.height, up}};
	for (int moment = 0; moment < moment_count(framing->config, list); moment++) {
		int64_t time_ns = moment * MOMENT_STEP_NS;
		mat4s view = glms_translate(glms_mat4_transpose(turn_at(framing, time_ns, 0)),
		                            glms_vec3_negate(framing->target));
		object_list_place(list, time_ns);
		for (size_t i = 0; i < list->count; i++) {
			mat4s to_view = glms_mat4_mul(view, list->instances[i].placement);
			for (int k = 0; k < HULL_POINTS; k++) {
				vec3s point = transform_point(&to_view, list->items[i].resource->hull[k]);
				distance = max_float(distance_to_see(framing->config, point, reach), distance);
			}
		}
	}
	return distance;
}

/* A little from above, unless the configuration has turned the model or stopped it. */
static vec3s usual_camera_rotation(const struct scene3d_config *config,
                                   const struct object_list *list)
{
	bool on_turntable =
		list->is_lone && (list->turns || config->orbit != 0) && !is_set(config->lone.rotation);
	return (vec3s){{on_turntable ? -TURNTABLE_ELEVATION_DEGREES : 0}};
}

static void place_camera(struct framing *framing, struct object_list *list)
{
	const struct scene3d_config *config = framing->config;
	vec3s eye = vector_of(config->camera), target = framing->target;
	if (is_set(config->camera_rotation))
		target = middle_of_objects(config, list);
	else
		framing->turn = placement_looking_at(glms_vec3_sub(eye, target), glms_vec3_zero());
	framing->turn.col[3] = (vec4s){{0, 0, 0, 1}};
	framing->distance = glms_vec3_distance(eye, target);
	if (!(framing->distance > 0))
		framing->distance = 1;
	framing->target = glms_vec3_muladds(glms_vec3(framing->turn.col[2]), -framing->distance, eye);
}

struct framing framing_find(const struct scene3d_config *config, struct object_list *list,
                            struct size canvas)
{
	struct framing framing = {
		.config = config,
		.target = is_set(config->look_at) ? vector_of(config->look_at) : glms_vec3_zero(),
		.turn =
			rotation_matrix(is_set(config->camera_rotation) ? vector_of(config->camera_rotation)
	                                                        : usual_camera_rotation(config, list)),
	};
	if (is_set(config->camera)) {
		place_camera(&framing, list);
		return framing;
	}
	if (!is_set(config->look_at))
		framing.target = middle_of_objects(config, list);
	framing.distance = distance_to_see_all(&framing, list, canvas);
	if (!(framing.distance > 0))
		framing.distance = 1;
	return framing;
}

struct camera framing_camera(const struct framing *framing, int64_t time_ns,
                             struct viewpoint viewpoint)
{
	const struct scene3d_config *config = framing->config;
	float distance = framing->distance / (config->zoom * viewpoint.zoom);
	mat4s placement = glms_rotate_x(turn_at(framing, time_ns, viewpoint.yaw_degrees),
	                                glm_rad(viewpoint.pitch_degrees));
	placement = glms_rotate_z(placement, glm_rad(viewpoint.roll_degrees));
	placement.col[3] =
		glms_vec4(glms_vec3_muladds(glms_vec3(placement.col[2]), distance, framing->target), 1);
	return (struct camera){
		.placement = placement,
		.projection = config->projection,
		.fov_degrees = config->fov,
		.focus = distance,
		.slant = slant_of(config),
		.near = isnan(config->near) ? 0 : config->near,
		.far = isnan(config->far) ? INFINITY : config->far,
	};
}
