#include "scenes/models/cast.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/shapes.h"
#include "media/path.h"

/* In radii of the object that the detail lies on. */
#define USUAL_DETAIL_DISTANCE 8

static bool add_actor(struct cast *cast, const struct object_config *object,
                      struct model_source source, struct surface_config surface,
                      struct error *error)
{
	const struct shape *slab = shape_named("slab");
	if (source.path && path_names_picture(source.path)) {
		surface.texture = (struct texture_source){.path = source.path};
		source = (struct model_source){slab};
	}
	float aspect = 1;
	if (source.shape == slab && texture_source_is_set(&surface.texture)) {
		const struct scene_texture *loaded =
			props_texture(&cast->props, &surface.texture, false, error);
		if (!loaded)
			return false;
		aspect = loaded->aspect;
	}
	const struct prop_model *prop = props_model(&cast->props, source, aspect, error);
	if (!prop)
		return false;
	struct material *materials =
		allocate(prop->model.mesh.header.part_count + 1, sizeof(*materials), error);
	if (!materials)
		return false;
	cast->actors[cast->count] = (struct actor){object, surface, prop, materials};
	cast->instances[cast->count++] = (struct instance){&prop->model.mesh, materials};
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
static bool add_detail(struct cast *cast, const struct object_config *object, struct error *error)
{
	const struct mesh *host = cast->instances[cast->count - 1].mesh;
	struct surface_config surface = cast->actors[cast->count - 1].surface;
	surface.color = 0;
	surface.texture = surface.bump = (struct texture_source){0};
	surface.solid = KEY_UNSET;
	if (!add_actor(cast, object, object->detail, surface, error))
		return false;
	mat4s placement = world_placement(object, 0);
	float radius = transform_stretch(&placement) *
	               glms_vec3_distance(vector_of(host->low), vector_of(host->high)) / 2;
	cast->actors[cast->count - 1].detail_distance =
		isnan(object->detail_distance) ? USUAL_DETAIL_DISTANCE * radius : object->detail_distance;
	cast->instances[cast->count - 1].is_detail = true;
	return true;
}

static bool add_object(struct cast *cast, const struct object_config *object,
                       const struct surface_config *inherited, struct error *error)
{
	if (!is_given(object->model))
		return true;
	for (const struct object_config *link = object; link; link = link->parent)
		cast->turns |= !glms_vec3_eq(vector_or_zero(link->spin), 0);
	return add_actor(cast, object, object->model,
	                 surface_config_merged(&object->surface, inherited), error) &&
	       (!is_given(object->detail) || add_detail(cast, object, error));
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

bool cast_init(struct cast *cast, const struct scene3d_config *config,
               const struct scene_setup *setup, struct error *error)
{
	size_t most = 2 * config->objects.count + 1;
	props_init(&cast->props, setup);
	cast->actors = allocate(most, sizeof(*cast->actors), error);
	cast->instances = allocate(most, sizeof(*cast->instances), error);
	if (!cast->actors || !cast->instances)
		return false;

	const struct surface_config *shared = &config->lone.surface;
	cast->is_lone = config->objects.count == 0;
	if (cast->is_lone) {
		cast->lone = config->lone;
		complete_lone(&cast->lone);
		if (!add_object(cast, &cast->lone, shared, error))
			return false;
	}
	for (size_t i = 0; i < config->objects.count; i++)
		if (!add_object(cast, config->objects.items[i], shared, error))
			return false;
	if (cast->count == 0)
		return error_set(error, "none of the objects has a model");
	return cast_dress(cast, KEY_UNSET, error);
}

void cast_finish(struct cast *cast)
{
	for (size_t i = 0; i < cast->count; i++)
		free(cast->actors[i].materials);
	free(cast->instances);
	free(cast->actors);
	props_finish(&cast->props);
}

void cast_place(struct cast *cast, int64_t time_ns)
{
	for (size_t i = 0; i < cast->count; i++) {
		struct instance *instance = &cast->instances[i];
		instance->placement = world_placement(cast->actors[i].object, time_ns);
		if (cast->is_lone)
			instance->placement =
				glms_translate(instance->placement, glms_vec3_negate(mesh_middle(instance->mesh)));
	}
}

void cast_reveal_details(struct cast *cast, vec3s eye)
{
	for (size_t i = 1; i < cast->count; i++) {
		const struct instance *host = &cast->instances[i - 1];
		if (cast->instances[i].is_detail)
			cast->instances[i].hidden =
				glms_vec3_distance(eye,
			                       transform_point(&host->placement, mesh_middle(host->mesh))) >
				cast->actors[i].detail_distance;
	}
}
