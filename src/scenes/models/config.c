#include "scenes/models/config.h"

#include <string.h>

#include "base/keys/words.h"
#include "geometry/renderer.h"

static bool parse_objects(const struct key *key, const char *text, struct key_context *context,
                          void *value, struct error *error)
{
	struct object_refs *objects = value;
	struct name_list names = {0};
	if (!key_names.parse(key, text, context, &names, error))
		return false;
	if (names.count == 0 || names.count > MAX_OBJECTS)
		return error_set(error, "expected from 1 to %d names of objects", MAX_OBJECTS);
	objects->count = names.count;
	objects->items = arena_allocate(context->arena, names.count, sizeof(*objects->items), error);
	for (size_t i = 0; objects->items && i < names.count; i++)
		if (!context->link(context, "object", names.names[i], &objects->items[i], error))
			return false;
	return objects->items;
}

static const struct key_type key_objects = {.name = "objects", .parse = parse_objects};

static bool parse_light(const struct key *key UNUSED, const char *text,
                        struct key_context *context UNUSED, void *value, struct error *error)
{
	struct light_config *light = value;
	*light = (struct light_config){key_word_is(text, "studio") ? LAMPS_STUDIO
	                               : key_word_is(text, "none") ? LAMPS_NONE
	                                                           : LAMPS_ONE};
	if (light->lamps == LAMPS_ONE && (numbers_scan(text, light->toward_lamp, 3) != 3 ||
	                                  glms_vec3_eq(vector_of(light->toward_lamp), 0)))
		return error_set(error, "expected studio, none or a direction such as -1 1 1, not '%s'",
		                 text);
	return true;
}

static const struct key_type key_light = {.name = "direction", .parse = parse_light};

static bool parse_environment(const struct key *key, const char *text, struct key_context *context,
                              void *value, struct error *error)
{
	static const char *const names[] = {
		[SKY_STUDIO] = "studio", [SKY_DAYLIGHT] = "daylight", [SKY_SUNSET] = "sunset",
		[SKY_NEON] = "neon",     [SKY_COUNT] = "backdrop",    NULL,
	};
	struct environment_config *environment = value;
	*environment = (struct environment_config){ENVIRONMENT_FILE};
	if (strpbrk(text, "./\\"))
		return key_path.parse(key, text, context, &environment->path, error);
	int choice = choice_find(text, names, error);
	if (choice == SKY_COUNT)
		environment->kind = ENVIRONMENT_BACKDROP;
	else if (choice >= 0)
		*environment = (struct environment_config){ENVIRONMENT_SKY, choice};
	return choice >= 0;
}

static const struct key_type key_environment = {.name = "environment", .parse = parse_environment};

/* A number of pixels, with or without its unit. */
static bool parse_tolerance(const struct key *key UNUSED, const char *text,
                            struct key_context *context UNUSED, void *value, struct error *error)
{
	struct length length;
	const char *rest = text + strspn(text, " \t");
	if (!length_scan(&rest, &length) || *rest || length.is_fraction ||
	    length.amount < (float)MIN_TOLERANCE_PIXELS || length.amount > MAX_TOLERANCE_PIXELS)
		return error_set(error, "expected a tolerance from %g to %d pixels, not '%s'",
		                 MIN_TOLERANCE_PIXELS, MAX_TOLERANCE_PIXELS, text);
	*(float *)value = length.amount;
	return true;
}

static const struct key_type key_tolerance = {.name = "pixels", .parse = parse_tolerance};

static bool parse_mapper(const char *text, struct key_context *context, struct mapper *mapper,
                         struct error *error)
{
	const char *colon = strchrnul(text, ':');
	const char *name = arena_copy_text(context->arena, text, strcspn(text, ": \t"), error);
	int mapping = name ? choice_find(*colon ? name : text, mapping_names, error) : -1;
	if (mapping < 0)
		return false;
	*mapper = (struct mapper){mapping, NAN};
	return !*colon || parse_tolerance(NULL, colon + 1, context, &mapper->tolerance_pixels, error);
}

static bool parse_compare(const struct key *key, const char *text, struct key_context *context,
                          void *value, struct error *error)
{
	struct mapper_list *list = value;
	struct name_list names = {0};
	if (!key_names.parse(key, text, context, &names, error))
		return false;
	if (names.count > MAX_PANES)
		return error_set(error, "at most %d mappings fit side by side", MAX_PANES);
	list->count = (int)names.count;
	for (int i = 0; i < list->count; i++)
		if (!parse_mapper(names.names[i], context, &list->mappers[i], error))
			return false;
	return true;
}

static const struct key_type key_compare = {.name = "mappings", .parse = parse_compare};

#define AT(member) offsetof(struct scene3d_config, member)

static const struct key model_key[] = {
	{"model", &key_model, AT(lone.model), NULL, "a 3D model file, a logo or a built-in shape"},
	{0},
};

static const struct key lettering_keys[] = {
	{"solid-text", &key_text, AT(lone.extrusion.text), NULL, "words to show as solid letters"},
	{"font", &key_font, AT(lone.extrusion.font), NULL, "a family and style, or a font file"},
	{0},
};

static const struct key objects_key[] = {
	{"objects", &key_objects, AT(objects), NULL, "the [object] sections to show"},
	{0},
};

static const struct key view_keys[] = {
	{"camera", &key_moving_vector, AT(camera), NULL,
     "where the camera stands; by default it sees everything"},
	{"look-at", &key_moving_vector, AT(look_at), NULL, "the point that the camera aims at"},
	{"camera-rotation", &key_moving_vector, AT(camera_rotation), NULL,
     "aims the camera by angles, in place of look-at"},
	{"orbit", &key_number, AT(orbit), "0", "how fast the camera circles, in degrees a second",
     -3600, 3600},
	{"fov", &key_moving_number, AT(fov), NULL, "the vertical field of view, in degrees", 1, 170},
	{"zoom", &key_moving_number, AT(zoom), "1", "how many times nearer the camera stands", 0.01,
     100},
	{"projection", &key_choice, AT(projection), "perspective", "how depth shows",
     .choices = projection_names},
	{"slant", &key_number, AT(slant), NULL, "how far depth moves things, in oblique and fan", -2,
     2},
	{"near", &key_number, AT(near), NULL, "nothing nearer to the camera shows", 0, 1e12},
	{"far", &key_number, AT(far), NULL, "nothing farther from the camera shows", 1e-12, 1e12},
	{"light", &key_light, AT(light), "studio", "studio, none, or the direction toward one lamp"},
	{"environment", &key_environment, AT(environment), NULL,
     "the surroundings that light it and show in its reflections"},
	{"exposure", &key_number, AT(exposure), "1", "multiplies the environment's light", 0, 1000},
	{"floor", &key_choice, AT(floor), NULL, "what it stands on",
     .choices = (const char *const[]){"none", "shadow", "mirror", NULL}},
	{"filter", &key_choice, AT(filter), NULL, "how textures are smoothed",
     .choices = texture_filter_names},
	{"antialias", &key_optional_switch, AT(antialias), NULL, "smooth outlines and wires"},
	{"depth", &key_choice, AT(visibility), "buffer", "how faces hide one another",
     .choices = visibility_names},
	{"mapping", &key_choice, AT(mapping), "exact", "how textures follow perspective",
     .choices = mapping_names},
	{"tolerance", &key_tolerance, AT(tolerance_pixels), "1",
     "by how many pixels a mapping may be wrong"},
	{"compare", &key_compare, AT(compare), NULL, "mappings to show side by side"},
	{0},
};

#define LONE_KEYS(own)                                                            \
	{                                                                             \
		{own, 0}, {turning_keys, AT(lone)}, {extrusion_keys, AT(lone.extrusion)}, \
			{surface_keys, AT(lone.surface)}, {view_keys, 0},                     \
		{                                                                         \
			0                                                                     \
		}                                                                         \
	}

const struct key_group model_keys[] = LONE_KEYS(model_key);
const struct key_group solid_text_keys[] = LONE_KEYS(lettering_keys);

const struct key_group objects_keys[] = {
	{objects_key, 0},
	{surface_keys, AT(lone.surface)},
	{view_keys, 0},
	{0},
};

bool scene3d_config_validate(const void *untyped, const char **key, struct error *error)
{
	const struct scene3d_config *config = untyped;
	if (moving_is_set(&config->look_at) && moving_is_set(&config->camera_rotation)) {
		*key = "camera-rotation";
		return error_set(error, "the camera takes look-at or camera-rotation, not both");
	}
	if (!config->camera.keyframes && !config->look_at.keyframes &&
	    glms_vec3_eqv(vector_of(config->camera.constant), vector_of(config->look_at.constant))) {
		*key = "look-at";
		return error_set(error, "the camera cannot look at its own position");
	}
	if (config->near >= config->far) {
		*key = "far";
		return error_set(error, "far must be greater than near");
	}
	return true;
}
