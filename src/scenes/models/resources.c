#include "scenes/models/resources.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/bump.h"
#include "geometry/shapes.h"

void resources_init(struct resources *resources, const struct scene_setup *setup)
{
	*resources = (struct resources){*setup, *setup->look};
	resources->setup.look = &resources->look;
}

void resources_finish(struct resources *resources)
{
	for (struct model_resource *resource = resources->models, *next; resource; resource = next) {
		next = resource->next;
		model_finish(&resource->model);
		free(resource);
	}
	for (struct texture_resource *resource = resources->textures, *next; resource;
	     resource = next) {
		next = resource->next;
		texture_finish(&resource->slopes);
		scene_texture_finish(&resource->loaded);
		free(resource);
	}
	for (int kind = 0; kind < SOLID_COUNT; kind++)
		free(resources->solids[kind]);
	for (int hue = 0; hue < STUDIO_HUE_COUNT; hue++)
		texture_finish(&resources->studios[hue]);
}

static bool same_path(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The directions lie on a golden spiral over the sphere, stretched to suit a flat or long mesh. */
static void find_hull(struct model_resource *resource)
{
	const float golden_angle = 2.399963f;
	const struct mesh *mesh = &resource->model.mesh;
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
		resource->hull[i] = vector_of(mesh->vertices[chosen[i]].position);
}

struct model_resource *resources_model(struct resources *resources, struct model_source source,
                                       float aspect, struct error *error)
{
	struct model_resource *resource;
	for (resource = resources->models; resource; resource = resource->next)
		if (resource->source.shape == source.shape &&
		    same_path(resource->source.path, source.path) && resource->aspect == aspect)
			return resource;
	if (!(resource = allocate(1, sizeof(*resource), error)))
		return NULL;
	if (source.shape ? !shape_build(source.shape, aspect, &resource->model.mesh, error)
	                 : !model_load(&resource->model, resources->setup.deps, source.path, error)) {
		free(resource);
		return NULL;
	}
	find_hull(resource);
	resource->source = source;
	resource->aspect = aspect;
	resource->next = resources->models;
	return resources->models = resource;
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

static struct texture_resource *find_texture(struct resources *resources,
                                             const struct texture_source *source, bool squared,
                                             struct error *error)
{
	struct texture_resource *resource;
	for (resource = resources->textures; resource; resource = resource->next)
		if (resource->source.pattern == source->pattern &&
		    resource->source.layer == source->layer &&
		    same_path(resource->source.path, source->path) && resource->squared == squared)
			return resource;
	if (!(resource = allocate(1, sizeof(*resource), error)))
		return NULL;
	if (!scene_texture_init(&resource->loaded, source, TEXTURE_USE_SURFACE, 0, &resources->setup,
	                        error)) {
		free(resource);
		return NULL;
	}
	resource->source = *source;
	resource->squared = squared;
	resource->next = resources->textures;
	resources->textures = resource;
	return !squared || resource->loaded.opaque || square_logo(&resource->loaded, error) ? resource
	                                                                                    : NULL;
}

struct scene_texture *resources_texture(struct resources *resources,
                                        const struct texture_source *source, bool squared,
                                        struct error *error)
{
	struct texture_resource *resource =
		find_texture(resources, source, squared && source->path, error);
	if (!resource)
		return NULL;
	resource->shown = true;
	return &resource->loaded;
}

const struct texture *resources_slopes(struct resources *resources,
                                       const struct texture_source *heights, struct error *error)
{
	struct texture_resource *resource = find_texture(resources, heights, false, error);
	if (!resource || (!resource->slopes.texel_count &&
	                  !bump_slopes_init(&resource->slopes, &resource->loaded.texture, error)))
		return NULL;
	return &resource->slopes;
}

struct solid *resources_solid(struct resources *resources, enum solid_kind kind,
                              struct error *error)
{
	if (!resources->solids[kind])
		resources->solids[kind] = solid_create(kind, error);
	return resources->solids[kind];
}

const struct texture *resources_studio(struct resources *resources, enum studio_hue hue,
                                       struct error *error)
{
	struct texture *studio = &resources->studios[hue];
	return studio->levels[0].pixels || studio_surroundings_init(studio, hue, error) ? studio : NULL;
}

bool resources_sample_textures(struct resources *resources, struct error *error)
{
	for (struct texture_resource *resource = resources->textures; resource;
	     resource = resource->next)
		if (resource->shown && !scene_texture_sample(&resource->loaded, error))
			return false;
	return true;
}

static bool index_texture(const struct resources *resources, const struct palette *palette,
                          struct texture *texture, struct error *error)
{
	return !texture->levels[0].pixels ||
	       palette_index_texture(palette, texture, resources->look.dither, error);
}

bool resources_index(struct resources *resources, const struct palette *palette,
                     struct error *error)
{
	for (struct model_resource *resource = resources->models; resource; resource = resource->next)
		for (size_t i = 0; i < resource->model.texture_count; i++)
			if (!index_texture(resources, palette, &resource->model.textures[i].texture, error))
				return false;
	for (struct texture_resource *resource = resources->textures; resource;
	     resource = resource->next)
		if (!index_texture(resources, palette, &resource->loaded.texture, error))
			return false;
	for (int hue = 0; hue < STUDIO_HUE_COUNT; hue++)
		if (!index_texture(resources, palette, &resources->studios[hue], error))
			return false;
	return true;
}

bool resources_update(struct resources *resources, const struct scene_frame *frame,
                      const struct palette *palette)
{
	bool changed = false;
	for (struct texture_resource *resource = resources->textures; resource;
	     resource = resource->next) {
		if (!resource->shown || !scene_texture_update(&resource->loaded, frame))
			continue;
		changed = true;
		/* The indices have their memory already, so this cannot fail. */
		if (palette)
			index_texture(resources, palette, &resource->loaded.texture, &(struct error){0});
	}
	return changed;
}

int64_t resources_still_ns(const struct resources *resources)
{
	int64_t still_ns = TIME_NEVER;
	for (const struct texture_resource *resource = resources->textures; resource;
	     resource = resource->next)
		if (resource->shown)
			still_ns = min_int64(still_ns, scene_texture_still_ns(&resource->loaded));
	return still_ns;
}
