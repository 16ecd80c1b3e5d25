/* Turns what the configuration and a model's own file say of a surface into materials. */

#include <string.h>

#include "geometry/lighting/studio.h"
#include "geometry/mesh/mesh_builder.h"
#include "geometry/mesh/shapes.h"
#include "pixel/color.h"
#include "scenes/models/object_list.h"
#include "scenes/patterns.h"

/* Of the canvas's shorter side. */
#define USUAL_LINE_WIDTH 0.002f
#define USUAL_POINT_WIDTH 0.005f

#define CLASSIC_GLASS_TRANSPARENCY 0.75f
/* A little blur is what tells gold from yellow glass. */
#define COLORED_CHROME_ROUGHNESS 0.15f

/* What the configuration puts on an object. Any of these may be NULL. */
struct overrides {
	enum style style;
	const struct scene_texture *loaded;
	const struct solid *solid;
	const struct texture *slopes, *sphere_map;
};

static bool has_own_texture(const struct model *model)
{
	for (uint32_t part = 0; part < model->mesh.header.part_count; part++)
		if (model_texture_of(model, &model->mesh.parts[part].material, MAP_COLOR))
			return true;
	return false;
}

/* A built-in shape that is shown alone, with nothing said of its surface, gets a texture. */
static struct texture_source texture_for(const struct object_list *list,
                                         const struct object *object, enum style style)
{
	const struct surface_config *surface = &object->surface;
	const struct shape *shape = object->resource->source.shape;
	bool overruled = surface->solid != KEY_UNSET || style == STYLE_CHROME ||
	                 has_own_texture(&object->resource->model);
	if (texture_source_is_set(&surface->texture))
		return surface->texture.from_defaults && overruled ? (struct texture_source){0}
		                                                   : surface->texture;
	if (list->is_lone && shape && style_is_filled(style) && !overruled && !surface->color &&
	    isnan(surface->metal) && !texture_source_is_set(&surface->bump) &&
	    !texture_source_is_set(&surface->displace))
		for (size_t i = 0; pattern_at(i); i++)
			if (strcmp(pattern_name(pattern_at(i)), shape->texture) == 0)
				return (struct texture_source){pattern_at(i)};
	return (struct texture_source){0};
}

/* Whether the scene is drawn in a way that an environment can light. */
static bool takes_environment(const struct object_list *list)
{
	const struct scene3d_config *config = list->config;
	return list->resources.look.colors != LOOK_256_COLORS && config->mapping == MAPPING_EXACT &&
	       config->compare.count == 0 &&
	       (config->light.lamps == LAMPS_STUDIO || config->environment.kind != ENVIRONMENT_UNSET);
}

static bool gather(struct object_list *list, const struct object *object,
                   struct overrides *overrides, struct error *error)
{
	const struct surface_config *surface = &object->surface;
	struct resources *resources = &list->resources;
	struct texture_source texture = texture_for(list, object, overrides->style);
	bool on_cube = object->resource->source.shape == shape_named("cube");
	if (texture_source_is_set(&texture) &&
	    !(overrides->loaded = resources_texture(resources, &texture, on_cube, error)))
		return false;
	if (!style_is_filled(overrides->style))
		return true;
	if (texture_source_is_set(&surface->bump) &&
	    !(overrides->slopes = resources_slopes(resources, &surface->bump, error)))
		return false;
	if (overrides->style == STYLE_CHROME && !overrides->loaded && takes_environment(list))
		return true;
	if (overrides->style == STYLE_CHROME) {
		overrides->sphere_map =
			overrides->loaded
				? &overrides->loaded->texture
				: resources_studio(resources, surface->color ? STUDIO_NEUTRAL : STUDIO_BLUE_SKY,
		                           error);
		overrides->loaded = NULL;
		return overrides->sphere_map;
	}
	return surface->solid == KEY_UNSET ||
	       (overrides->solid = resources_solid(resources, surface->solid, error));
}

/* What a logo stands out best against. */
static uint32_t ground_for(const struct texture *texture)
{
	const uint32_t slate = 0xff1b2230;
	uint32_t mean = texture->levels[texture->level_count - 1].pixels[0];
	return 3 * color_luma(mean) > 2 * color_alpha(mean) ? slate : COLOR_WHITE;
}

static void set_texture(struct material *material, const struct texture *texture, bool opaque,
                        float cutoff)
{
	material->texture = texture;
	material->alpha = opaque ? TEXELS_OPAQUE : cutoff > 0 ? TEXELS_CUTOUT : TEXELS_DECAL;
	material->cutoff = max_int((int)lroundf(255 * cutoff), 1);
}

static void add_own_maps(struct pbr_material *pbr, const struct model *model,
                         const struct mesh_material *own)
{
	for (int kind = 0; kind < MAP_COUNT; kind++) {
		const struct model_texture *texture = model_texture_of(model, own, kind);
		if (texture)
			pbr->maps[kind] =
				(struct pbr_map){&texture->texture, own->maps[kind].sampler, texture->opaque};
		/* Factors are usually 1 beside a map, and would make all of it glow. */
		else if (own->maps[kind].texture != MESH_NO_TEXTURE && kind == MAP_EMISSIVE)
			memset(pbr->factors.emissive, 0, sizeof(pbr->factors.emissive));
	}
}

/* Follows the choices that have been made for the classic styles. */
static struct pbr_material pbr_for(const struct object *object, const struct overrides *overrides,
                                   const struct mesh_material *own, const struct material *classic)
{
	const struct surface_config *surface = &object->surface;
	struct pbr_material pbr = {own->factors, .flags = own->flags};
	add_own_maps(&pbr, &object->resource->model, own);
	if (overrides->style == STYLE_CHROME) {
		pbr = (struct pbr_material){mesh_material_plain.factors,
		                            {[MAP_NORMAL] = pbr.maps[MAP_NORMAL]}};
		pbr.factors.metal = 1;
		pbr.factors.roughness = surface->color ? COLORED_CHROME_ROUGHNESS : 0;
	}
	if (overrides->loaded || overrides->solid)
		pbr.maps[MAP_COLOR] =
			(struct pbr_map){classic->texture, MAP_SAMPLER_PLAIN, classic->alpha == TEXELS_OPAQUE};
	for (int axis = 0; classic->clamps && axis < 2; axis++)
		pbr.maps[MAP_COLOR].sampler.wrap[axis] = WRAP_CLAMP;
	pbr.is_decal = overrides->loaded && classic->alpha == TEXELS_DECAL;
	if (overrides->slopes) {
		pbr.maps[MAP_NORMAL] = (struct pbr_map){overrides->slopes, MAP_SAMPLER_PLAIN, true};
		pbr.factors.normal_scale = classic->bump_depth;
	}
	if (!isnan(surface->metal) || !isnan(surface->roughness)) {
		pbr.flags &= ~MATERIAL_UNLIT;
		pbr.factors.metal = isnan(surface->metal) ? pbr.factors.metal : surface->metal;
		pbr.factors.roughness =
			isnan(surface->roughness) ? pbr.factors.roughness : surface->roughness;
	}

	/* Many files say that a material is blended or masked when nothing of it is clear. */
	const struct pbr_map *colors = &pbr.maps[MAP_COLOR];
	bool may_be_clear =
		pbr.factors.alpha < 1 || classic->vertex_colors || (colors->texture && !colors->opaque);
	if (!may_be_clear)
		pbr.flags &= ~MATERIAL_BLENDED;
	else if (!(pbr.flags & MATERIAL_BLENDED))
		pbr.cutoff = classic->alpha == TEXELS_CUTOUT ? classic->cutoff / 255.0f : own->cutoff;
	return pbr;
}

static float transparency_of(const struct mesh_material *own)
{
	float opacity = own->flags & MATERIAL_BLENDED ? own->factors.alpha : 1;
	return 1 - opacity * (1 - CLASSIC_GLASS_TRANSPARENCY * own->factors.transmission);
}

static struct material material_for(const struct object *object, const struct overrides *overrides,
                                    const struct mesh_material *own)
{
	const struct surface_config *surface = &object->surface;
	const struct model *model = &object->resource->model;
	bool covered = overrides->loaded || overrides->solid || overrides->style == STYLE_CHROME;
	/* The classic styles cut where a texture would be blended. */
	float cutoff = own->flags & MATERIAL_BLENDED ? 0.5f : own->cutoff;
	struct material material = {
		.color = surface->color ? surface->color | COLOR_BLACK
	             : covered      ? COLOR_WHITE
	                            : own->color,
		.solid = overrides->solid,
		.vertex_colors = !covered && !surface->color && model->mesh.header.flags & MESH_HAS_COLORS,
		.slopes = overrides->slopes,
		.bump_depth = isnan(surface->bump_depth) ? 1 : surface->bump_depth,
		.gloss = isnan(surface->gloss) ? own->gloss : surface->gloss,
		.shininess = own->shininess,
		.sphere_map = overrides->sphere_map,
		.transparency = transparency_of(own),
	};
	const struct model_texture *own_texture = model_texture_of(model, own, MAP_COLOR);
	if (overrides->loaded) {
		const struct shape *shape = object->resource->source.shape;
		material.clamps = shape && shape->clamps;
		/* A plane has no body to show through a picture, so it takes the picture's outline. */
		bool bodiless = shape == shape_named("plane") && !surface->color;
		set_texture(&material, &overrides->loaded->texture, overrides->loaded->opaque,
		            bodiless ? 0.5f : cutoff);
		if (material.alpha == TEXELS_DECAL && !surface->color)
			material.color = ground_for(material.texture);
	} else if (own_texture && !covered) {
		set_texture(&material, &own_texture->texture, own_texture->opaque, cutoff);
	}
	material.pbr = pbr_for(object, overrides, own, &material);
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

static enum style usual_style(const struct object_list *list, const struct object *object)
{
	const struct mesh *mesh = &object->resource->model.mesh;
	bool physical = !isnan(object->surface.metal) || !isnan(object->surface.roughness) ||
	                list->config->environment.kind != ENVIRONMENT_UNSET;
	for (uint32_t part = 0; part < mesh->header.part_count; part++)
		physical |= mesh->parts[part].material.flags & MATERIAL_PBR;
	return physical ? STYLE_PBR : STYLE_PHONG;
}

static bool make_materials(struct object_list *list, const struct object *object,
                           struct instance *instance, int style, struct error *error)
{
	const struct surface_config *surface = &object->surface;
	const struct mesh_header *counts = &instance->mesh->header;
	style = style != KEY_UNSET            ? style
	        : surface->style != KEY_UNSET ? surface->style
	                                      : (int)usual_style(list, object);
	if (counts->triangle_count == 0 && style != STYLE_POINTS)
		style = counts->line_count > 0 ? STYLE_WIRE : STYLE_POINTS;
	struct overrides overrides = {style};
	if (!gather(list, object, &overrides, error))
		return false;
	object->materials[0] = material_for(object, &overrides, &mesh_material_plain);
	for (uint32_t part = 0; part < counts->part_count; part++)
		object->materials[part] =
			material_for(object, &overrides, &instance->mesh->parts[part].material);
	instance->style = style;
	instance->cull = surface->cull == KEY_UNSET ? CULL_AUTO : surface->cull;
	instance->depth_cue = isnan(surface->depth_cue) ? 0 : surface->depth_cue;
	instance->stroke = (struct stroke_style){
		line_pixels(&list->resources.setup, surface->line_width, style == STYLE_POINTS),
		surface->line_pattern ? surface->line_pattern : PATTERN_SOLID,
	};
	return true;
}

bool object_list_make_materials(struct object_list *list, int style, struct error *error)
{
	for (size_t i = 0; i < list->count; i++)
		if (!make_materials(list, &list->items[i], &list->instances[i], style, error))
			return false;
	return true;
}
