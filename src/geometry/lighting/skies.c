/* The built-in environments: a gradient from the ground to the zenith, and lamps in front of it. */

#include "geometry/lighting/skies.h"

#include <pthread.h>

#define MAX_LAMPS 9

/* A rectangle that faces the middle. Angles are in radians, from behind the camera to its right. */
struct softbox {
	float azimuth, elevation;
	float half_width, half_height, blur; /* at a distance of 1 */
	vec3s light;
	float roll;
};

struct sky_design {
	vec3s zenith, horizon, skyline, ground;
	float horizon_blur;
	struct softbox lamps[MAX_LAMPS];
};

// clang-format off
#define RGB(r, g, b) {{r, g, b}}
// clang-format on

/*
 * Flat metal that faces the camera shows what is behind it, so each has broad, graded light there.
 */
// clang-format off
static const struct sky_design designs[SKY_COUNT] = {
	[SKY_STUDIO] = {
		RGB(0.05f, 0.055f, 0.07f), RGB(0.3f, 0.29f, 0.29f),
		RGB(0.045f, 0.032f, 0.025f), RGB(0.12f, 0.1f, 0.085f), 0.05f,
		{
			{-0.85f, 0.62f, 0.42f, 0.32f, 0.14f, RGB(5.0f, 4.8f, 4.5f)},     /* key */
			{1.15f, 0.2f, 0.19f, 0.65f, 0.1f, RGB(1.7f, 1.8f, 2.0f)},      /* fill */
			{0.3f, 1.35f, 0.55f, 0.24f, 0.12f, RGB(2.2f, 2.2f, 2.2f)},     /* overhead */
			{-2.2f, 0.25f, 0.14f, 0.75f, 0.09f, RGB(3.6f, 3.5f, 3.3f)},    /* two rims */
			{2.35f, 0.35f, 0.16f, 0.75f, 0.09f, RGB(4.2f, 4.4f, 4.8f)},
			{0.2f, -1.1f, 0.7f, 0.35f, 0.45f, RGB(0.6f, 0.57f, 0.53f)},    /* the table */
			{0, 0.05f, 1.9f, 0.6f, 0.75f, RGB(0.34f, 0.32f, 0.3f)},       /* the front wall */
			{-0.28f, -0.05f, 0.17f, 0.55f, 0.22f, RGB(1.0f, 0.97f, 0.94f), 0.35f}, /* two sheens on it */
			{0.42f, -0.05f, 0.1f, 0.55f, 0.14f, RGB(1.1f, 1.1f, 1.1f), 0.35f},
		},
	},
	[SKY_DAYLIGHT] = {
		RGB(0.07f, 0.19f, 0.62f), RGB(0.8f, 0.92f, 1.1f),
		RGB(0.025f, 0.02f, 0.02f), RGB(0.42f, 0.28f, 0.16f), 0.03f,
		{
			{-0.7f, 0.75f, 0.12f, 0.12f, 0.07f, RGB(70, 62, 48)},
			{0.7f, 0.45f, 0.5f, 0.14f, 0.16f, RGB(1.8f, 1.6f, 1.2f)},
			{2.4f, 0.6f, 0.55f, 0.18f, 0.18f, RGB(1.8f, 1.6f, 1.2f)},
			{-0.2f, -0.1f, 0.5f, 0.3f, 0.45f, RGB(0.45f, 0.4f, 0.32f)},
		},
	},
	[SKY_SUNSET] = {
		RGB(0.08f, 0.11f, 0.38f), RGB(1.3f, 0.62f, 0.4f),
		RGB(0.04f, 0.025f, 0.035f), RGB(0.22f, 0.13f, 0.13f), 0.03f,
		{
			{-0.85f, 0.2f, 0.11f, 0.11f, 0.07f, RGB(60, 32, 11)},
			{-0.5f, 0.1f, 0.9f, 0.35f, 0.45f, RGB(1.5f, 0.8f, 0.3f)},
			{1.6f, 0.6f, 0.7f, 0.3f, 0.3f, RGB(0.8f, 0.85f, 1.8f)},
		},
	},
	[SKY_NEON] = {
		RGB(0.02f, 0.02f, 0.06f), RGB(0.14f, 0.09f, 0.3f),
		RGB(0.01f, 0.01f, 0.03f), RGB(0.08f, 0.05f, 0.16f), 0.04f,
		{
			{-1.0f, 0.15f, 0.15f, 0.9f, 0.1f, RGB(9, 0.7f, 4.5f)},
			{1.0f, 0.15f, 0.15f, 0.9f, 0.1f, RGB(0.4f, 5.5f, 9)},
			{0, 0.9f, 0.7f, 0.1f, 0.08f, RGB(6, 6, 6.5f)},
			{-2.4f, 0.3f, 0.1f, 0.8f, 0.08f, RGB(0.4f, 5.5f, 9)},
			{2.4f, 0.3f, 0.1f, 0.8f, 0.08f, RGB(9, 0.7f, 4.5f)},
			{-0.35f, -0.1f, 0.4f, 0.5f, 0.4f, RGB(1.0f, 0.2f, 0.8f), 0.5f},
			{0.35f, -0.1f, 0.4f, 0.5f, 0.4f, RGB(0.1f, 0.8f, 1.1f), 0.5f},
		},
	},
};
// clang-format on

struct sky_setup {
	const struct sky_design *design;
	mat3s to_lamps[MAX_LAMPS];
};

static vec3s sky_radiance(const void *context, vec3s direction)
{
	const struct sky_setup *setup = context;
	const struct sky_design *design = setup->design;
	float up = clamp_float(direction.y, 0, 1), haze = (1 - up) * (1 - up) * (1 - up);
	vec3s light = glms_vec3_lerp(
		glms_vec3_lerp(design->skyline, design->ground, glm_smoothstep(0, 0.8f, -direction.y)),
		glms_vec3_lerp(design->zenith, design->horizon, haze),
		soft_step(direction.y + 0.06f, design->horizon_blur));
	for (int i = 0; i < MAX_LAMPS && design->lamps[i].blur > 0; i++) {
		const struct softbox *lamp = &design->lamps[i];
		vec3s ray = glms_mat3_mulv(setup->to_lamps[i], direction);
		if (ray.z < 0.1f)
			continue;
		float cover = soft_step(lamp->half_width - fabsf(ray.x / ray.z), lamp->blur) *
		              soft_step(lamp->half_height - fabsf(ray.y / ray.z), lamp->blur);
		light = glms_vec3_muladds(lamp->light, cover * cover, light);
	}
	return light;
}

static struct environment *create(const struct sky_design *design, int side, struct error *error)
{
	struct sky_setup setup = {design};
	for (int i = 0; i < MAX_LAMPS; i++)
		setup.to_lamps[i] = glms_mat4_pick3(
			glms_rotate_y(glms_rotate_x(glms_rotate_z(glms_mat4_identity(), design->lamps[i].roll),
		                                design->lamps[i].elevation),
		                  -design->lamps[i].azimuth));
	return environment_create(sky_radiance, &setup, side, error);
}

const struct environment *sky_environment(enum sky sky, struct error *error)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct environment *made[SKY_COUNT];
	pthread_mutex_lock(&lock);
	if (!made[sky])
		made[sky] = create(&designs[sky], ENVIRONMENT_SIDE, error);
	const struct environment *environment = made[sky];
	pthread_mutex_unlock(&lock);
	return environment;
}

struct environment *lamp_environment(vec3s toward_lamp, struct error *error)
{
	/* As bright as the classic styles' lamp: a white face toward it gives back about 1. */
	const vec3s ambient = RGB(0.08f, 0.08f, 0.08f), light = RGB(62, 62, 62);
	vec3s unit = vector_unit(toward_lamp);
	const struct sky_design design = {
		ambient,
		ambient,
		ambient,
		ambient,
		1,
		{{atan2f(unit.x, unit.z), asinf(clamp_float(unit.y, -1, 1)), 0.12f, 0.12f, 0.05f, light}},
	};
	return create(&design, ENVIRONMENT_SIDE, error);
}

struct environment *highlights_environment(int side, struct error *error)
{
	struct sky_design design = {.horizon_blur = 1};
	for (int i = 0; i < MAX_LAMPS; i++) {
		design.lamps[i] = designs[SKY_STUDIO].lamps[i];
		design.lamps[i].light = glms_vec3_scale(design.lamps[i].light, 0.3f);
	}
	return create(&design, side, error);
}
