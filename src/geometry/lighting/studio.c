#include "geometry/lighting/studio.h"

#include "pixel/color.h"

#define SURROUNDINGS_SIDE 512

const struct lighting studio_lighting = {
	.shadow = 0xff000208,
	.highlight = COLOR_WHITE,
	.darkest = -LIGHT_FULL * 7 / 8,
	.brightest = LIGHT_FULL * 5 / 8,
};

struct light_rig studio_rig(void)
{
	return (struct light_rig){
		.key = {-0.5f, 0.5f, 0.7071f},
		.fill = {0.82f, -0.1f, 0.5636f},
		.rim = {0.85f, 0.45f, -0.1f},
		.ambient = 0.2f,
		.sky = 0.06f,
		.key_power = 0.74f,
		.fill_power = 0.26f,
	};
}

struct light_rig single_lamp_rig(vec3s toward_lamp)
{
	vec3s unit = vector_unit(toward_lamp);
	return (struct light_rig){
		.key = {unit.x, unit.y, unit.z}, .ambient = 0.15f, .key_power = 0.85f};
}

struct tint studio_tint(uint32_t color)
{
	/* Shadows lean toward blue, so that full light looks warm and is still neutral. */
	static const float shadow[] = {0.07f, 0.025f, 0};
	/* Makes up for the truncation of the result. */
	const float round_up = 1.002f;
	/* Nothing real is darker, and a black product must still show its form on black. */
	const uint32_t darkest = 0x242424;
	if (color_red(color) < color_red(darkest) && color_green(color) < color_green(darkest) &&
	    color_blue(color) < color_blue(darkest))
		color = darkest;
	struct tint tint;
	for (int channel = 0; channel < 3; channel++) {
		float own = round_up * color_channel(color, channel) / 255;
		tint.shadow[channel] = own * shadow[channel];
		tint.lit[channel] = own * (1 - shadow[channel]);
	}
	return tint;
}

struct softbox {
	float azimuth, elevation, half_width, half_height; /* in radians, from behind the camera */
	vec3s glow;
};

static const struct softbox softboxes[] = {
	{-0.75f, 0.62f, 0.42f, 0.26f, {{1.6f, 1.5f, 1.35f}}},
	{1.15f, 0.3f, 0.11f, 0.5f, {{0.9f, 1.15f, 1.5f}}},
	{-1.9f, 0.15f, 0.14f, 0.6f, {{1.6f, 0.85f, 0.35f}}},
	{2.3f, 0.3f, 0.22f, 0.55f, {{0.3f, 0.9f, 1.6f}}},
	{0.35f, -0.75f, 0.6f, 0.09f, {{0.5f, 0.4f, 0.33f}}},
};

/* A sky that pales toward a sharp horizon over dark ground, which is what reads as chrome. */
static vec3s backdrop(float azimuth, float elevation)
{
	static const vec3s zenith = {{0.03f, 0.11f, 0.38f}}, haze = {{0.95f, 1.15f, 1.4f}};
	static const vec3s skyline = {{0.012f, 0.008f, 0.01f}}, ground = {{0.42f, 0.24f, 0.12f}};
	float height = elevation + 0.08f - 0.025f * sinf(5 * azimuth) - 0.012f * sinf(11 * azimuth + 1);
	vec3s sky = glms_vec3_lerp(zenith, haze, expf(-3.6f * max_float(height, 0)));
	vec3s land = glms_vec3_lerp(skyline, ground, glm_smoothstep(0, 1.3f, -height));
	return glms_vec3_lerp(land, sky, soft_step(height, 0.025f));
}

static uint32_t seen_toward(vec3s ray, enum studio_hue hue)
{
	float azimuth = atan2f(ray.x, ray.z), elevation = asinf(clamp_float(ray.y, -1, 1));
	vec3s light = backdrop(azimuth, elevation);
	for (size_t i = 0; i < LENGTH_OF(softboxes); i++) {
		const struct softbox *box = &softboxes[i];
		float cover = soft_step(box->half_width - fabsf(azimuth - box->azimuth), 0.05f) *
		              soft_step(box->half_height - fabsf(elevation - box->elevation), 0.05f);
		light = glms_vec3_muladds(box->glow, cover * cover, light);
	}
	/* All that lies behind the ball crowds into its rim, where any detail would sparkle. */
	light =
		glms_vec3_lerp(light, (vec3s){{0.3f, 0.45f, 0.7f}}, glm_smoothstep(0.3f, 0.97f, -ray.z));
	if (hue == STUDIO_NEUTRAL) {
		/* Only the shadows are warm, as they are where metal reflects itself. */
		float level = 1.25f * glms_vec3_dot(light, (vec3s){{0.4f, 0.4f, 0.2f}});
		light = glms_vec3_scale(
			(vec3s){{1, min_float(0.6f + 0.5f * level, 1), min_float(0.35f + 0.7f * level, 1)}},
			level);
	}
	int channels[3];
	for (int i = 0; i < 3; i++)
		channels[i] =
			(int)(255 * sqrtf(min_float(light.raw[i] / (0.75f + 0.3f * light.raw[i]), 1)));
	return color_pack(255, channels[0], channels[1], channels[2]);
}

bool studio_sphere_map_init(struct texture *texture, enum studio_hue hue, struct error *error)
{
	const int side = SURROUNDINGS_SIDE;
	if (!texture_init(texture, (struct size){side, side}, TEXTURE_REPEAT, false, error))
		return false;
	for (int row = 0; row < side; row++) {
		for (int column = 0; column < side; column++) {
			float x = (2 * column + 1.0f) / side - 1, y = 1 - (2 * row + 1.0f) / side;
			float z = sqrtf(max_float(1 - x * x - y * y, 1e-4f));
			surface_row(texture->levels, row)[column] =
				seen_toward(vector_unit((vec3s){{2 * z * x, 2 * z * y, 2 * z * z - 1}}), hue);
		}
	}
	texture_update(texture);
	return true;
}
