#include "scenes/models/framing.h"

#include "scenes/models/object_motion.h"

/* How much of the way from the middle to the edge of the picture a framed scene may reach. */
#define FRAME_FILL 0.9f
#define FRAME_FILL_ON_FLOOR 0.82f
/* In heights of the picture: a long product needs air at its ends too. */
#define WIDEST_ON_FLOOR 1.2f
#define USUAL_FOV_DEGREES 35
/* Across a framed scene. A wider lens would swell whatever comes near. */
#define WIDEST_FOV_DEGREES 44
#define TURNTABLE_ELEVATION_DEGREES 16

/* A scene is measured at this many moments. The step is no multiple of a likely spin's period. */
#define TURNING_SAMPLES 256
#define SPIN_STEP_NS INT64_C(7236067977)
/* With keyframes or formulas: as many as give this many placements, within limits. */
#define MOVING_PLACEMENTS 200000
#define LEAST_MOVING_SAMPLES 96
#define MOST_MOVING_SAMPLES 1536
/* The start of a scene is measured closely, and all of it up to a limit. */
#define OPENING_SECONDS 60
#define LONGEST_SECONDS 3600

#define CAMERA_KEYS(config)                                                                \
	{                                                                                      \
		&(config)->camera, &(config)->look_at, &(config)->camera_rotation, &(config)->fov, \
			&(config)->zoom                                                                \
	}

static float slant_of(const struct scene3d_config *config)
{
	if (!isnan(config->slant))
		return config->slant;
	return config->projection == PROJECTION_FAN ? 0.2f : 0.4f;
}

static float usual_fov(const struct scene3d_config *config, struct size canvas)
{
	if (moving_is_set(&config->camera))
		return USUAL_FOV_DEGREES;
	float tangent = tanf(glm_rad(WIDEST_FOV_DEGREES) / 2) * canvas.height / canvas.width;
	return clamp_float(glm_deg(2 * atanf(tangent)), 1, USUAL_FOV_DEGREES);
}

static float fov_at(const struct framing *framing, struct instant *instant)
{
	const struct moving *fov = &framing->config->fov;
	return moving_is_set(fov) ? moving_number(fov, instant) : framing->usual_fov_degrees;
}

/* Where the camera stands before it orbits: at `distance` from the target, looking at it. */
struct aim {
	vec3s target;
	mat4s turn;
	float distance;
};

static struct aim aim_at(const struct framing *framing, struct instant *instant)
{
	const struct scene3d_config *config = framing->config;
	bool turned = moving_is_set(&config->camera_rotation);
	vec3s degrees =
		turned ? moving_angles(&config->camera_rotation, instant) : framing->usual_degrees;
	struct aim aim = {moving_vector(&config->look_at, instant), rotation_matrix(degrees),
	                  framing->distance};
	if (!moving_is_set(&config->camera)) {
		if (!moving_is_set(&config->look_at))
			aim.target = framing->middle;
		return aim;
	}

	vec3s eye = moving_vector(&config->camera, instant);
	vec3s target = turned ? framing->middle : aim.target;
	if (!turned)
		aim.turn = placement_looking_at(glms_vec3_sub(eye, target), glms_vec3_zero());
	aim.turn.col[3] = (vec4s){{0, 0, 0, 1}};
	aim.distance = glms_vec3_distance(eye, target);
	if (!(aim.distance > 0))
		aim.distance = 1;
	aim.target = glms_vec3_muladds(glms_vec3(aim.turn.col[2]), -aim.distance, eye);
	return aim;
}

static mat4s turn_at(const struct framing *framing, const struct aim *aim, int64_t time_ns,
                     float yaw_degrees)
{
	float degrees = yaw_degrees + 360 * turns_at(time_ns, framing->config->orbit / 360.0);
	return glms_mat4_mul(rotation_matrix((vec3s){{0, degrees}}), aim->turn);
}

static bool camera_has_motion(const struct scene3d_config *config)
{
	const struct moving *keys[] = CAMERA_KEYS(config);
	bool moves = false;
	for (size_t i = 0; i < LENGTH_OF(keys); i++)
		moves |= moving_moves(keys[i]);
	return moves;
}

bool framing_moves(const struct framing *framing)
{
	return framing->config->orbit != 0 || camera_has_motion(framing->config);
}

int64_t framing_still_ns(const struct framing *framing, int64_t time_ns)
{
	const struct moving *keys[] = CAMERA_KEYS(framing->config);
	struct instant instant;
	instant_init(&instant, formula_inputs_at(time_ns, framing->duration_ns));
	int64_t still_ns = framing->config->orbit != 0 ? 0 : TIME_NEVER;
	for (size_t i = 0; i < LENGTH_OF(keys); i++)
		still_ns = min_int64(still_ns, moving_still_ns(keys[i], &instant));
	return still_ns;
}

/* The moments at which a scene is measured. */
struct sampling {
	int count;
	double seconds[3]; /* the lengths of time that they take turns to fall in */
};

static struct sampling sampling_of(const struct framing *framing, const struct object_list *list)
{
	const struct scene3d_config *config = framing->config;
	if (!list->moves && !camera_has_motion(config))
		return (struct sampling){list->turns || config->orbit != 0 ? TURNING_SAMPLES : 1};

	double whole = framing->duration_ns > 0 ? (double)framing->duration_ns / NS_PER_S : INFINITY;
	double keyed = object_list_end_seconds(list), opening = fmin(whole, OPENING_SECONDS);
	return (struct sampling){
		clamp_int(MOVING_PLACEMENTS / (int)list->count, LEAST_MOVING_SAMPLES, MOST_MOVING_SAMPLES),
		{keyed > 0 ? keyed : opening, opening, fmin(whole, LONGEST_SECONDS)},
	};
}

/*
 * Places the objects, and returns the time. Both ends come first; the golden ratio spreads the
 * rest.
 */
static int64_t place_sample(const struct sampling *sampling, int index, struct object_list *list)
{
	int turns = LENGTH_OF(sampling->seconds), round = index / turns;
	double share = round < 2 ? round : fmod(index * 0.6180339887498949, 1);
	int64_t time_ns = llround(share * sampling->seconds[index % turns] * NS_PER_S);
	object_list_place_turned(list, time_ns, index * SPIN_STEP_NS);
	return time_ns;
}

struct bounding_box {
	vec3s low, high;
};

static struct bounding_box box_round_objects(const struct sampling *sampling,
                                             struct object_list *list)
{
	vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
	for (int sample = 0; sample < sampling->count; sample++) {
		place_sample(sampling, sample, list);
		for (size_t i = 0; i < list->count; i++) {
			for (int k = 0; k < HULL_POINTS; k++) {
				vec3s point = transform_point(&list->instances[i].placement,
				                              list->items[i].resource->hull[k]);
				low = glms_vec3_minv(low, point);
				high = glms_vec3_maxv(high, point);
			}
		}
	}
	return (struct bounding_box){low, high};
}

/* The hull may miss the very lowest vertex, which must not sink into a floor. */
static struct footprint footprint_of(struct bounding_box box, struct object_list *list)
{
	object_list_place(list, 0);
	for (const struct instance *instance = list->instances;
	     instance < list->instances + list->count; instance++)
		for (uint32_t i = 0; i < instance->mesh->header.vertex_count; i++)
			box.low.y = min_float(transform_point(&instance->placement,
			                                      vector_of(instance->mesh->vertices[i].position))
			                          .y,
			                      box.low.y);
	vec3s sides = glms_vec3_sub(box.high, box.low), middle = glms_vec3_center(box.low, box.high);
	/* What turns has swept a circle; what does not may reach into the corners. */
	float radius =
		(list->turns && list->is_lone ? max_float(sides.x, sides.z) : hypotf(sides.x, sides.z)) / 2;
	radius = max_float(max_float(radius, sides.y / 5), 1e-20f);
	middle.y = box.low.y - radius / 500;
	return (struct footprint){middle, radius, sides.y};
}

/* How far back the camera must stand for each side of the picture. */
struct clearances {
	float top, bottom, other;
};

/* What part of the picture may be filled, in tangents of the angles from its middle. */
struct window {
	float across, middle, half_height;
};

/* `point` is relative to the target, and turned as the camera is. */
static void make_room_for(struct clearances *needed, const struct scene3d_config *config,
                          vec3s point, struct window window)
{
	/* With the target as the focus, a flat projection does not depend on the camera's distance. */
	struct lens lens = {
		.projection = config->projection, .pixels_per_unit = 1, .slant = slant_of(config)};
	struct clip_point flat = lens_project(&lens, point);
	float nearer = config->projection == PROJECTION_PERSPECTIVE ? point.z : 0;
	float up = (window.middle * nearer - flat.y) / window.half_height;
	needed->top = max_float(nearer + up, needed->top);
	needed->bottom = max_float(nearer - up, needed->bottom);
	needed->other =
		max_float(max_float(fabsf(flat.x) / window.across + nearer, 1.2f * point.z), needed->other);
}

static struct window window_of(struct framing_room room, float fov_degrees)
{
	float whole = tanf(glm_rad(fov_degrees) / 2);
	float fill = room.floor == FLOOR_SHADOW ? FRAME_FILL_ON_FLOOR : FRAME_FILL;
	float across = fill * room.canvas.width / room.canvas.height;
	if (room.floor == FLOOR_SHADOW)
		across = min_float(across, max_float(WIDEST_ON_FLOOR, 0.8f * across));
	return (struct window){whole * across, whole * (room.below - room.above),
	                       fill * whole * (1 - room.above - room.below)};
}

static void make_room_for_shadow(struct clearances *needed, const struct framing *framing,
                                 const mat4s *view, struct window window)
{
	const int corners = 16;
	const struct footprint *footprint = &framing->footprint;
	for (int k = 0; k < corners; k++) {
		vec3s way = {{sinf(2 * GLM_PIf * k / corners), 0, cosf(2 * GLM_PIf * k / corners)}};
		vec3s point = glms_vec3_muladds(way, footprint->radius, footprint->middle);
		make_room_for(needed, framing->config, transform_point(view, point), window);
	}
}

static struct clearances clearances_of(const struct framing *framing,
                                       const struct sampling *sampling, struct object_list *list,
                                       struct framing_room room)
{
	struct clearances needed = {-INFINITY, -INFINITY, 0};
	const struct footprint *footprint = &framing->footprint;
	for (int sample = 0; sample < sampling->count; sample++) {
		struct instant instant;
		instant_init(&instant,
		             formula_inputs_at(place_sample(sampling, sample, list), framing->duration_ns));
		struct window window = window_of(room, fov_at(framing, &instant));
		struct aim aim = aim_at(framing, &instant);
		mat4s view =
			glms_translate(glms_mat4_transpose(turn_at(framing, &aim, sample * SPIN_STEP_NS, 0)),
		                   glms_vec3_negate(aim.target));
		if (room.floor == FLOOR_SHADOW)
			make_room_for_shadow(&needed, framing, &view, window);
		for (size_t i = 0; i < list->count; i++) {
			for (int k = 0; k < HULL_POINTS; k++) {
				vec3s point = transform_point(&list->instances[i].placement,
				                              list->items[i].resource->hull[k]);
				make_room_for(&needed, framing->config, transform_point(&view, point), window);
				if (room.floor != FLOOR_MIRROR)
					continue;
				/* The faintest part of a reflection may leave the picture. */
				point.y = footprint->middle.y - 0.6f * footprint_mirror_depth(footprint);
				make_room_for(&needed, framing->config, transform_point(&view, point), window);
			}
		}
	}
	return needed;
}

/* With a floor or a caption, the camera also moves up or down to centre it all in what is left. */
static void stand_back(struct framing *framing, struct clearances needed, struct framing_room room)
{
	if (room.floor == FLOOR_NONE && room.above + room.below == 0) {
		framing->distance = max_float(max_float(needed.top, needed.bottom), needed.other);
		return;
	}
	struct instant instant;
	instant_init(&instant, formula_inputs_at(0, framing->duration_ns));
	struct window window = window_of(room, fov_at(framing, &instant));
	framing->distance = max_float((needed.top + needed.bottom) / 2, needed.other);
	framing->lift =
		window.half_height * (needed.top - needed.bottom) / 2 - window.middle * framing->distance;
}

/* A little from above, unless the configuration has turned the model or stopped it. */
static vec3s usual_camera_rotation(const struct scene3d_config *config,
                                   const struct object_list *list)
{
	bool on_turntable = list->is_lone && (list->turns || config->orbit != 0) &&
	                    !moving_is_set(&config->lone.rotation);
	return (vec3s){{on_turntable ? -TURNTABLE_ELEVATION_DEGREES : 0}};
}

struct framing framing_find(const struct scene3d_config *config, struct object_list *list,
                            struct framing_room room)
{
	struct framing framing = {config, list->duration_ns,
	                          .usual_degrees = usual_camera_rotation(config, list),
	                          .usual_fov_degrees = usual_fov(config, room.canvas)};
	struct sampling sampling = sampling_of(&framing, list);
	bool placed = moving_is_set(&config->camera);
	struct bounding_box box = box_round_objects(&sampling, list);
	framing.middle = glms_vec3_center(box.low, box.high);
	if (room.floor != FLOOR_NONE)
		framing.footprint = footprint_of(box, list);
	if (!placed)
		stand_back(&framing, clearances_of(&framing, &sampling, list, room), room);
	if (!(framing.distance > 0))
		framing.distance = 1;
	return framing;
}

struct camera framing_camera(const struct framing *framing, int64_t time_ns,
                             struct viewpoint viewpoint)
{
	const struct scene3d_config *config = framing->config;
	struct instant instant;
	instant_init(&instant, formula_inputs_at(time_ns, framing->duration_ns));
	struct aim aim = aim_at(framing, &instant);
	float distance = aim.distance / (moving_number(&config->zoom, &instant) * viewpoint.zoom);
	mat4s placement = glms_rotate_x(turn_at(framing, &aim, time_ns, viewpoint.yaw_degrees),
	                                glm_rad(viewpoint.pitch_degrees));
	placement = glms_rotate_z(placement, glm_rad(viewpoint.roll_degrees));
	aim.target = glms_vec3_muladds(glms_vec3(placement.col[1]), framing->lift, aim.target);
	placement.col[3] =
		glms_vec4(glms_vec3_muladds(glms_vec3(placement.col[2]), distance, aim.target), 1);
	return (struct camera){
		.placement = placement,
		.projection = config->projection,
		.fov_degrees = fov_at(framing, &instant),
		.focus = distance,
		.slant = slant_of(config),
		.near = isnan(config->near) ? 0 : config->near,
		.far = isnan(config->far) ? INFINITY : config->far,
	};
}
