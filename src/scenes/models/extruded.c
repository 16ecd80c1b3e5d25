/*
 * Solid lettering and logos. Their loaders only draw them, large; the outline is traced from those
 * pixels. So every font, script and drawing that a slide can show can be a solid too.
 */

#include "scenes/models/extruded.h"

#include <stdio.h>
#include <stdlib.h>

#include "assets/text.h"
#include "geometry/mesh/extrusion.h"
#include "pixel/color.h"
#include "scenes/content/data_fields.h"

/* Longer text is drawn smaller, to fit the box. */
#define TYPE_PIXELS 300
#define TEXT_BOX ((struct size){7800, 2400})
#define LOGO_BOX ((struct size){1536, 1536})

/* Of the size of the type, or of a logo's shorter side. */
#define USUAL_THICKNESS 0.24f
#define USUAL_BEVEL 0.018f

static bool is_all_white(const struct surface *picture)
{
	for (int y = 0; y < picture->height; y++)
		for (int x = 0; x < picture->width; x++)
			if (surface_row(picture, y)[x] !=
			    (uint32_t)color_alpha(surface_row(picture, y)[x]) * 0x01010101u)
				return false;
	return true;
}

static uint32_t made_opaque(uint32_t color)
{
	int alpha = max_int(color_alpha(color), 1);
	return color_pack(255, min_int(color_red(color) * 255 / alpha, 255),
	                  min_int(color_green(color) * 255 / alpha, 255),
	                  min_int(color_blue(color) * 255 / alpha, 255));
}

/*
 * What is clear takes the colour of the nearest that is not, so that walls and edges have no
 * fringe.
 */
static void spread_colors(struct texture *texture)
{
	const int least_alpha = 24;
	texture_update(texture);
	for (int level = texture->level_count - 1; level >= 0; level--) {
		const struct surface *fine = &texture->levels[level];
		for (int y = 0; y < fine->height; y++) {
			uint32_t *row = surface_row(fine, y);
			for (int x = 0; x < fine->width; x++)
				row[x] = color_alpha(row[x]) >= least_alpha || level == texture->level_count - 1
				             ? made_opaque(row[x])
				             : surface_row(fine + 1, y / 2)[x / 2];
		}
	}
	texture_update(texture);
	/* A wall seen edge on would take the smallest levels, and so its neighbours' colours. */
	texture->level_count = min_int(texture->level_count, 4);
}

static bool keep_colors(struct model *model, const struct surface *picture, struct error *error)
{
	if (!(model->textures = allocate(1, sizeof(*model->textures), error)))
		return false;
	struct texture *texture = &model->textures->texture;
	model->texture_count = 1;
	model->textures->opaque = true;
	if (!texture_init(texture, surface_size(picture), TEXTURE_REPEAT, true, error))
		return false;
	surface_copy(texture->levels, picture);
	spread_colors(texture);
	return true;
}

static bool extrude(struct model *model, const struct extrusion_config *wanted,
                    const struct surface *picture, const struct contours *contours,
                    struct error *error)
{
	struct mesh_material material = mesh_material_plain;
	material.flags = MATERIAL_PBR | MATERIAL_ONE_SIDED;
	material.factors.roughness = 0.25f;
	if (!is_all_white(picture)) {
		material.maps[MAP_COLOR].texture = 0;
		material.maps[MAP_COLOR].sampler.wrap[0] = material.maps[MAP_COLOR].sampler.wrap[1] =
			WRAP_CLAMP;
		if (!keep_colors(model, picture, error))
			return false;
	}
	vec2s low, high;
	contours_bounds(contours, &low, &high);
	vec2s sides = glms_vec2_sub(high, low);
	float scale = wanted->text ? 1.0f / TYPE_PIXELS : 2 / max_float(sides.x, sides.y);
	float size = wanted->text ? 1 : min_float(min_float(sides.x, sides.y) * scale, 1);
	float thickness = isnan(wanted->thickness) ? USUAL_THICKNESS * size : wanted->thickness;
	float bevel =
		min_float(isnan(wanted->bevel) ? USUAL_BEVEL * size : wanted->bevel, thickness / 2);
	return extrusion_build(
		&(struct extrusion){contours, surface_size(picture), scale, thickness, bevel, &material},
		&model->mesh, error);
}

static bool draw_words(struct picture *picture, const struct extrusion_config *wanted,
                       const struct scene_setup *setup, struct error *error)
{
	int margin = TYPE_PIXELS / 4;
	char *words = data_fields_expand(wanted->text, setup, error);
	struct text_request request = {TEXT_BLOCK,
	                               words,
	                               wanted->font.path,
	                               {.box = TEXT_BOX,
	                                .padding = {margin, margin, margin, margin},
	                                .size_px = TYPE_PIXELS,
	                                .color = COLOR_WHITE,
	                                .unwrapped = true}};
	snprintf(request.parameters.font, sizeof(request.parameters.font), "%s",
	         wanted->font.name ? wanted->font.name : "");
	snprintf(request.parameters.language, sizeof(request.parameters.language), "%s",
	         setup->locale ? setup->locale : "");
	bool drawn = words && text_load_picture(picture, setup->deps, &request, error);
	free(words);
	return drawn;
}

static bool draw_logo(struct picture *picture, const char *path, struct asset_deps *deps,
                      struct error *error)
{
	if (!picture_load(
			picture, deps,
			&(struct picture_request){.path = path, .box = LOGO_BOX, .fit = PICTURE_WITHIN}, error))
		return false;
	if (picture->opaque)
		asset_deps_warn(deps, "%s: nothing in it is clear, so its outline is a rectangle", path);
	return true;
}

bool extruded_model_load(struct model *model, const struct model_source *source,
                         const struct scene_setup *setup, struct error *error)
{
	*model = (struct model){0};
	struct picture picture;
	if (source->extrusion.text ? !draw_words(&picture, &source->extrusion, setup, error)
	                           : !draw_logo(&picture, source->path, setup->deps, error))
		return false;
	struct contours contours;
	bool made = contours_trace(&contours, &picture.surface, error) &&
	            (contours.all.count > 0 || error_set(error, "it has nothing to see")) &&
	            extrude(model, &source->extrusion, &picture.surface, &contours, error);
	contours_finish(&contours);
	picture_finish(&picture);
	if (!made)
		model_finish(model);
	return made || error_prefix(error, "%s", source->extrusion.text ? "solid-text" : source->path);
}
