#include "scenes/effects/effect_texture.h"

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
static void find_scale(struct effect_texture *texture, struct size canvas)
{
	float aspect = texture->loaded.aspect, height = 1 / sqrtf(aspect);
	if (texture->loaded.once)
		height = max_float((float)canvas.height, (float)canvas.width / aspect) /
		         (float)min_int(canvas.width, canvas.height);
	if (texture->config->zoom > 0)
		height *= texture->config->zoom;

	bool mirrored = texture->loaded.texture.wrap == TEXTURE_MIRROR;
	texture->v_periods = (mirrored ? 0.5f : 1) / height;
	texture->u_periods = texture->v_periods / aspect;
	texture->centre = mirrored ? 1u << 30 : 1u << 31;
}

static void retint(struct effect_texture *texture, const struct ramp *tint)
{
	tint_apply(tint, texture->tinted.levels[0].pixels, texture->loaded.texture.levels[0].pixels,
	           texture->tinted.texel_count);
}

static bool init_tint(struct effect_texture *texture, struct error *error)
{
	const struct effect_config *config = texture->config;
	const struct texture *plain = &texture->loaded.texture;
	if (!texture_init(&texture->tinted, surface_size(&plain->levels[0]), plain->wrap, true, error))
		return false;
	tint_init(&texture->tints[0], &config->tint, &plain->levels[0]);
	if (config->tint_to.count > 0)
		tint_init(&texture->tints[1], &config->tint_to, &plain->levels[0]);
	retint(texture, &texture->tints[0]);
	return true;
}

static struct texture *painted_texture(struct effect_texture *texture)
{
	return texture->config->tint.count > 0 ? &texture->tinted : &texture->loaded.texture;
}

static bool init_palette(struct effect_texture *texture, const struct scene_setup *setup,
                         struct error *error)
{
	struct texture *painted = painted_texture(texture);
	struct swatch swatch = {painted->levels[0], 1};
	texture->palette = scene_create_palette(setup, &swatch, 1, texture->paint.lighting, error);
	if (!texture->palette ||
	    !palette_index_texture(texture->palette, painted, setup->look->dither, error))
		return false;
	if (texture->config->tint_to.count > 0) {
		memcpy(texture->palette_ends[0], texture->palette->colors,
		       sizeof(texture->palette_ends[0]));
		tint_translate_palette(texture->palette, &texture->tints[0], &texture->tints[1],
		                       texture->palette_ends[1]);
	}
	texture->paint.palette = texture->palette;
	texture->paint.dither = setup->look->dither;
	return true;
}

bool effect_texture_init(struct effect_texture *texture, const struct effect_config *config,
                         const struct grid_effect *effect, const struct scene_setup *setup,
                         struct error *error)
{
	bool indexed = setup->look->colors == LOOK_256_COLORS;
	*texture = (struct effect_texture){.config = config, .time_ns = INT64_MIN};
	texture->paint = (struct paint){
		.texture = painted_texture(texture),
		.filter = config->filter != KEY_UNSET ? config->filter
	              : indexed                   ? FILTER_NEAREST
	                                          : FILTER_MIPMAP,
		.lighting = {config->fog | COLOR_BLACK, COLOR_WHITE,
	                 (int16_t)(effect->darkest * LIGHT_FULL),
	                 (int16_t)(effect->brightest * LIGHT_FULL)},
	};
	bool made = effect->texel ? draw_own_texture(&texture->loaded, effect, error)
	                          : scene_texture_init(&texture->loaded, &config->texture, effect->use,
	                                               config->seed, setup, error);
	bool tinted = config->tint.count > 0;
	if (!made || ((tinted || indexed) && !scene_texture_sample(&texture->loaded, error)) ||
	    (tinted && !init_tint(texture, error)) ||
	    (indexed && !init_palette(texture, setup, error))) {
		effect_texture_finish(texture);
		return false;
	}
	find_scale(texture, setup->size);
	return true;
}

void effect_texture_finish(struct effect_texture *texture)
{
	free(texture->palette);
	texture_finish(&texture->tinted);
	scene_texture_finish(&texture->loaded);
	*texture = (struct effect_texture){0};
}

static void update_colors(struct effect_texture *texture, bool new_texels, int weight)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	bool tinted = texture->config->tint.count > 0, new_weight = weight != texture->tint_weight;
	texture->tint_weight = weight;
	if (texture->palette) {
		if (new_texels && tinted)
			retint(texture, &texture->tints[0]);
		if (new_texels)
			palette_reindex_texture(texture->palette, painted_texture(texture));
		if (new_weight)
			kernels->mix(texture->palette->colors, texture->palette_ends[0],
			             texture->palette_ends[1], weight, PALETTE_SIZE);
	} else if (tinted && (new_texels || new_weight)) {
		struct ramp tint;
		kernels->mix(tint.colors, texture->tints[0].colors, texture->tints[1].colors, weight,
		             RAMP_SIZE);
		retint(texture, &tint);
	}
}

void effect_texture_prepare(struct effect_texture *texture, const struct scene_frame *frame,
                            struct scene_report *report)
{
	const struct effect_config *config = texture->config;
	bool new_texels = scene_texture_update(&texture->loaded, frame);
	update_colors(texture, new_texels, (int)(256 * tint_weight_at(config, frame->time_ns) + 0.5f));

	effect_report(config, frame, &texture->time_ns, report);
	if (new_texels)
		report->damage = report->bounds;
	report->still_ns = min_int64(report->still_ns, scene_texture_still_ns(&texture->loaded));
}
