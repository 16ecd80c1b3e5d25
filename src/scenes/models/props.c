#include "scenes/models/props.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/bump.h"
#include "geometry/shapes.h"

void props_init(struct props *props, const struct scene_setup *setup)
{
	*props = (struct props){*setup, *setup->look};
	props->setup.look = &props->look;
}

void props_finish(struct props *props)
{
	for (struct prop_model *prop = props->models, *next; prop; prop = next) {
		next = prop->next;
		model_finish(&prop->model);
		free(prop);
	}
	for (struct prop_texture *prop = props->textures, *next; prop; prop = next) {
		next = prop->next;
		texture_finish(&prop->slopes);
		scene_texture_finish(&prop->loaded);
		free(prop);
	}
	for (int kind = 0; kind < SOLID_COUNT; kind++)
		free(props->solids[kind]);
	for (int hue = 0; hue < STUDIO_HUE_COUNT; hue++)
		texture_finish(&props->studios[hue]);
}

static bool same_path(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The directions lie on a golden spiral over the sphere, stretched to suit a flat or long mesh. */
static void find_hull(struct prop_model *prop)
{
	const float golden_angle = 2.399963f;
	const struct mesh *mesh = &prop->model.mesh;
	float directions[3][HULL_POINTS], farthest[HULL_POINTS];
	uint32_t chosen[HULL_POINTS] = {0};
	for (int i = 0; i < HULL_POINTS; i++) {
		float y = 1 - (2 * i + 1.0f) / HULL_POINTS, radius = sqrtf(1 - y * y);
		float direction[] = {radius * cosf(golden_angle * i), y, radius * sinf(golden_angle * i)};
		for (int axis = 0; axis < 3; axis++)
			directions[axis][i] =
				direction[axis] / max_float(mesh->high[axis] - mesh->low[axis], 1e-20f);
		farthest[i] = -INFINITY;
	}
	for (uint32_t vertex = 0; vertex < mesh->header.vertex_count; vertex++) {
		vec3s at = glms_vec3_sub(vector_of(mesh->vertices[vertex].position), vector_of(mesh->low));
		for (int i = 0; i < HULL_POINTS; i++) {
			float reach =
				at.x * directions[0][i] + at.y * directions[1][i] + at.z * directions[2][i];
			chosen[i] = reach > farthest[i] ? vertex : chosen[i];
			farthest[i] = max_float(reach, farthest[i]);
		}
	}
	for (int i = 0; i < HULL_POINTS; i++)
		prop->hull[i] = vector_of(mesh->vertices[chosen[i]].position);
}

struct prop_model *props_model(struct props *props, struct model_source source, float aspect,
                               struct error *error)
{
	struct prop_model *prop;
	for (prop = props->models; prop; prop = prop->next)
		if (prop->source.shape == source.shape && same_path(prop->source.path, source.path) &&
		    prop->aspect == aspect)
			return prop;
	if (!(prop = allocate(1, sizeof(*prop), error)))
		return NULL;
	if (source.shape ? !shape_build(source.shape, aspect, &prop->model.mesh, error)
	                 : !model_load(&prop->model, props->setup.deps, source.path, error)) {
		free(prop);
		return NULL;
	}
	find_hull(prop);
	prop->source = source;
	prop->aspect = aspect;
	prop->next = props->models;
	return props->models = prop;
}

static bool square_logo(struct scene_texture *loaded, struct error *error)
{
	const struct surface *logo = loaded->texture.levels;
	int side = max_int(logo->width, logo->height) * 8 / 7;
	struct texture square;
	if (!texture_init(&square, (struct size){side, side}, TEXTURE_REPEAT, true, error))
		return false;
	struct surface middle = surface_part(square.levels, (struct rect){(side - logo->width) / 2,
	                                                                  (side - logo->height) / 2,
	                                                                  logo->width, logo->height});
	surface_copy(&middle, logo);
	texture_update(&square);
	texture_finish(&loaded->texture);
	loaded->texture = square;
	loaded->aspect = 1;
	return true;
}

static struct prop_texture *find_texture(struct props *props, const struct texture_source *source,
                                         bool squared, struct error *error)
{
	struct prop_texture *prop;
	for (prop = props->textures; prop; prop = prop->next)
		if (prop->source.pattern == source->pattern && prop->source.layer == source->layer &&
		    same_path(prop->source.path, source->path) && prop->squared == squared)
			return prop;
	if (!(prop = allocate(1, sizeof(*prop), error)))
		return NULL;
	if (!scene_texture_init(&prop->loaded, source, TEXTURE_USE_SURFACE, 0, &props->setup, error)) {
		free(prop);
		return NULL;
	}
	prop->source = *source;
	prop->squared = squared;
	prop->next = props->textures;
	props->textures = prop;
	return !squared || prop->loaded.opaque || square_logo(&prop->loaded, error) ? prop : NULL;
}

struct scene_texture *props_texture(struct props *props, const struct texture_source *source,
                                    bool squared, struct error *error)
{
	struct prop_texture *prop = find_texture(props, source, squared && source->path, error);
	if (!prop)
		return NULL;
	prop->shown = true;
	return &prop->loaded;
}

const struct texture *props_slopes(struct props *props, const struct texture_source *heights,
                                   struct error *error)
{
	struct prop_texture *prop = find_texture(props, heights, false, error);
	if (!prop || (!prop->slopes.texel_count &&
	              !bump_slopes_init(&prop->slopes, &prop->loaded.texture, error)))
		return NULL;
	return &prop->slopes;
}

struct solid *props_solid(struct props *props, enum solid_kind kind, struct error *error)
{
	if (!props->solids[kind])
		props->solids[kind] = solid_create(kind, error);
	return props->solids[kind];
}

const struct texture *props_studio(struct props *props, enum studio_hue hue, struct error *error)
{
	struct texture *studio = &props->studios[hue];
	return studio->levels[0].pixels || studio_surroundings_init(studio, hue, error) ? studio : NULL;
}

bool props_survey(struct props *props, struct error *error)
{
	for (struct prop_texture *prop = props->textures; prop; prop = prop->next)
		if (prop->shown && !scene_texture_sample(&prop->loaded, error))
			return false;
	return true;
}

static bool index_texture(const struct props *props, const struct palette *palette,
                          struct texture *texture, struct error *error)
{
	return !texture->levels[0].pixels ||
	       palette_index_texture(palette, texture, props->look.dither, error);
}

bool props_index(struct props *props, const struct palette *palette, struct error *error)
{
	for (struct prop_model *prop = props->models; prop; prop = prop->next)
		for (size_t i = 0; i < prop->model.texture_count; i++)
			if (!index_texture(props, palette, &prop->model.textures[i].texture, error))
				return false;
	for (struct prop_texture *prop = props->textures; prop; prop = prop->next)
		if (!index_texture(props, palette, &prop->loaded.texture, error))
			return false;
	for (int hue = 0; hue < STUDIO_HUE_COUNT; hue++)
		if (!index_texture(props, palette, &props->studios[hue], error))
			return false;
	return true;
}

bool props_update(struct props *props, const struct scene_frame *frame,
                  const struct palette *palette)
{
	bool changed = false;
	for (struct prop_texture *prop = props->textures; prop; prop = prop->next) {
		if (!prop->shown || !scene_texture_update(&prop->loaded, frame))
			continue;
		changed = true;
		/* The indices have their memory already, so this cannot fail. */
		if (palette)
			index_texture(props, palette, &prop->loaded.texture, &(struct error){0});
	}
	return changed;
}

int64_t props_still_ns(const struct props *props)
{
	int64_t still_ns = TIME_NEVER;
	for (const struct prop_texture *prop = props->textures; prop; prop = prop->next)
		if (prop->shown)
			still_ns = min_int64(still_ns, scene_texture_still_ns(&prop->loaded));
	return still_ns;
}
