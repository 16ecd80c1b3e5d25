/*
 * The backdrop is drawn a second time, small, and wrapped round the model. Its mipmaps stand in for
 * the blur of each roughness, which is cheap enough for every frame.
 */

#include "scenes/models/backdrop_light.h"

#include <stdlib.h>
#include <string.h>

#include "assets/model.h"
#include "geometry/lighting/skies.h"
#include "media/path.h"
#include "pixel/srgb.h"

#define SIDE 128
#define PICTURE_HEIGHT 144
/* The picture spans this angle each way, and is mirrored beyond. */
#define RADIANS_ACROSS 2.0f
#define RADIANS_DOWN 1.3f

static const int first_levels[] = {0, FIRST_HALVED_LEVEL, FIRST_QUARTERED_LEVEL};

static uint32_t *positions_for(const struct backdrop_light *backdrop, int side)
{
	return backdrop->positions + (side == SIDE       ? 0
	                              : side == SIDE / 2 ? SIDE * SIDE
	                                                 : SIDE * SIDE * 5 / 4);
}

static void find_positions(struct backdrop_light *backdrop)
{
	for (size_t i = 0; i < LENGTH_OF(first_levels); i++) {
		int side = environment_level(backdrop->environment, first_levels[i]).width;
		uint32_t *out = positions_for(backdrop, side);
		for (int y = 0; y < side; y++) {
			for (int x = 0; x < side; x++) {
				vec3s ray = environment_direction((float)x / (side - 1), (float)y / (side - 1));
				float u = 0.5f + asinf(clamp_float(ray.x, -1, 1)) / RADIANS_ACROSS;
				float v = 0.5f - asinf(clamp_float(ray.y, -1, 1)) / RADIANS_DOWN;
				*out++ = texture_position((uint32_t)(32768 * (u + 2)), (uint32_t)(32768 * (v + 2)));
			}
		}
	}
}

/* Only the cores of the lamps are left, without their gain, so that they do not wash it all out. */
static void dim_lamps(const struct environment *lamps)
{
	for (int level = 0; level < ROUGHNESS_LEVELS; level++) {
		struct surface texels = environment_level(lamps, level);
		for (int y = 0; y < texels.height; y++) {
			uint32_t *row = surface_row(&texels, y);
			for (int x = 0; x < texels.width; x++)
				row[x] = color_scale(color_product(color_product(row[x], row[x]), row[x]), 170) &
				         0xffffff;
		}
	}
}

/* A texel holds the square roots of light, which sRGB nearly is. */
static void add_row(uint32_t *restrict out, const uint32_t *lamps, int count)
{
	for (int x = 0; x < count; x++)
		out[x] &= 0xffffff;
	uint8_t *restrict bytes = (uint8_t *)out;
	const uint8_t *restrict added = (const uint8_t *)lamps;
	for (int i = 0; i < 4 * count; i++)
		bytes[i] = (uint8_t)(255 - ((255 - bytes[i]) * (255 - added[i]) + 255) / 256);
}

static void wrap(struct backdrop_light *backdrop)
{
	const struct texture *texture = &backdrop->picture.texture;
	for (int level = 0; level < ROUGHNESS_LEVELS; level++) {
		struct surface out = environment_level(backdrop->environment, level);
		struct surface lamps = environment_level(backdrop->lamps, level);
		float roughness = environment_roughness(level);
		float radians = max_float(2.5f / out.width, 2 * roughness * roughness);
		uint8_t details[SIDE / LOD_GROUP];
		memset(
			details,
			(int)(LOD_ONE * max_float(log2f(radians * texture->levels->height / RADIANS_DOWN), 0)),
			sizeof(details));
		for (int y = 0; y < out.height; y++) {
			texture_sample(texture, FILTER_MIPMAP, surface_row(&out, y),
			               positions_for(backdrop, out.width) + y * out.width, details, out.width);
			add_row(surface_row(&out, y), surface_row(&lamps, y), out.width);
		}
	}
	float mean[3];
	color_to_linear(mean, texture->levels[texture->level_count - 1].pixels[0]);
	for (int k = 0; k < 3; k++)
		backdrop->environment->diffuse[k][0] = backdrop->lamps->diffuse[k][0] + mean[k];
}

/*
 * With no slide behind it, or one that cannot be drawn twice, a model has only its own background.
 */
static bool load_picture(struct scene_texture *picture, const struct scene_setup *setup,
                         struct error *error)
{
	const struct source *behind = setup->role == SCENE_ROLE_LAYER ? setup->look->backdrop : NULL;
	if (behind) {
		struct scene_setup small = {
			{clamp_int(PICTURE_HEIGHT * setup->stage.width / setup->stage.height, 16, 1024),
		     PICTURE_HEIGHT},
			.locale = setup->locale,
			.deps = setup->deps,
			.look = setup->look};
		const char *path = behind->class->items ? behind->class->items(behind->config).path : NULL;
		struct texture_source source = {.path = path, .layer = path ? NULL : behind};
		if (path && !path_names_picture(path) && !path_names_video(path))
			asset_deps_warn(setup->deps, "%s: a model cannot reflect a folder", path);
		else
			return scene_texture_init(picture, &source, TEXTURE_USE_POSTER, 0, &small, error);
	}
	if (!texture_init(&picture->texture, (struct size){1, 1}, TEXTURE_MIRROR, true, error))
		return false;
	surface_fill(picture->texture.levels, color_premultiply(setup->look->background));
	texture_update(&picture->texture);
	return true;
}

bool backdrop_light_init(struct backdrop_light *backdrop, const struct scene_setup *setup,
                         struct error *error)
{
	if (!load_picture(&backdrop->picture, setup, error) ||
	    !(backdrop->lamps = highlights_environment(SIDE, error)) ||
	    !(backdrop->environment = environment_copy(backdrop->lamps, error)) ||
	    !(backdrop->positions =
	          allocate(SIDE * SIDE * 21 / 16, sizeof(*backdrop->positions), error)))
		return false;
	backdrop->environment->scale = 1;
	dim_lamps(backdrop->lamps);
	find_positions(backdrop);
	wrap(backdrop);
	return true;
}

void backdrop_light_finish(struct backdrop_light *backdrop)
{
	free(backdrop->positions);
	free(backdrop->environment);
	free(backdrop->lamps);
	scene_texture_finish(&backdrop->picture);
}

bool backdrop_light_update(struct backdrop_light *backdrop, const struct scene_frame *frame)
{
	bool changed = scene_texture_update(&backdrop->picture, frame);
	if (changed)
		wrap(backdrop);
	return changed;
}
