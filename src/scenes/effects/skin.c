#include "scenes/effects/skin.h"

#include <stdlib.h>

#include "pixel/kernels.h"
#include "scenes/effects/tint.h"

static bool draw_own_texture(struct scene_texture *loaded, const struct grid_effect *effect,
                             struct error *error)
{
	*loaded = (struct scene_texture){.aspect = 1, .opaque = true};
	if (!texture_init(&loaded->texture, effect->texture_size, TEXTURE_MIRROR, true, error))
		return false;
	const struct surface *texels = &loaded->texture.levels[0];
	for (int y = 0; y < texels->height; y++) {
		for (int x = 0; x < texels->width; x++)
			surface_row(texels, y)[x] = effect->texel(((float)x + 0.5f) / (float)texels->width,
			                                          ((float)y + 0.5f) / (float)texels->height);
	}
	texture_update(&loaded->texture);
	return true;
}

/* A poster just covers the canvas; a tile of any shape has the area of the unit square. */
static void find_scale(struct skin *skin, struct size canvas)
{
	float aspect = skin->loaded.aspect, height = 1 / sqrtf(aspect);
	if (skin->loaded.once)
		height = max_float((float)canvas.height, (float)canvas.width / aspect) /
		         (float)min_int(canvas.width, canvas.height);
	if (skin->config->zoom > 0)
		height *= skin->config->zoom;

	bool mirrored = skin->loaded.texture.wrap == TEXTURE_MIRROR;
	skin->v_periods = (mirrored ? 0.5f : 1) / height;
	skin->u_periods = skin->v_periods / aspect;
	skin->centre = mirrored ? 1u << 30 : 1u << 31;
}

static void retint(struct skin *skin, const struct ramp *tint)
{
	tint_apply(tint, skin->tinted.levels[0].pixels, skin->loaded.texture.levels[0].pixels,
	           skin->tinted.texel_count);
}

static bool init_tint(struct skin *skin, struct error *error)
{
	const struct effect_config *config = skin->config;
	const struct texture *plain = &skin->loaded.texture;
	if (!texture_init(&skin->tinted, surface_size(&plain->levels[0]), plain->wrap, true, error))
		return false;
	tint_init(&skin->tints[0], &config->tint, &plain->levels[0]);
	if (config->tint_to.count > 0)
		tint_init(&skin->tints[1], &config->tint_to, &plain->levels[0]);
	retint(skin, &skin->tints[0]);
	return true;
}

static struct texture *painted_texture(struct skin *skin)
{
	return skin->config->tint.count > 0 ? &skin->tinted : &skin->loaded.texture;
}

static bool init_palette(struct skin *skin, const struct scene_setup *setup, struct error *error)
{
	struct texture *texture = painted_texture(skin);
	struct swatch swatch = {texture->levels[0], 1};
	skin->palette = scene_create_palette(setup, &swatch, 1, skin->paint.lighting, error);
	if (!skin->palette ||
	    !palette_index_texture(skin->palette, texture, setup->look->dither, error))
		return false;
	if (skin->config->tint_to.count > 0) {
		memcpy(skin->palette_ends[0], skin->palette->colors, sizeof(skin->palette_ends[0]));
		tint_translate_palette(skin->palette, &skin->tints[0], &skin->tints[1],
		                       skin->palette_ends[1]);
	}
	skin->paint.palette = skin->palette;
	skin->paint.dither = setup->look->dither;
	return true;
}

bool skin_init(struct skin *skin, const struct effect_config *config,
               const struct grid_effect *effect, const struct scene_setup *setup,
               struct error *error)
{
	bool indexed = setup->look->colors == LOOK_256_COLORS;
	*skin = (struct skin){.config = config, .time_ns = INT64_MIN};
	skin->paint = (struct paint){
		.texture = painted_texture(skin),
		.filter = config->filter != KEY_UNSET ? config->filter
	              : indexed                   ? FILTER_NEAREST
	                                          : FILTER_MIPMAP,
		.lighting = {config->fog | COLOR_BLACK, COLOR_WHITE,
	                 (int16_t)(effect->darkest * LIGHT_FULL),
	                 (int16_t)(effect->brightest * LIGHT_FULL)},
	};
	bool made = effect->texel ? draw_own_texture(&skin->loaded, effect, error)
	                          : scene_texture_init(&skin->loaded, &config->texture, effect->use,
	                                               config->seed, setup, error);
	bool tinted = config->tint.count > 0;
	if (!made || ((tinted || indexed) && !scene_texture_sample(&skin->loaded, error)) ||
	    (tinted && !init_tint(skin, error)) || (indexed && !init_palette(skin, setup, error))) {
		skin_finish(skin);
		return false;
	}
	find_scale(skin, setup->size);
	return true;
}

void skin_finish(struct skin *skin)
{
	free(skin->palette);
	texture_finish(&skin->tinted);
	scene_texture_finish(&skin->loaded);
	*skin = (struct skin){0};
}

static int tint_weight_at(const struct effect_config *config, int64_t time_ns)
{
	if (config->tint_to.count == 0)
		return 0;
	float turns = turns_at(time_ns, 0.5 * NS_PER_S / (double)config->tint_ns);
	return (int)(128.5f - 128 * cos_turns(turns));
}

static void update_colors(struct skin *skin, bool new_texels, int weight)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	bool tinted = skin->config->tint.count > 0, new_weight = weight != skin->tint_weight;
	skin->tint_weight = weight;
	if (skin->palette) {
		if (new_texels && tinted)
			retint(skin, &skin->tints[0]);
		if (new_texels)
			palette_reindex_texture(skin->palette, painted_texture(skin));
		if (new_weight)
			kernels->mix(skin->palette->colors, skin->palette_ends[0], skin->palette_ends[1],
			             weight, PALETTE_SIZE);
	} else if (tinted && (new_texels || new_weight)) {
		struct ramp tint;
		kernels->mix(tint.colors, skin->tints[0].colors, skin->tints[1].colors, weight, RAMP_SIZE);
		retint(skin, &tint);
	}
}

void skin_prepare(struct skin *skin, const struct scene_frame *frame, struct scene_report *report)
{
	const struct effect_config *config = skin->config;
	bool new_texels = scene_texture_update(&skin->loaded, frame);
	update_colors(skin, new_texels, tint_weight_at(config, frame->time_ns));

	bool animated = config->speed > 0 || config->tint_to.count > 0;
	int64_t time_ns = animated ? frame->time_ns : 0;
	if (time_ns == skin->time_ns && !new_texels && !frame->morph.scene)
		report->damage = (struct rect){0};
	skin->time_ns = frame->morph.scene ? INT64_MIN : time_ns;

	report->still_ns = animated ? 0 : scene_texture_still_ns(&skin->loaded);
	report->opaque = true;
	report->write_only = true;
}
