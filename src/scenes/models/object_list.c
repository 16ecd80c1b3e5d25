#include "scenes/models/object_list.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/shapes.h"
#include "media/path.h"

/* In radii of the object that the detail lies on. */
#define USUAL_DETAIL_DISTANCE 8

static bool add_item(struct object_list *list, const struct object_config *object,
                     struct model_source source, struct surface_config surface, struct error *error)
{
	const struct shape *slab = shape_named("slab");
	if (source.path && path_names_picture(source.path)) {
		surface.texture = (struct texture_source){.path = source.path};
		source = (struct model_source){slab};
	}
	float aspect = 1;
	if (source.shape == slab && texture_source_is_set(&surface.texture)) {
		const struct scene_texture *loaded =
			resources_texture(&list->resources, &surface.texture, false, error);
		if (!loaded)
			return false;
		aspect = loaded->aspect;
	}
	const struct model_resource *resource =
		resources_model(&list->resources, source, aspect, error);
	if (!resource)
		return false;
	struct material *materials =
		allocate(resource->model.mesh.header.part_count + 1, sizeof(*materials), error);
	if (!materials)
		return false;
	list->items[list->count] = (struct object){object, surface, resource, materials};
	list->instances[list->count++] = (struct instance){&resource->model.mesh, materials};
	return true;
}

static bool is_given(struct model_source source)
{
	return source.shape || source.path;
}

static vec3s vector_or_zero(const float xyz[3])
{
	return isnan(xyz[0]) ? glms_vec3_zero() : vector_of(xyz);
}

static mat4s own_placement(const struct object_config *object, int64_t time_ns)
{
	vec3s degrees = vector_or_zero(object->rotation), spin = vector_or_zero(object->spin);
	for (int axis = 0; axis < 3; axis++)
		degrees.raw[axis] += 360 * turns_at(time_ns, spin.raw[axis] / 360.0);
	return placement_matrix(&(struct placement){
		vector_of(object->position), degrees, vector_of(object->shear), vector_of(object->scale)});
}

static mat4s world_placement(const struct object_config *object, int64_t time_ns)
{
	mat4s placement = own_placement(object, time_ns);
	while ((object = object->parent))
		placement = glms_mat4_mul(own_placement(object, time_ns), placement);
	return placement;
}

/* A detail keeps its own colours, but is drawn as the object under it is. */
static bool add_detail(struct object_list *list, const struct object_config *object,
                       struct error *error)
{
	const struct mesh *host = list->instances[list->count - 1].mesh;
	struct surface_config surface = list->items[list->count - 1].surface;
	surface.color = 0;
	surface.texture = surface.bump = (struct texture_source){0};
	surface.solid = KEY_UNSET;
	if (!add_item(list, object, object->detail, surface, error))
		return false;
	mat4s placement = world_placement(object, 0);
	float radius = transform_stretch(&placement) *
	               glms_vec3_distance(vector_of(host->low), vector_of(host->high)) / 2;
	list->items[list->count - 1].detail_distance =
		isnan(object->detail_distance) ? USUAL_DETAIL_DISTANCE * radius : object->detail_distance;
	list->instances[list->count - 1].is_detail = true;
	return true;
}

static bool add_object(struct object_list *list, const struct object_config *object,
                       const struct surface_config *inherited, struct error *error)
{
	if (!is_given(object->model))
		return true;
	for (const struct object_config *link = object; link; link = link->parent)
		list->turns |= !glms_vec3_eq(vector_or_zero(link->spin), 0);
	return add_item(list, object, object->model, surface_config_merged(&object->surface, inherited),
	                error) &&
	       (!is_given(object->detail) || add_detail(list, object, error));
}

/* A lone model turns on a turntable, from a three-quarter view; a shape with no up tumbles. */
static void complete_lone(struct object_config *lone)
{
	static const float turntable[] = {0, 24, 0}, three_quarters[] = {0, -35, 0};
	static const float tumbling[] = {17, 26, 0}, tilted[] = {35, -30, 0};
	bool tumbles = lone->model.shape && lone->model.shape->tumbles;
	if (isnan(lone->spin[0])) {
		memcpy(lone->spin, tumbles ? tumbling : turntable, sizeof(lone->spin));
		if (isnan(lone->rotation[0]))
			memcpy(lone->rotation, tumbles ? tilted : three_quarters, sizeof(lone->rotation));
	}
	lone->scale[0] = lone->scale[1] = lone->scale[2] = 1;
}

bool object_list_init(struct object_list *list, const struct scene3d_config *config,
                      const struct scene_setup *setup, struct error *error)
{
	size_t most = 2 * config->objects.count + 1;
	resources_init(&list->resources, setup);
	list->items = allocate(most, sizeof(*list->items), error);
	list->instances = allocate(most, sizeof(*list->instances), error);
	if (!list->items || !list->instances)
		return false;

	const struct surface_config *shared = &config->lone.surface;
	list->is_lone = config->objects.count == 0;
	if (list->is_lone) {
		list->lone = config->lone;
		complete_lone(&list->lone);
		if (!add_object(list, &list->lone, shared, error))
			return false;
	}
	for (size_t i = 0; i < config->objects.count; i++)
		if (!add_object(list, config->objects.items[i], shared, error))
			return false;
	if (list->count == 0)
		return error_set(error, "none of the objects has a model");
	return object_list_make_materials(list, KEY_UNSET, error);
}

void object_list_finish(struct object_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i].materials);
	free(list->instances);
	free(list->items);
	resources_finish(&list->resources);
}

void object_list_place(struct object_list *list, int64_t time_ns)
{
	for (size_t i = 0; i < list->count; i++) {
		struct instance *instance = &list->instances[i];
		instance->placement = world_placement(list->items[i].config, time_ns);
		if (list->is_lone)
			instance->placement =
				glms_translate(instance->placement, glms_vec3_negate(mesh_middle(instance->mesh)));
	}
}

void object_list_reveal_details(struct object_list *list, vec3s eye)
{
	for (size_t i = 1; i < list->count; i++) {
		const struct instance *host = &list->instances[i - 1];
		if (list->instances[i].is_detail)
			list->instances[i].hidden =
				glms_vec3_distance(eye,
			                       transform_point(&host->placement, mesh_middle(host->mesh))) >
				list->items[i].detail_distance;
	}
}
