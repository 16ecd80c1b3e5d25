#include "scenes/effects/effect_texture.h"

#include <stdlib.h>

#include "pixel/kernels.h"
#include "scenes/patterns.h"

/* Texels recoloured in one job. */
#define TINT_RUN 65536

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

static bool load_texture(struct effect_texture *texture, const struct grid_effect *effect,
                         const struct scene_setup *setup, struct error *error)
{
	const struct effect_config *config = texture->config;
	struct scene_texture *loaded = &texture->loaded;
	const struct pattern *pattern = config->texture.pattern;
	if (effect->texel)
		return draw_own_texture(loaded, effect, error);
	if (!pattern)
		return scene_texture_init(loaded, &config->texture, effect->use, config->seed, setup,
		                          error);

	/* Without mipmaps the finest level would serve everywhere, which is slow and shimmers. */
	int pixels = (int)((float)min_int(setup->size.width, setup->size.height) * config->zoom);
	bool sharp = texture->paint.filter == FILTER_MIPMAP && effect->use != TEXTURE_USE_SURFACE;
	if (!scene_texture_init_pattern(loaded, pattern, config->seed, sharp ? pixels : pixels / 2,
	                                error))
		return false;
	loaded->texture.close_up_level =
		effect->use == TEXTURE_USE_TILED &&
		loaded->texture.levels[0].width > pattern_side(pattern, pixels / 2);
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

struct tinting {
	const struct effect_texture *texture;
	const struct tint *tint;
	bool new_texels;
};

static int tint_run_count(const struct effect_texture *texture)
{
	return divide_up((int)texture->tinted.texel_count, TINT_RUN);
}

static void tint_run(void *context, int index, struct scratch scratch UNUSED)
{
	const struct tinting *tinting = context;
	const struct effect_texture *texture = tinting->texture;
	int first = index * TINT_RUN,
		count = min_int(TINT_RUN, (int)texture->tinted.texel_count - first);
	const uint32_t *plain = texture->loaded.texture.levels[0].pixels + first;
	if (tinting->new_texels)
		tint_measure(texture->brightness + first, plain, count);
	tint_apply(tinting->tint, texture->tinted.levels[0].pixels + first, texture->brightness + first,
	           texture->loaded.opaque ? NULL : plain, count);
}

static void light_by_tint(struct effect_texture *texture, const struct tint *tint)
{
	texture->paint.lighting.shadow = tint->lighting.shadow;
	texture->paint.lighting.highlight = tint->lighting.highlight;
}

static bool init_tint(struct effect_texture *texture, float reserve, struct error *error)
{
	const struct effect_config *config = texture->config;
	const struct texture *plain = &texture->loaded.texture;
	if (!texture_init(&texture->tinted, surface_size(&plain->levels[0]), plain->wrap, true,
	                  error) ||
	    !(texture->brightness = allocate(texture->tinted.texel_count, 1, error)))
		return false;
	texture->tinted.close_up_level = plain->close_up_level;
	tint_init(&texture->tints[0], &config->tint, config->fog, reserve, &plain->levels[0]);
	if (config->tint_to.count > 0)
		tint_init(&texture->tints[1], &config->tint_to, config->fog, reserve, &plain->levels[0]);
	for (int i = 0; i < tint_run_count(texture); i++)
		tint_run(&(struct tinting){texture, &texture->tints[0], true}, i, (struct scratch){0});
	light_by_tint(texture, &texture->tints[0]);
	return true;
}

static struct texture *painted_texture(struct effect_texture *texture)
{
	return texture->config->tint.count > 0 ? &texture->tinted : &texture->loaded.texture;
}

bool effect_texture_init_palette(struct effect_texture *texture, const struct surface *sample,
                                 const struct scene_setup *setup, struct error *error)
{
	struct texture *painted = painted_texture(texture);
	struct swatch swatches[2] = {{painted->levels[0], 1}};
	if (sample)
		swatches[1] = (struct swatch){*sample, 4, .unlit = true};
	texture->palette =
		scene_create_palette(setup, swatches, sample ? 2 : 1, texture->paint.lighting, error);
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

/* FNV-1a, by words. */
static uint64_t add_to_digest(uint64_t digest, const uint32_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		digest = (digest ^ words[i]) * UINT64_C(0x100000001b3);
	return digest;
}

static uint64_t digest_of(const struct paint *paint)
{
	const struct texture *texture = paint->texture;
	const uint32_t traits[] = {paint->filter, paint->lighting.shadow,  paint->lighting.highlight,
	                           texture->wrap, texture->close_up_level, texture->levels[0].width};
	uint64_t digest = add_to_digest(UINT64_C(0xcbf29ce484222325), traits, LENGTH_OF(traits));
	return add_to_digest(digest, texture->levels[0].pixels, texture->texel_count);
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
	bool made = load_texture(texture, effect, setup, error);
	bool tinted = config->tint.count > 0;
	if (!made || ((tinted || indexed) && !scene_texture_sample(&texture->loaded, error)) ||
	    (tinted && !init_tint(texture, effect->tint_reserve, error)) ||
	    (indexed && !effect_texture_init_palette(texture, NULL, setup, error))) {
		effect_texture_finish(texture);
		return false;
	}
	find_scale(texture, setup->size);
	if (!indexed && !texture->loaded.live && config->tint_to.count == 0)
		texture->digest = digest_of(&texture->paint);
	return true;
}

void effect_texture_finish(struct effect_texture *texture)
{
	free(texture->palette);
	free(texture->brightness);
	texture_finish(&texture->tinted);
	scene_texture_finish(&texture->loaded);
	*texture = (struct effect_texture){0};
}

/* With a palette the texels keep the first tint, and the palette's colours change instead. */
static void update_colors(struct effect_texture *texture, bool new_texels, int weight,
                          struct pool *pool)
{
	bool new_weight = weight != texture->tint_weight;
	texture->tint_weight = weight;
	if (texture->config->tint.count > 0 && (new_texels || (new_weight && !texture->palette))) {
		struct tint tint;
		tint_mix(&tint, &texture->tints[0], &texture->tints[1], texture->palette ? 0 : weight);
		pool_run(pool, tint_run_count(texture), tint_run,
		         &(struct tinting){texture, &tint, new_texels});
		light_by_tint(texture, &tint);
	}
	if (texture->palette && new_texels)
		palette_reindex_texture(texture->palette, painted_texture(texture));
	if (texture->palette && new_weight)
		pixel_kernels()->mix(texture->palette->colors, texture->palette_ends[0],
		                     texture->palette_ends[1], weight, PALETTE_SIZE);
}

void effect_texture_prepare(struct effect_texture *texture, const struct scene_frame *frame,
                            struct scene_report *report)
{
	const struct effect_config *config = texture->config;
	bool new_texels = scene_texture_update(&texture->loaded, frame);
	update_colors(texture, new_texels, (int)(256 * tint_weight_at(config, frame->time_ns) + 0.5f),
	              frame->pool);

	effect_report(config, frame, &texture->time_ns, report);
	if (new_texels)
		report->damage = report->bounds;
	report->still_ns = min_int64(report->still_ns, scene_texture_still_ns(&texture->loaded));
}
