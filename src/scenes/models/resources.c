#include "scenes/models/resources.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/bump.h"
#include "geometry/mesh/displacement.h"
#include "geometry/mesh/shapes.h"
#include "scenes/models/extruded.h"

/* Of half a model's longest side, at a `bump-depth` of 1. */
#define DISPLACEMENT 0.12f
#define POSED_VERTICES 4096 /* in one job */
/* An animation is measured in as many poses as have this many vertices, within limits. */
#define MEASURED_VERTICES 1000000
#define MOST_MEASURED_POSES 64

void resources_init(struct resources *resources, const struct scene_setup *setup)
{
	*resources = (struct resources){*setup, *setup->look};
	resources->setup.look = &resources->look;
}

void resources_finish(struct resources *resources)
{
	for (struct model_resource *resource = resources->models, *next; resource; resource = next) {
		next = resource->next;
		skinning_finish(&resource->skinning);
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

static bool same_text(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

static void pose_job(void *context, int index, struct scratch scratch UNUSED)
{
	const struct model_resource *resource = context;
	const struct armature *armature = &resource->model.armature;
	int end = min_int((index + 1) * POSED_VERTICES, (int)resource->model.mesh.header.vertex_count);
	for (int i = index * POSED_VERTICES; i < end; i++) {
		struct mesh_vertex *vertex = &resource->model.vertices[i];
		skinning_apply(&resource->skinning, &armature->bindings[vertex->binding], armature->deltas,
		               vertex);
		for (int axis = 0; axis < 3; axis++)
			vertex->position[axis] =
				clamp_float(vertex->position[axis], -MESH_MAX_COORDINATE, MESH_MAX_COORDINATE);
	}
}

/* Without a pool, on this thread. */
static void pose_model(struct model_resource *resource, int64_t time_ns, struct pool *pool)
{
	skinning_seek(&resource->skinning, &resource->model.armature, time_ns);
	resource->posed_ns = time_ns;
	int count = divide_up((int)resource->model.mesh.header.vertex_count, POSED_VERTICES);
	if (pool)
		pool_run(pool, count, pose_job, resource);
	for (int i = 0; !pool && i < count; i++)
		pose_job(resource, i, (struct scratch){0});
}

/* The directions lie on a golden spiral over the sphere, stretched to suit a flat or long mesh. */
static void widen_hull(struct model_resource *resource, float farthest[HULL_POINTS])
{
	const float golden_angle = 2.399963f;
	const struct mesh *mesh = &resource->model.mesh;
	float directions[3][HULL_POINTS];
	uint32_t chosen[HULL_POINTS];
	for (int i = 0; i < HULL_POINTS; i++) {
		float y = 1 - (2 * i + 1.0f) / HULL_POINTS, radius = sqrtf(1 - y * y);
		float direction[] = {radius * cosf(golden_angle * i), y, radius * sinf(golden_angle * i)};
		for (int axis = 0; axis < 3; axis++)
			directions[axis][i] =
				direction[axis] / max_float(mesh->high[axis] - mesh->low[axis], 1e-20f);
		chosen[i] = UINT32_MAX;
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
		if (chosen[i] != UINT32_MAX)
			resource->hull[i] = vector_of(mesh->vertices[chosen[i]].position);
}

/* The box of a model that moves becomes that of all its poses. */
static void measure_model(struct model_resource *resource)
{
	struct mesh *mesh = &resource->model.mesh;
	float farthest[HULL_POINTS];
	for (int i = 0; i < HULL_POINTS; i++)
		farthest[i] = -INFINITY;
	if (!model_moves(&resource->model)) {
		widen_hull(resource, farthest);
		return;
	}
	int count =
		clamp_int(MEASURED_VERTICES / (int)mesh->header.vertex_count, 4, MOST_MEASURED_POSES);
	double last_ns = 0.9999 * resource->model.armature.header.seconds * NS_PER_S;
	vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
	for (int i = count - 1; i >= 0; i--) {
		pose_model(resource, (int64_t)(last_ns * i / (count - 1)), NULL);
		widen_hull(resource, farthest);
		for (uint32_t k = 0; k < mesh->header.vertex_count; k++) {
			low = glms_vec3_minv(low, vector_of(mesh->vertices[k].position));
			high = glms_vec3_maxv(high, vector_of(mesh->vertices[k].position));
		}
	}
	memcpy(mesh->low, low.raw, sizeof(mesh->low));
	memcpy(mesh->high, high.raw, sizeof(mesh->high));
}

static bool same_number(float a, float b)
{
	return a == b || (isnan(a) && isnan(b));
}

static bool same_texture(const struct texture_source *a, const struct texture_source *b)
{
	return a->pattern == b->pattern && a->layer == b->layer && same_text(a->path, b->path);
}

static bool same_source(const struct model_source *a, const struct model_source *b)
{
	const struct extrusion_config *one = &a->extrusion, *other = &b->extrusion;
	bool same_extrusion =
		same_text(one->text, other->text) && same_text(one->font.name, other->font.name) &&
		same_text(one->font.path, other->font.path) && one->extrude == other->extrude &&
		same_number(one->thickness, other->thickness) && same_number(one->bevel, other->bevel);
	return a->shape == b->shape && size_equal(a->view.canvas, b->view.canvas) &&
	       a->view.upright == b->view.upright && same_text(a->path, b->path) &&
	       same_text(a->animation, b->animation) &&
	       (same_extrusion || (!source_is_extruded(a) && !source_is_extruded(b))) &&
	       same_texture(&a->displace, &b->displace) &&
	       (a->displace_depth == b->displace_depth || !texture_source_is_set(&a->displace));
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
		if (same_texture(&resource->source, source) && resource->squared == squared)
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
	bool is_logo = !resource->loaded.opaque && !resource->loaded.live;
	return !squared || !is_logo || square_logo(&resource->loaded, error) ? resource : NULL;
}

static bool displace(struct resources *resources, struct model *model,
                     const struct model_source *source, struct error *error)
{
	if (!texture_source_is_set(&source->displace) || model->mesh.header.triangle_count == 0)
		return true;
	if (model_moves(model)) {
		asset_deps_warn(resources->setup.deps, "%s: displace needs animation = none", source->path);
		return true;
	}
	const struct texture_resource *heights =
		find_texture(resources, &source->displace, false, error);
	struct mesh moved;
	if (!heights || !displacement_build(&moved, &model->mesh, &heights->loaded.texture,
	                                    DISPLACEMENT * source->displace_depth, error))
		return false;
	mesh_finish(&model->mesh);
	model->mesh = moved;
	model->vertices = NULL;
	return true;
}

static bool load_model(struct resources *resources, struct model *model,
                       const struct model_source *source, float aspect, struct error *error)
{
	bool loaded = source->shape ? shape_build(source->shape, aspect, &model->mesh, error)
	              : source_is_extruded(source)
	                  ? extruded_model_load(model, source, &resources->setup, error)
	                  : model_load(model, resources->setup.deps, source->path, source->animation,
	                               source->view, error);
	if (loaded && !displace(resources, model, source, error)) {
		model_finish(model);
		return false;
	}
	return loaded;
}

struct model_resource *resources_model(struct resources *resources, struct model_source source,
                                       float aspect, struct error *error)
{
	struct model_resource *resource;
	for (resource = resources->models; resource; resource = resource->next)
		if (same_source(&resource->source, &source) && resource->aspect == aspect)
			return resource;
	if (!(resource = allocate(1, sizeof(*resource), error)))
		return NULL;
	if (!load_model(resources, &resource->model, &source, aspect, error)) {
		free(resource);
		return NULL;
	}
	resource->source = source;
	resource->aspect = aspect;
	resource->next = resources->models;
	resources->models = resource;
	if (model_moves(&resource->model) &&
	    !skinning_init(&resource->skinning, &resource->model.armature, error))
		return NULL;
	measure_model(resource);
	return resource;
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
	return studio->levels[0].pixels || studio_sphere_map_init(studio, hue, error) ? studio : NULL;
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
	for (struct model_resource *resource = resources->models; resource; resource = resource->next) {
		if (model_moves(&resource->model) && resource->posed_ns != frame->time_ns) {
			pose_model(resource, frame->time_ns, frame->pool);
			changed = true;
		}
	}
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
	for (const struct model_resource *resource = resources->models; resource;
	     resource = resource->next)
		if (model_moves(&resource->model))
			return 0;
	int64_t still_ns = TIME_NEVER;
	for (const struct texture_resource *resource = resources->textures; resource;
	     resource = resource->next)
		if (resource->shown)
			still_ns = min_int64(still_ns, scene_texture_still_ns(&resource->loaded));
	return still_ns;
}
