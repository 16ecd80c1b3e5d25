#include "scenes/models/surroundings.h"

#include <stdlib.h>

#include "assets/radiance.h"
#include "geometry/lighting/skies.h"

static bool needs_environment(const struct object_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct instance *instance = &list->instances[i];
		if (instance->style == STYLE_PBR ||
		    (instance->style == STYLE_CHROME && !instance->materials->sphere_map))
			return true;
	}
	return false;
}

static struct environment *load_file(struct asset_deps *deps, const char *path, struct error *error)
{
	struct radiance radiance;
	if (!radiance_load(&radiance, deps, path, error))
		return NULL;
	struct environment *environment =
		environment_create(panorama_radiance, &(struct panorama){radiance.light, radiance.size},
	                       ENVIRONMENT_SIDE, error);
	free(radiance.light);
	return environment;
}

bool surroundings_provide(struct surroundings *surroundings, const struct object_list *list,
                          struct error *error)
{
	if (surroundings->environment || !needs_environment(list))
		return true;
	const struct environment_config *wanted = &list->config->environment;
	const struct light_config *light = &list->config->light;
	if (wanted->kind == ENVIRONMENT_BACKDROP) {
		surroundings->follows_camera = true;
		if (backdrop_light_init(&surroundings->backdrop, &list->resources.setup, error))
			surroundings->environment = surroundings->backdrop.environment;
		return surroundings->environment;
	}
	if (wanted->kind == ENVIRONMENT_FILE)
		surroundings->own = load_file(list->resources.setup.deps, wanted->path, error);
	else if (wanted->kind == ENVIRONMENT_UNSET && light->lamps == LAMPS_ONE)
		surroundings->own = lamp_environment(vector_of(light->toward_lamp), error);
	else
		surroundings->follows_camera = true;
	surroundings->environment =
		surroundings->follows_camera ? sky_environment(wanted->sky, error) : surroundings->own;
	return surroundings->environment;
}

void surroundings_finish(struct surroundings *surroundings)
{
	backdrop_light_finish(&surroundings->backdrop);
	free(surroundings->own);
}

void surroundings_apply(const struct surroundings *surroundings, struct render_params *params)
{
	vec4s right = params->camera.placement.col[0];
	params->environment = surroundings->environment;
	params->environment_degrees =
		surroundings->follows_camera ? glm_deg(atan2f(-right.z, right.x)) : 0;
}
