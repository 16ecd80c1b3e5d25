/* Turns what the configuration and a model's own file say of a surface into materials. */

#include <string.h>

#include "geometry/mesh_builder.h"
#include "geometry/shapes.h"
#include "geometry/studio.h"
#include "pixel/color.h"
#include "scenes/models/cast.h"
#include "scenes/patterns.h"

/* Of the canvas's shorter side. */
#define USUAL_LINE_WIDTH 0.002f
#define USUAL_POINT_WIDTH 0.005f
#define MAX_LINE_PIXELS 256

/* What the configuration puts on an actor. Any of these may be NULL. */
struct costume {
	enum style style;
	const struct scene_texture *loaded;
	const struct solid *solid;
	const struct texture *slopes, *surroundings;
};

static bool has_own_texture(const struct model *model)
{
	for (uint32_t part = 0; part < model->mesh.header.part_count; part++)
		if (model_texture_of(model, &model->mesh.parts[part].material))
			return true;
	return false;
}

/* A built-in shape that is shown alone, with nothing said of its surface, gets a texture. */
static struct texture_source texture_for(const struct cast *cast, const struct actor *actor,
                                         enum style style)
{
	const struct surface_config *surface = &actor->surface;
	const struct shape *shape = actor->prop->source.shape;
	bool overruled = surface->solid != KEY_UNSET || style == STYLE_CHROME ||
	                 has_own_texture(&actor->prop->model);
	if (texture_source_is_set(&surface->texture))
		return surface->texture.from_defaults && overruled ? (struct texture_source){0}
		                                                   : surface->texture;
	if (cast->is_lone && shape && style_is_filled(style) && !overruled && !surface->color &&
	    !texture_source_is_set(&surface->bump))
		for (size_t i = 0; pattern_at(i); i++)
			if (strcmp(pattern_name(pattern_at(i)), shape->texture) == 0)
				return (struct texture_source){pattern_at(i)};
	return (struct texture_source){0};
}

static bool gather(struct cast *cast, const struct actor *actor, struct costume *costume,
                   struct error *error)
{
	const struct surface_config *surface = &actor->surface;
	struct props *props = &cast->props;
	struct texture_source texture = texture_for(cast, actor, costume->style);
	bool on_cube = actor->prop->source.shape == shape_named("cube");
	if (texture_source_is_set(&texture) &&
	    !(costume->loaded = props_texture(props, &texture, on_cube, error)))
		return false;
	if (!style_is_filled(costume->style))
		return true;
	if (texture_source_is_set(&surface->bump) &&
	    !(costume->slopes = props_slopes(props, &surface->bump, error)))
		return false;
	if (costume->style == STYLE_CHROME) {
		costume->surroundings =
			costume->loaded
				? &costume->loaded->texture
				: props_studio(props, surface->color ? STUDIO_NEUTRAL : STUDIO_BLUE_SKY, error);
		costume->loaded = NULL;
		return costume->surroundings;
	}
	return surface->solid == KEY_UNSET ||
	       (costume->solid = props_solid(props, surface->solid, error));
}

/* What a logo stands out best against. */
static uint32_t ground_for(const struct texture *texture)
{
	const uint32_t slate = 0xff1b2230;
	uint32_t mean = texture->levels[texture->level_count - 1].pixels[0];
	return 3 * color_luma(mean) > 2 * color_alpha(mean) ? slate : COLOR_WHITE;
}

static void put_on_texture(struct material *material, const struct texture *texture, bool opaque,
                           float cutoff)
{
	material->texture = texture;
	material->alpha = opaque ? TEXELS_OPAQUE : cutoff > 0 ? TEXELS_CUTOUT : TEXELS_DECAL;
	material->cutoff = max_int((int)lroundf(255 * cutoff), 1);
}

static struct material material_for(const struct actor *actor, const struct costume *costume,
                                    const struct mesh_material *own)
{
	const struct surface_config *surface = &actor->surface;
	const struct model *model = &actor->prop->model;
	bool covered = costume->loaded || costume->solid || costume->surroundings;
	struct material material = {
		.color = surface->color ? surface->color | COLOR_BLACK
	             : covered      ? COLOR_WHITE
	                            : own->color,
		.solid = costume->solid,
		.vertex_colors = !covered && !surface->color && model->mesh.header.flags & MESH_HAS_COLORS,
		.slopes = costume->slopes,
		.bump_depth = isnan(surface->bump_depth) ? 1 : surface->bump_depth,
		.gloss = isnan(surface->gloss) ? own->gloss : surface->gloss,
		.shininess = own->shininess,
		.surroundings = costume->surroundings,
	};
	const struct model_texture *own_texture = model_texture_of(model, own);
	if (costume->loaded) {
		/* A plane has no body to show through a picture, so it takes the picture's outline. */
		bool bodiless = actor->prop->source.shape == shape_named("plane") && !surface->color;
		put_on_texture(&material, &costume->loaded->texture, costume->loaded->opaque,
		               bodiless ? 0.5f : own->cutoff);
		if (material.alpha == TEXELS_DECAL && !surface->color)
			material.color = ground_for(material.texture);
	} else if (own_texture && !covered) {
		put_on_texture(&material, &own_texture->texture, own_texture->opaque, own->cutoff);
	}
	return material;
}

static float line_pixels(const struct scene_setup *setup, struct length width, bool points)
{
	float side = (float)min_int(setup->size.width, setup->size.height);
	if (isnan(width.amount))
		return max_float(side * (points ? USUAL_POINT_WIDTH : USUAL_LINE_WIDTH), 1);
	return clamp_float(width.amount * (width.is_fraction ? side : setup->pixel_scale), 0,
	                   MAX_LINE_PIXELS);
}

static bool dress_actor(struct cast *cast, const struct actor *actor, struct instance *instance,
                        int style, struct error *error)
{
	const struct surface_config *surface = &actor->surface;
	const struct mesh_header *counts = &instance->mesh->header;
	style = style != KEY_UNSET ? style : surface->style != KEY_UNSET ? surface->style : STYLE_PHONG;
	if (counts->triangle_count == 0 && style != STYLE_POINTS)
		style = counts->line_count > 0 ? STYLE_WIRE : STYLE_POINTS;
	struct costume costume = {style};
	if (!gather(cast, actor, &costume, error))
		return false;
	actor->materials[0] = material_for(actor, &costume, &mesh_material_plain);
	for (uint32_t part = 0; part < counts->part_count; part++)
		actor->materials[part] =
			material_for(actor, &costume, &instance->mesh->parts[part].material);
	instance->style = style;
	instance->cull = surface->cull == KEY_UNSET ? CULL_AUTO : surface->cull;
	instance->depth_cue = isnan(surface->depth_cue) ? 0 : surface->depth_cue;
	instance->stroke = (struct stroke_style){
		line_pixels(&cast->props.setup, surface->line_width, style == STYLE_POINTS),
		surface->line_pattern ? surface->line_pattern : PATTERN_SOLID,
	};
	return true;
}

bool cast_dress(struct cast *cast, int style, struct error *error)
{
	for (size_t i = 0; i < cast->count; i++)
		if (!dress_actor(cast, &cast->actors[i], &cast->instances[i], style, error))
			return false;
	return true;
}
