#include "scenes/models/object_list.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/mesh/shapes.h"
#include "media/path.h"
#include "scenes/models/object_motion.h"

/* In radii of the object that the detail lies on. */
#define USUAL_DETAIL_DISTANCE 8
/* In one scene. Each copy takes memory and time for its own corners. */
#define MAX_INSTANCES 5000
#define MAX_COPIED_VERTICES 2500000

#define GOLD 0xffffcb78u
#define GOLD_ROUGHNESS 0.16f

/* Lettering of whose surface nothing is said is gold. */
static void default_to_gold(struct surface_config *surface)
{
	if (surface->color || !isnan(surface->metal) || surface->style == STYLE_CHROME ||
	    surface->solid != KEY_UNSET ||
	    (texture_source_is_set(&surface->texture) && !surface->texture.from_defaults))
		return;
	surface->texture = (struct texture_source){0};
	surface->color = GOLD;
	surface->metal = 1;
	surface->roughness = isnan(surface->roughness) ? GOLD_ROUGHNESS : surface->roughness;
}

static bool stays_upright(const struct object_list *list)
{
	const struct object_config *lone = &list->lone;
	return list->is_lone && !moving_is_set(&list->config->camera_rotation) &&
	       !moving_is_set(&list->config->lone.rotation) &&
	       !(fabsf(lone->spin[0]) + fabsf(lone->spin[2]) > 0);
}

/* Framing keeps every object within the canvas. Some styles show each face, and need them all. */
static struct mesh_view largest_view(const struct object_list *list,
                                     const struct surface_config *surface)
{
	const struct scene3d_config *config = list->config;
	if (moving_is_set(&config->camera) || config->zoom.keyframes ||
	    texture_source_is_set(&surface->displace) ||
	    (surface->style != KEY_UNSET && surface->style <= STYLE_FLAT))
		return (struct mesh_view){0};
	/* Standing nearer enlarges the near side by more than the zoom. */
	float zoom = max_float(config->zoom.constant[0], 1);
	struct size canvas = list->resources.setup.size;
	return (struct mesh_view){
		{(int)(canvas.width * zoom * zoom), (int)(canvas.height * zoom * zoom)},
		stays_upright(list)};
}

static void warn_if_picture_is_hidden(const struct object_list *list, const char *path,
                                      const struct surface_config *surface)
{
	bool has_texture = texture_source_is_set(&surface->texture) && !surface->texture.from_defaults;
	bool has_style = surface->style != KEY_UNSET &&
	                 (surface->style == STYLE_CHROME || !style_is_filled(surface->style));
	if (has_texture || has_style)
		asset_deps_warn(list->resources.setup.deps,
		                "%s becomes a slab, %s; add 'extrude = yes' to give the model its outline",
		                path,
		                has_style ? "and this style hides the picture on it"
		                          : "on which 'texture' has no place");
}

static bool add_item(struct object_list *list, const struct object_config *object,
                     struct model_source source, struct surface_config surface, struct error *error)
{
	const struct shape *slab = shape_named("slab");
	if (source.path && !path_names_picture(source.path))
		source.extrusion.extrude = false;
	if (source.path && path_names_picture(source.path) && !source.extrusion.extrude) {
		warn_if_picture_is_hidden(list, source.path, &surface);
		surface.texture = (struct texture_source){.path = source.path};
		source = (struct model_source){slab};
	}
	source.animation = object->animation;
	source.view = largest_view(list, &surface);
	source.displace = surface.displace;
	source.displace_depth = isnan(surface.bump_depth) ? 1 : surface.bump_depth;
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
	if (source.extrusion.text && resource->model.texture_count == 0)
		default_to_gold(&surface);
	struct material *materials =
		allocate(resource->model.mesh.header.part_count + 1, sizeof(*materials), error);
	if (!materials)
		return false;
	list->items[list->count] = (struct object){object, surface, resource, materials};
	list->instances[list->count++] = (struct instance){&resource->model.mesh, materials,
	                                                   .deforms = model_moves(&resource->model)};
	return true;
}

static bool is_given(struct model_source source)
{
	return source.shape || source.path || source.extrusion.text;
}

/* A detail keeps its own colours, but is drawn as the object under it is. */
static bool add_detail(struct object_list *list, const struct object_config *object,
                       struct error *error)
{
	const struct mesh *host = list->instances[list->count - 1].mesh;
	struct surface_config surface = list->items[list->count - 1].surface;
	surface.color = 0;
	surface.moving_color = (struct moving){{NAN}};
	surface.depth_colors.count = 0;
	surface.texture = surface.bump = surface.displace = (struct texture_source){0};
	surface.solid = KEY_UNSET;
	if (!add_item(list, object, object->detail, surface, error))
		return false;
	mat4s placement = object_placement_at_start(list, object);
	float radius = transform_stretch(&placement) *
	               glms_vec3_distance(vector_of(host->low), vector_of(host->high)) / 2;
	list->items[list->count - 1].detail_distance =
		isnan(object->detail_distance) ? USUAL_DETAIL_DISTANCE * radius : object->detail_distance;
	list->instances[list->count - 1].is_detail = true;
	return true;
}

static bool add_depth_colors(struct object *object, struct error *error)
{
	const struct color_list *colors = &object->surface.depth_colors;
	if (colors->count > 0 && (object->depth_colors = allocate(1, sizeof(struct ramp), error)))
		ramp_init(object->depth_colors, colors->colors, colors->count);
	return colors->count == 0 || object->depth_colors;
}

static bool add_object(struct object_list *list, const struct object_config *object,
                       const struct surface_config *inherited, struct error *error)
{
	struct model_source source = object->model;
	source.extrusion = object->extrusion;
	if (source.extrusion.text && (source.shape || source.path))
		return error_set(error, "an object takes model or solid-text, not both");
	if (!is_given(source))
		return true;
	struct surface_config surface = surface_config_merged(&object->surface, inherited);
	list->turns |= object_turns(object);
	list->moves |= object_moves(object) || moving_moves(&surface.moving_color);
	size_t first = list->count;
	for (int copy = 0; copy < object_copies(object); copy++) {
		size_t own = list->count;
		if (!add_item(list, object, source, surface, error) ||
		    (is_given(object->detail) && !add_detail(list, object, error)))
			return false;
		list->items[own].copy = list->items[list->count - 1].copy = copy;
		if (copy == 0 && !add_depth_colors(&list->items[own], error))
			return false;
		list->items[own].depth_colors = list->items[first].depth_colors;
		list->instances[own].depth_colors = list->items[first].depth_colors;
	}
	return true;
}

static bool check_copies(const struct object_list *list, struct error *error)
{
	uint64_t vertices = 0;
	for (size_t i = 0; i < list->count; i++)
		vertices += list->items[i].copy > 0 ? list->instances[i].mesh->header.vertex_count : 0;
	return vertices <= MAX_COPIED_VERTICES ||
	       error_set(error, "the copies have more than %d vertices: use fewer, or a simpler model",
	                 MAX_COPIED_VERTICES);
}

static struct moving swaying(void)
{
	static const struct motion_section section = {.ease = EASE_SMOOTH, .repeat = REPEAT_BOUNCE};
	static const struct keyframe keyframes[] = {
		{{0, -1}, {{9, -1}, {-26, -1}, {0, -1}, {0, -1}}},
		{{5, -1}, {{-3, -1}, {26, -1}, {0, -1}, {0, -1}}},
	};
	return (struct moving){{0}, LENGTH_OF(keyframes), keyframes, &section, -360, 360};
}

/*
 * A lone model turns on a turntable, from a three-quarter view; a shape with no up tumbles; and
 * what is meant to be read only sways.
 */
static void complete_lone(struct object_config *lone)
{
	static const float turntable[] = {0, 24, 0}, three_quarters[] = {0, -35, 0};
	static const float tumbling[] = {17, 26, 0}, tilted[] = {35, -30, 0};
	bool tumbles = lone->model.shape && lone->model.shape->tumbles;
	if (lone->extrusion.text ||
	    (lone->extrusion.extrude && lone->model.path && path_names_picture(lone->model.path))) {
		if (isnan(lone->spin[0]) && !moving_is_set(&lone->rotation))
			lone->rotation = swaying();
	} else if (isnan(lone->spin[0]) && !lone->rotation.keyframes) {
		memcpy(lone->spin, tumbles ? tumbling : turntable, sizeof(lone->spin));
		if (!moving_is_set(&lone->rotation))
			memcpy(lone->rotation.constant, tumbles ? tilted : three_quarters, sizeof(tilted));
	}
	lone->scale = lone->opacity = (struct moving){{1, 1, 1}};
	lone->matrix[0] = NAN;
}

bool object_list_init(struct object_list *list, const struct scene3d_config *config,
                      const struct scene_setup *setup, struct error *error)
{
	size_t copies = 0;
	for (size_t i = 0; i < config->objects.count; i++)
		copies += object_copies(config->objects.items[i]);
	if (copies > MAX_INSTANCES)
		return error_set(error, "the objects have more than %d copies in all", MAX_INSTANCES);
	size_t most = 2 * copies + 1;
	list->config = config;
	list->duration_ns = setup->duration_ns;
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
	return check_copies(list, error) && object_list_make_materials(list, KEY_UNSET, error);
}

void object_list_finish(struct object_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		free(list->items[i].materials);
		if (list->items[i].copy == 0)
			free(list->items[i].depth_colors);
	}
	free(list->instances);
	free(list->items);
	resources_finish(&list->resources);
}

void object_list_reveal_details(struct object_list *list, vec3s eye)
{
	for (size_t i = 1; i < list->count; i++) {
		const struct instance *host = &list->instances[i - 1];
		if (list->instances[i].is_detail)
			list->instances[i].hidden |=
				glms_vec3_distance(eye,
			                       transform_point(&host->placement, mesh_middle(host->mesh))) >
				list->items[i].detail_distance;
	}
}
